package schema

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/subschema"
)

// FlawKind says what is wrong with a schema.
type FlawKind int

// The kinds of flaw.
const (
	Invalid        FlawKind = iota // it breaks the rules of its dialect
	NeedsDraft7                    // it names no dialect, and is valid in draft-07 but not in the default, 2020-12
	DanglingRef                    // a $ref points at nothing
	LoopingRef                     // a $ref leads back to itself
	RemoteRef                      // a $ref points at another document
	UnknownDialect                 // $schema names no published draft
	Costly                         // see ErrTooCostly
)

// Flaw is a reason why a schema cannot be used, or not everywhere.
type Flaw struct {
	Kind FlawKind
	// Violation has the place in the schema, and for Invalid and NeedsDraft7 what the dialect wants there.
	Violation
}

// Flaws returns what is wrong with the schema itself. The caller must not change the list.
func (s Schema) Flaws() []Flaw { return s.prepared().flaws() }

func (s Schema) findFlaws() []Flaw {
	if !s.text.Exists() {
		return nil
	}
	c := s.compiled()
	if c.tooCostly("{}") {
		return []Flaw{{Costly, Violation{Problem: "is too large or too complex to check"}}}
	}
	if c.err == nil {
		return loopsIn(c.validator)
	}
	if invalid, is := errors.AsType[*jsonschema.SchemaValidationError](c.err); is {
		return dialectFlaws(violationsIn(invalid.Err), c.needsDraft7)
	}
	if unloaded, is := errors.AsType[*jsonschema.LoadURLError](c.err); is {
		return []Flaw{s.loadFlaw(unloaded.URL)}
	}
	if dangling := s.danglingRefs(); dangling != nil {
		return dangling
	}
	problem := fmt.Sprintf("cannot be compiled (%.200s)", strings.ReplaceAll(c.err.Error(), baseURL, ""))
	if c.needsDraft7 {
		return []Flaw{{NeedsDraft7, Violation{Problem: problem}}}
	}
	return []Flaw{{Invalid, Violation{Problem: problem}}}
}

func dialectFlaws(violations []Violation, needsDraft7 bool) (flaws []Flaw) {
	for _, v := range violations {
		if needsDraft7 {
			flaws = append(flaws, Flaw{NeedsDraft7, v})
		} else {
			flaws = append(flaws, Flaw{Invalid, v})
		}
	}
	return flaws
}

func (s Schema) loadFlaw(address string) Flaw {
	if dialect := s.text.Get("$schema").Text(); dialect != "" && strings.HasPrefix(dialect, address) {
		return Flaw{UnknownDialect, Violation{Pointer: "/$schema", Problem: "names a dialect that is no published draft"}}
	}
	flaw := Flaw{RemoteRef, Violation{Problem: "points at another document"}}
	for node := range subschema.All(s.text) {
		document, _, _ := strings.Cut(node.Members.Get("$ref").Text(), "#")
		if document != "" && (flaw.Pointer == "" || strings.HasSuffix(address, document)) {
			flaw.Pointer = node.At.To("$ref")
		}
	}
	return flaw
}

func (s Schema) danglingRefs() (flaws []Flaw) {
	const maxLookups = 200 // Each reads the schema's text again.
	exists := map[string]bool{}
	for node := range subschema.All(s.text) {
		fragment, isLocal := strings.CutPrefix(node.Members.Get("$ref").Text(), "#/")
		if !isLocal {
			continue
		}
		if _, known := exists[fragment]; !known && len(exists) < maxLookups {
			target, _ := url.PathUnescape(fragment)
			exists[fragment] = s.text.At(rawjson.Pointer("/" + target)).Exists()
		}
		if found, known := exists[fragment]; known && !found {
			flaws = append(flaws, Flaw{DanglingRef, Violation{Pointer: node.At.To("$ref"), Problem: "points at nothing"}})
		}
	}
	return flaws
}

func loopsIn(validator *jsonschema.Schema) []Flaw {
	failure, failed := errors.AsType[*jsonschema.ValidationError](validator.Validate(map[string]any{}))
	properties := slices.Collect(maps.Values(validator.Properties))
	if failed && isLoop(failure) || slices.ContainsFunc(properties, refersInACircle) {
		return []Flaw{{LoopingRef, Violation{Problem: "has a $ref that leads back to itself"}}}
	}
	return nil
}

func refersInACircle(s *jsonschema.Schema) bool {
	seen := map[*jsonschema.Schema]bool{}
	for ; s != nil && !seen[s]; s = s.Ref {
		seen[s] = true
	}
	return s != nil
}

func isLoop(failure *jsonschema.ValidationError) bool {
	_, isCycle := failure.ErrorKind.(*kind.RefCycle)
	return isCycle || slices.ContainsFunc(failure.Causes, isLoop)
}
