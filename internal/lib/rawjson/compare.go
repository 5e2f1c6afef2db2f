package rawjson

import (
	"maps"
	"math/big"
	"slices"
	"strings"
)

// Canonical returns one spelling for all texts of a value: keys sorted, no spaces, escapes and numbers normalised.
func (v Value) Canonical() Value {
	if v.IsPlainInteger() {
		return v
	}
	var out strings.Builder
	out.Grow(len(v))
	v.writeCanonical(&out)
	return Value(out.String())
}

// Equal reports whether two texts mean the same value.
func (v Value) Equal(other Value) bool { return v == other || v.Canonical() == other.Canonical() }

func (v Value) writeCanonical(out *strings.Builder) {
	switch v.Kind() {
	case KindObject:
		members := maps.Collect(v.Members())
		out.WriteByte('{')
		for i, key := range slices.Sorted(maps.Keys(members)) {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(string(Quote(key)) + ":")
			members[key].writeCanonical(out)
		}
		out.WriteByte('}')
	case KindArray:
		out.WriteByte('[')
		for i, item := range v.Items() {
			if i > 0 {
				out.WriteByte(',')
			}
			item.writeCanonical(out)
		}
		out.WriteByte(']')
	case KindString:
		out.WriteString(string(Quote(v.Text())))
	case KindNumber:
		out.WriteString(canonicalNumber(string(v)))
	default:
		out.WriteString(string(v))
	}
}

// canonicalNumber makes 1, 1.0 and 1e0 one text, exactly.
// A very long or very large number stays as written, since it would be costly to expand.
func canonicalNumber(text string) string {
	const maxLength = 100
	const maxExponentLength = 4
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if !strings.ContainsAny(text, ".eE") || len(text) > maxLength || len(exponent) > maxExponentLength {
		return text
	}
	number, _ := new(big.Rat).SetString(text)
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

// Difference is one place where two values disagree. An absent side lacks the place.
type Difference struct {
	Pointer     Pointer
	Left, Right Value
}

// Diff lists where two values differ. It descends into objects; a list is one difference.
func Diff(left, right Value) []Difference { return appendDiff(nil, "", left, right) }

func appendDiff(found []Difference, at Pointer, left, right Value) []Difference {
	if !left.IsObject() || !right.IsObject() {
		if !left.Equal(right) {
			found = append(found, Difference{at, left, right})
		}
		return found
	}
	lefts := maps.Collect(left.Members())
	rights := maps.Collect(right.Members())
	keys := slices.AppendSeq(slices.Collect(maps.Keys(lefts)), maps.Keys(rights))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		found = appendDiff(found, at.To(key), lefts[key], rights[key])
	}
	return found
}

// ItemSet returns the items of an array, each in its canonical form.
func (v Value) ItemSet() map[Value]bool {
	set := map[Value]bool{}
	for _, item := range v.Items() {
		set[item.Canonical()] = true
	}
	return set
}
