package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Violation is one way in which a value breaks a schema.
type Violation struct {
	Pointer rawjson.Pointer
	Problem string   // follows the name of the value: "must be of type string"
	Types   []string // those that are allowed, if the value has another
	Choices []string // the strings that are allowed, if the value is another
	Missing []string // required properties
	Extra   []string // properties that are not allowed
	Format  bool     // it breaks only a format, which many validators do not check
}

// Validate returns how a value breaks the schema, formats aside. A schema that cannot be used accepts anything.
func (s Schema) Validate(value rawjson.Value) []Violation {
	return slices.DeleteFunc(s.ValidateWithFormats(value), func(v Violation) bool { return v.Format })
}

// ValidateWithFormats is Validate, and checks formats too, as the TypeScript SDK does.
func (s Schema) ValidateWithFormats(value rawjson.Value) []Violation {
	if !s.text.IsObject() && s.text != "false" {
		return nil
	}
	if s.fitsAtOnce(value) {
		return nil
	}
	return s.compiled().validate(value)
}

func (c *compiled) validate(value rawjson.Value) []Violation {
	if c.validator == nil || c.tooCostly(value) {
		return nil
	}
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(string(value)))
	if err != nil {
		return nil
	}
	found := violationsIn(c.validator.Validate(instance))
	if found == nil || c.unmatching == nil {
		return found
	}
	// Only what holds whatever the unknown patterns match is sure.
	otherwise := violationsIn(c.unmatching.Validate(instance))
	return slices.DeleteFunc(found, func(v Violation) bool {
		_, isSure := slices.BinarySearchFunc(otherwise, v, compareViolations)
		return !isSure
	})
}

func compareViolations(a, b Violation) int {
	return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Problem, b.Problem))
}

// violationsIn sorts them, since the library finds them in a map's order and findings are compared between runs.
func violationsIn(err error) []Violation {
	failure, failed := errors.AsType[*jsonschema.ValidationError](err)
	if !failed {
		return nil
	}
	found := leaves(failure)
	slices.SortFunc(found, compareViolations)
	return slices.CompactFunc(found, func(a, b Violation) bool { return compareViolations(a, b) == 0 })
}

func leaves(failure *jsonschema.ValidationError) (found []Violation) {
	at := rawjson.Pointer("").To(failure.InstanceLocation...)
	switch failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		if len(failure.Causes) > 0 {
			return closestBranch(at, failure.Causes)
		}
	case *kind.Contains, *kind.MinContains, *kind.PropertyNames:
		return []Violation{describe(at, failure.ErrorKind)}
	}
	if len(failure.Causes) == 0 {
		return []Violation{describe(at, failure.ErrorKind)}
	}
	for _, cause := range failure.Causes {
		found = append(found, leaves(cause)...)
	}
	return found
}

// closestBranch returns the violations of the alternative that the value was most likely meant to fit.
func closestBranch(at rawjson.Pointer, branches []*jsonschema.ValidationError) (closest []Violation) {
	var types []string
	for _, branch := range branches {
		found := leaves(branch)
		if index := slices.IndexFunc(found, func(v Violation) bool { return v.Pointer == at && v.Types != nil }); index >= 0 {
			types = append(types, found[index].Types...)
		} else if closest == nil || len(found) < len(closest) {
			closest = found
		}
	}
	if closest != nil {
		return closest
	}
	slices.Sort(types)
	return []Violation{describe(at, &kind.Type{Want: slices.Compact(types)})}
}

func describe(at rawjson.Pointer, broken jsonschema.ErrorKind) Violation {
	v := Violation{Pointer: at}
	switch broken := broken.(type) {
	case *kind.Type:
		v.Types = broken.Want
		v.Problem = "must be of type " + strings.Join(broken.Want, " or ")
	case *kind.Required:
		v.Missing = broken.Missing
		v.Problem = "lacks the required " + quoteAll(broken.Missing)
	case *kind.AdditionalProperties:
		v.Extra = slices.Sorted(slices.Values(broken.Properties))
		v.Problem = "has " + quoteAll(v.Extra) + ", which the schema does not allow"
	case *kind.Enum:
		v.Choices = rawjson.Marshal(broken.Want).Texts()
		v.Problem = fmt.Sprintf("must be one of %.200s", rawjson.Marshal(broken.Want))
	case *kind.Const:
		v.Problem = fmt.Sprintf("must be %.200s", rawjson.Marshal(broken.Want))
	case *kind.Format:
		v.Format = true
		v.Problem = fmt.Sprintf("must have the format %q", broken.Want)
	case *kind.Pattern:
		v.Problem = fmt.Sprintf("must match the pattern %.200s", broken.Want)
	case *kind.MinLength:
		v.Problem = "must have at least " + words.Count(broken.Want, "character")
	case *kind.MaxLength:
		v.Problem = "must have at most " + words.Count(broken.Want, "character")
	case *kind.MinItems:
		v.Problem = "must have at least " + words.Count(broken.Want, "item")
	case *kind.MaxItems:
		v.Problem = "must have at most " + words.Count(broken.Want, "item")
	case *kind.Minimum:
		v.Problem = "must be at least " + decimal(broken.Want)
	case *kind.Maximum:
		v.Problem = "must be at most " + decimal(broken.Want)
	case *kind.FalseSchema:
		v.Problem = "is not allowed"
	default:
		v.Problem = fmt.Sprintf("breaks the schema (%.200s)", broken.LocalizedString(message.NewPrinter(language.English)))
	}
	return v
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return n.FloatString(digits)
}

func quoteAll(keys []string) string {
	const maxKeys = 5
	var quoted []string
	for _, key := range keys[:min(len(keys), maxKeys)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", key))
	}
	if len(keys) > maxKeys {
		quoted = append(quoted, fmt.Sprintf("%d more", len(keys)-maxKeys))
	}
	return words.List(quoted)
}
