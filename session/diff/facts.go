package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// fact is something that a conversation shows, ready to compare.
type fact struct {
	value     rawjson.Value
	canonical rawjson.Value // of the value, if it is at hand
	at        decode.Location
	parts     map[rawjson.Pointer]decode.Location // for the parts of the value that do not lie below at
	clock     clock
}

// facts are the facts of one area, by subject.
type facts map[string]fact

// digest is the same for facts that differ only in times that their clocks showed.
func (f facts) digest() digest {
	var all strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(f)) {
		canonical := f[subject].canonical
		if !canonical.Exists() {
			canonical = f[subject].value.Canonical()
		}
		fmt.Fprintln(&all, subject, f[subject].clock.mask(canonical))
	}
	return digestOf(all.String())
}

func (c *Comparison) add(area Area, a, b facts) {
	subjects := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(subjects)
	for _, subject := range slices.Compact(subjects) {
		c.addSubject(area, subject, a[subject], b[subject])
	}
}

func (c *Comparison) addSubject(area Area, subject string, a, b fact) {
	for _, d := range deepDiff(a.value, b.value) {
		if masks(d.Left, d.Right) || masks(d.Right, d.Left) {
			continue
		}
		if onlyTimesDiffer(d.Left, d.Right, a.clock, b.clock) {
			c.leaveOutTime(subject, d.Pointer)
		} else if area == Calls || c.isNew(area, subject, d) {
			c.addDifference(area, subject, a, b, d)
		}
	}
}

// isNew reports whether no other connection has shown a difference yet, and remembers it.
func (c *Comparison) isNew(area Area, subject string, d rawjson.Difference) bool {
	key := digestOf(fmt.Sprintln(area, subject, d.Pointer, d.Left.Canonical(), d.Right.Canonical()))
	if c.reported[key] {
		return false
	}
	if c.reported == nil {
		c.reported = map[digest]bool{}
	}
	c.reported[key] = true
	return true
}

func (c *Comparison) addDifference(area Area, subject string, a, b fact, d rawjson.Difference) {
	change := Changed
	if !d.Left.Exists() {
		change = Added
	} else if !d.Right.Exists() {
		change = Removed
	}
	c.Differences = append(c.Differences, Difference{
		Area:    area,
		Subject: subject,
		Pointer: d.Pointer,
		Change:  change,
		A:       a.side(d.Pointer, d.Left, d.Right),
		B:       b.side(d.Pointer, d.Right, d.Left),
	})
}

// masks reports whether one value is another with secrets masked.
func masks(masked, plain rawjson.Value) bool {
	if masked.Text() == redact.Mask {
		return plain.Exists()
	}
	parts := strings.Split(masked.Text(), redact.Mask)
	rest, matches := strings.CutPrefix(plain.Text(), parts[0])
	for i := 1; i < len(parts)-1 && matches; i++ {
		_, rest, matches = strings.Cut(rest, parts[i])
	}
	return len(parts) > 1 && matches && plain.IsString() && strings.HasSuffix(rest, parts[len(parts)-1])
}

func (f fact) side(at rawjson.Pointer, value, other rawjson.Value) *Value {
	if !value.Exists() {
		return nil
	}
	location, found := f.parts[at]
	if !found {
		location = f.at.Join(at)
	}
	text := excerpt(string(value.Compact()), string(other.Compact()))
	return &Value{JSON: value, Frame: location.Frame, Text: text, Location: location}
}

// excerpt shortens a text around the first place where it differs from another.
func excerpt(text, other string) string {
	const (
		lead     = 40 // bytes shown before the difference
		maxBytes = 240
	)
	common := 0
	for common < min(len(text), len(other)) && text[common] == other[common] {
		common++
	}
	if common > maxBytes-lead {
		text = "…" + strings.ToValidUTF8(text[common-lead:], "")
	}
	return words.Clip(text, maxBytes)
}

// deepDiff is rawjson.Diff, and also descends into lists of objects that are equally long.
func deepDiff(a, b rawjson.Value) (differences []rawjson.Difference) {
	for _, d := range rawjson.Diff(a, b) {
		if !d.Left.IsArray() || !d.Right.IsArray() || d.Left.Len() != d.Right.Len() || !d.Left.Get("0").IsObject() {
			differences = append(differences, d)
			continue
		}
		rights := maps.Collect(d.Right.Children())
		for index, left := range d.Left.Children() {
			for _, inner := range deepDiff(left, rights[index]) {
				inner.Pointer = d.Pointer.To(index) + inner.Pointer
				differences = append(differences, inner)
			}
		}
	}
	return differences
}
