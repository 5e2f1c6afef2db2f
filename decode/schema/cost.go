package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// A few lines of $ref and anyOf can make validation take for ever (Basic, "Composition-Keyword Resource Use").
const (
	maxSubschemas     = 10_000 // applied along one path into a value
	maxSchemaBytes    = 1 << 20
	maxDepth          = 128 // of a schema's text, and of a value
	maxNumberBytes    = 400
	maxExponentDigits = 4 // The validator holds numbers exactly.
)

// MaxValueBytes is the size past which a value may be too costly for any schema.
const MaxValueBytes = 8 << 20

// ErrTooCostly is the reason for which a schema is not used.
var ErrTooCostly = fmt.Errorf(
	"the schema is larger than 1 MiB, is nested more than %d levels deep, or applies more than %d subschemas to one value",
	maxDepth, maxSubschemas)

// TooCostly reports whether Validate declines to check a value.
func (s Schema) TooCostly(value rawjson.Value) bool {
	return s.text.Exists() && !s.fitsAtOnce(value) && s.compiled().tooCostly(value)
}

func (c *compiled) tooCostly(value rawjson.Value) bool {
	if c.validator == nil {
		return errors.Is(c.err, ErrTooCostly)
	}
	if len(value) > MaxValueBytes {
		return true
	}
	depth := depthOf(value, 0)
	if depth > maxDepth {
		return true
	}
	costly, known := c.costly.Load(depth)
	if !known {
		costly = costs{}.of(c.validator, depth) > maxSubschemas
		c.costly.Store(depth, costly)
	}
	return costly == true
}

func isTooLarge(schema rawjson.Value) bool {
	return len(schema) > maxSchemaBytes || depthOf(schema, 0) > maxDepth
}

// depthOf returns the depth of the deepest part of a value that lies at some depth. It stops just past the limit,
// and takes a huge number for a value that is too deep.
func depthOf(v rawjson.Value, at int) int {
	if at > maxDepth || isHugeNumber(v) {
		return maxDepth + 1
	}
	deepest := at
	for _, child := range v.Children() {
		deepest = max(deepest, depthOf(child, at+1))
	}
	return deepest
}

func isHugeNumber(v rawjson.Value) bool {
	if v.Kind() != rawjson.KindNumber {
		return false
	}
	_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
	return len(v) > maxNumberBytes || len(strings.TrimLeft(exponent, "+-0")) >= maxExponentDigits
}

type application struct {
	schema *jsonschema.Schema
	depth  int // how far the value goes on below
}

type costs map[application]int

// of counts the subschemas that may be applied along the worst path, up to just past the limit.
func (c costs) of(s *jsonschema.Schema, depth int) int {
	key := application{s, depth}
	if cost, known := c[key]; known || s == nil || depth < 0 {
		return cost
	}
	c[key] = 1 // The validator stops at a $ref that leads back to itself.
	cost := 1
	costliestMember := 0
	inPlace := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.DependentSchemas)),
		[]*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else})
	if s.DynamicRef != nil {
		inPlace = append(inPlace, s.DynamicRef.Ref)
	}
	for _, dependency := range s.Dependencies {
		inPlace = append(inPlace, schemasIn(dependency)...)
	}
	for _, sub := range inPlace {
		cost += c.of(sub, depth)
	}
	// Any number of these may apply to one child, but only one of the members'.
	for _, sub := range append(slices.Collect(maps.Values(s.PatternProperties)), s.PropertyNames, s.Contains) {
		cost += c.of(sub, depth-1)
	}
	members := slices.Concat(slices.Collect(maps.Values(s.Properties)), s.PrefixItems,
		schemasIn(s.Items), schemasIn(s.AdditionalItems), schemasIn(s.AdditionalProperties))
	for _, sub := range append(members, s.Items2020, s.UnevaluatedItems, s.UnevaluatedProperties) {
		costliestMember = max(costliestMember, c.of(sub, depth-1))
	}
	c[key] = min(cost+costliestMember, maxSubschemas+1)
	return c[key]
}

// schemasIn reads a keyword that the library holds as one of several types.
func schemasIn(keyword any) []*jsonschema.Schema {
	if one, ok := keyword.(*jsonschema.Schema); ok {
		return []*jsonschema.Schema{one}
	}
	many, _ := keyword.([]*jsonschema.Schema)
	return many
}
