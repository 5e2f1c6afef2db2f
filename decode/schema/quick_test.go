package schema

import (
	"math/rand/v2"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

func TestTheQuickCheckAcceptsCommonArguments(t *testing.T) {
	fits := newQuickCheck(`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{
		"city":{"type":"string","minLength":1,"description":"Where"},
		"days":{"anyOf":[{"type":"integer","minimum":1,"maximum":7},{"type":"null"}],"default":null},
		"units":{"type":"array","items":{"enum":["C","F"]},"maxItems":2}},
		"required":["city"],"additionalProperties":false}`)
	for value, want := range map[rawjson.Value]bool{
		`{"city":"Porto"}`:                        true,
		`{"days":7,"city":"Porto","units":["C"]}`: true,
		`{"city":"Porto","days":null}`:            true,
		`{"days":7}`:                              false,
		`{"city":""}`:                             false,
		`{"city":"Porto","days":8}`:               false,
		`{"city":"Porto","units":["K"]}`:          false,
		`{"city":"Porto","hour":1}`:               false,
	} {
		if got := fits(value); got != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

func TestTheQuickCheckAcceptsNothingThatTheValidatorRefuses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 400 {
		text := randomSchema(random, 3)
		fits := newQuickCheck(text)
		validator := compile(text)
		for range 50 {
			value := randomValue(random, 3)
			if !fits(value) {
				continue
			}
			accepted++
			if violations := validator.validate(value); violations != nil {
				t.Fatalf("%s accepts %s, but %v", text, value, violations)
			}
		}
	}
	if accepted < 2000 {
		t.Errorf("only %d values were accepted", accepted)
	}
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func randomValue(random *rand.Rand, depth int) rawjson.Value {
	if depth == 0 || random.IntN(2) == 0 {
		return pick[rawjson.Value](random, "null", "true", "0", "-1", "1", "1.0", "1.5", "2e0", "3", `""`, `"a"`, `"é"`,
			`"\u00e9\n"`, `"abc"`, "[]", "{}")
	}
	first := randomValue(random, depth-1)
	second := randomValue(random, depth-1)
	return pick(random, "["+first+"]", "["+first+","+second+"]", `{"a":`+first+"}", `{"\u0062":`+first+"}",
		`{"a":`+first+`,"c":`+second+"}", `{"a":`+first+`,"a":`+second+"}")
}

func randomSchema(random *rand.Rand, depth int) rawjson.Value {
	if depth == 0 {
		return pick[rawjson.Value](random, "true", "false", "{}")
	}
	var keywords rawjson.Object
	for range 1 + random.IntN(3) {
		inner := randomSchema(random, depth-1)
		bound := pick[rawjson.Value](random, "0", "1", "2")
		keyword := pick(random, rawjson.Object{
			{Key: "type", Value: pick[rawjson.Value](random, `"object"`, `"integer"`, `"number"`, `["string","array"]`)},
			{Key: "const", Value: randomValue(random, 1)},
			{Key: "enum", Value: "[" + randomValue(random, 1) + `,"a"]`},
			{Key: "anyOf", Value: "[" + inner + "," + randomSchema(random, depth-1) + "]"},
			{Key: pick(random, "items", "additionalProperties", "not"), Value: inner},
			{Key: pick(random, "properties", "patternProperties"), Value: `{"a":` + inner + "}"},
			{Key: "required", Value: pick[rawjson.Value](random, `["a"]`, `["b"]`, `["a","c"]`)},
			{Key: pick(random, "minimum", "minLength", "minItems"), Value: bound},
			{Key: pick(random, "maximum", "maxLength", "maxItems", "exclusiveMaximum"), Value: bound},
		}...)
		keywords = append(keywords, keyword)
	}
	return keywords.Value()
}
