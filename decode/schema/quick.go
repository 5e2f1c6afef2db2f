package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// maxQuickSchemaBytes bounds the work that a quickCheck can spend on one part of a value.
const maxQuickSchemaBytes = 16 << 10

// quickCheck accepts, in place, a value that fits a schema's common keywords. It takes a tenth of the validator's time.
// It refuses whatever it is not sure of, and the validator then decides.
type quickCheck func(rawjson.Value) bool

func (s Schema) fitsAtOnce(value rawjson.Value) bool {
	return len(s.text) <= maxQuickSchemaBytes && s.prepared().quick()(value)
}

func accept(rawjson.Value) bool { return true }

func refuse(rawjson.Value) bool { return false }

// annotations are the keywords that constrain no value.
var annotations = []string{
	"$comment", "$defs", "$schema", "default", "definitions", "deprecated", "description", "examples", "readOnly",
	"title", "writeOnly",
}

// memberKeywords are checked together, in one pass over an object.
var memberKeywords = []string{"properties", "required", "additionalProperties"}

func newQuickCheck(schema rawjson.Value) quickCheck {
	if schema.IsTrue() {
		return accept
	}
	if !schema.IsObject() {
		return refuse
	}
	keywords := schema.Object()
	var checks []quickCheck
	for _, keyword := range keywords {
		isAnnotation := slices.Contains(annotations, keyword.Key) || strings.HasPrefix(keyword.Key, "x-")
		if !isAnnotation && !slices.Contains(memberKeywords, keyword.Key) {
			checks = append(checks, keywordCheck(keyword.Key, keyword.Value))
		}
	}
	if hasAny(keywords, memberKeywords...) {
		checks = append(checks, membersCheck(keywords))
	}
	return func(v rawjson.Value) bool {
		return !slices.ContainsFunc(checks, func(fits quickCheck) bool { return !fits(v) })
	}
}

func keywordCheck(keyword string, operand rawjson.Value) quickCheck {
	switch keyword {
	case "type":
		return typeCheck(append(operand.Texts(), operand.Text()))
	case "const":
		return func(v rawjson.Value) bool { return v == operand }
	case "enum":
		allowed := operand.ItemSet()
		return func(v rawjson.Value) bool { return allowed[v] }
	case "anyOf":
		return anyOfCheck(operand)
	case "items":
		return itemsCheck(newQuickCheck(operand))
	case "minimum", "maximum":
		return boundCheck(keyword, operand, rawjson.KindNumber, integerOf)
	case "minLength", "maxLength":
		return boundCheck(keyword, operand, rawjson.KindString, lengthOf)
	case "minItems", "maxItems":
		return boundCheck(keyword, operand, rawjson.KindArray, lengthOf)
	}
	return refuse
}

func typeCheck(types []string) quickCheck {
	allowsInteger := slices.Contains(types, "integer")
	return func(v rawjson.Value) bool {
		return slices.Contains(types, string(v.Kind())) || allowsInteger && v.IsPlainInteger()
	}
}

func anyOfCheck(schemas rawjson.Value) quickCheck {
	var branches []quickCheck
	for _, schema := range schemas.Items() {
		branches = append(branches, newQuickCheck(schema))
	}
	return func(v rawjson.Value) bool {
		return slices.ContainsFunc(branches, func(fits quickCheck) bool { return fits(v) })
	}
}

func itemsCheck(fits quickCheck) quickCheck {
	return func(v rawjson.Value) bool {
		for _, item := range v.Items() {
			if !fits(item) {
				return false
			}
		}
		return true
	}
}

// boundCheck is for a keyword that starts with min or max, and limits a measure of the values of one kind.
func boundCheck(keyword string, operand rawjson.Value, kind rawjson.Kind, measure measure) quickCheck {
	bound, isInteger := integerOf(operand)
	if !isInteger {
		return refuse
	}
	isLower := strings.HasPrefix(keyword, "min")
	return func(v rawjson.Value) bool {
		if v.Kind() != kind {
			return true
		}
		size, known := measure(v)
		return known && (isLower && size >= bound || !isLower && size <= bound)
	}
}

type measure func(rawjson.Value) (size int, known bool)

func integerOf(v rawjson.Value) (int, bool) {
	n, err := strconv.Atoi(string(v))
	return n, err == nil
}

func lengthOf(v rawjson.Value) (int, bool) {
	if v.IsArray() {
		return v.Len(), true
	}
	// Parsers count half a surrogate pair differently.
	return utf8.RuneCountInString(v.Text()), !strings.Contains(string(v), `\u`)
}

func membersCheck(keywords rawjson.Object) quickCheck {
	const maxRequired = 63 // One bit for each.
	required := keywords.Get("required").Texts()
	if len(required) > maxRequired {
		return refuse
	}
	properties := map[string]quickCheck{}
	for key, schema := range keywords.Get("properties").Members() {
		properties[key] = newQuickCheck(schema)
	}
	others := accept
	if schema := keywords.Get("additionalProperties"); schema.Exists() {
		others = newQuickCheck(schema)
	}
	return func(v rawjson.Value) bool {
		missing := uint64(1)<<len(required) - 1
		for key, member := range v.Members() {
			fits, isProperty := properties[key]
			if !isProperty {
				fits = others
			}
			if !fits(member) {
				return false
			}
			if index := slices.Index(required, key); index >= 0 {
				missing &^= 1 << index
			}
		}
		return missing == 0 || !v.IsObject()
	}
}
