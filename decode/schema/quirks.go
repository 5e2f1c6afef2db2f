package schema

import (
	"slices"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/subschema"
)

// QuirkKind is a way of writing a schema that is valid JSON Schema, and still fails with some hosts or models.
type QuirkKind int

// The kinds of quirk.
const (
	RootComposition   QuirkKind = iota // oneOf, anyOf or allOf at the root
	UntypedProperty                    // a property has no type, and nothing that stands for one
	BooleanProperty                    // a property's schema is true or false
	ArrayWithoutItems                  // an array does not say what it holds
	RequiredUndefined                  // required has a key that is not among the properties
	RequiredForbidden                  // the same, where no other key is allowed, so that no value fits
)

// Quirk is one place in a schema.
type Quirk struct {
	Kind    QuirkKind
	Pointer rawjson.Pointer
	Name    string   // the keyword, the property or the required key
	Defined []string // for a required key, the properties that there are
}

var compositions = []string{"oneOf", "anyOf", "allOf"}

// Quirks returns the places of each kind, in the order of the text. The caller must not change the list.
func (s Schema) Quirks() []Quirk { return s.prepared().quirks() }

func (s Schema) findQuirks() (quirks []Quirk) {
	if isTooLarge(s.text) {
		return nil
	}
	for _, keyword := range compositions {
		if s.text.Get(keyword).Exists() {
			quirks = append(quirks, Quirk{Kind: RootComposition, Pointer: rawjson.Pointer("").To(keyword), Name: keyword})
		}
	}
	for node := range subschema.All(s.text) {
		// An alternative or a condition only adds to the schema that holds it.
		if !standsAlone(node.At) {
			continue
		}
		quirks = append(quirks, propertyQuirks(node)...)
		quirks = append(quirks, requiredQuirks(node)...)
	}
	for node := range subschema.All(s.text) {
		if hasType(node.Members, "array") && !hasAny(node.Members, "items", "prefixItems", "$ref") {
			quirks = append(quirks, Quirk{Kind: ArrayWithoutItems, Pointer: node.At, Name: propertyName(node.At)})
		}
	}
	return quirks
}

func propertyQuirks(node subschema.Node) (quirks []Quirk) {
	for name, property := range node.Members.Get("properties").Members() {
		at := node.At.To("properties", name)
		switch {
		case property.Kind() == rawjson.KindBoolean:
			quirks = append(quirks, Quirk{Kind: BooleanProperty, Pointer: at, Name: name})
		case property.IsObject() && !hasAny(property.Object(), "type", "$ref", "oneOf", "anyOf", "allOf"):
			quirks = append(quirks, Quirk{Kind: UntypedProperty, Pointer: at, Name: name})
		}
	}
	return quirks
}

func requiredQuirks(node subschema.Node) (quirks []Quirk) {
	others := node.Members.Get("additionalProperties")
	definesElsewhere := others.IsObject() ||
		hasAny(node.Members, "$ref", "oneOf", "anyOf", "allOf", "if", "patternProperties", "dependentSchemas")
	if definesElsewhere || !node.Members.Get("required").Exists() {
		return nil
	}
	var defined []string
	for name := range node.Members.Get("properties").Members() {
		defined = append(defined, name)
	}
	slices.Sort(defined)
	kind := RequiredUndefined
	if others == "false" {
		kind = RequiredForbidden
	}
	for index, key := range node.Members.Get("required").Children() {
		if _, found := slices.BinarySearch(defined, key.Text()); key.IsString() && !found {
			quirks = append(quirks, Quirk{kind, node.At.To("required", index), key.Text(), defined})
		}
	}
	return quirks
}

// standsAlone reports whether only properties and items lead to a place from the root or from a definition.
func standsAlone(at rawjson.Pointer) bool {
	for keys := at.Keys(); len(keys) > 0; keys = keys[1:] {
		switch keys[0] {
		case "properties", "$defs", "definitions":
			keys = keys[1:]
		case "items", "additionalProperties":
			continue
		default:
			return false
		}
	}
	return true
}

// propertyName returns the innermost property on the way to a place.
func propertyName(at rawjson.Pointer) (name string) {
	for keys := at.Keys(); len(keys) > 1; keys = keys[1:] {
		if subschema.ContentOf(keys[0]) == subschema.NamedSchemas {
			keys = keys[1:]
			name = keys[0]
		}
	}
	return name
}

func hasAny(members rawjson.Object, keywords ...string) bool {
	return slices.ContainsFunc(members, func(m rawjson.Member) bool { return slices.Contains(keywords, m.Key) })
}

func hasType(members rawjson.Object, name string) bool {
	return members.Get("type").Text() == name || slices.Contains(members.Get("type").Texts(), name)
}
