package schema

import (
	"errors"
	"strings"
	"sync"
	"unique"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const (
	maxCachedSchemas = 512
	baseURL          = "schema:///root"
)

// cache holds compiled schemas by their text, since a host lists the same tools again and again.
var cache, _ = lru.New[unique.Handle[rawjson.Value], *prepared](maxCachedSchemas)

// prepared is what is made from a schema's text, each part on first use.
type prepared struct {
	quick    func() quickCheck
	compiled func() *compiled
	flaws    func() []Flaw
	quirks   func() []Quirk
}

type compiled struct {
	validator *jsonschema.Schema // nil if the schema cannot be used
	err       error
	// needsDraft7 says that the schema names no dialect, and is valid in draft-07 but not in 2020-12, as err explains.
	needsDraft7 bool
	// unmatching is the validator with each pattern that we cannot run matching nothing, where validator has them
	// matching everything. It is nil if there is no such pattern.
	unmatching *jsonschema.Schema
	costly     sync.Map // by the depth of a value
}

func (s Schema) prepared() *prepared {
	if p, known := cache.Get(s.key); known {
		return p
	}
	p := &prepared{
		quick:    sync.OnceValue(func() quickCheck { return newQuickCheck(s.text) }),
		compiled: sync.OnceValue(func() *compiled { return compile(s.text) }),
		flaws:    sync.OnceValue(s.findFlaws),
		quirks:   sync.OnceValue(s.findQuirks),
	}
	if len(s.text) <= maxSchemaBytes {
		cache.Add(s.key, p)
	}
	return p
}

func (s Schema) compiled() *compiled { return s.prepared().compiled() }

func compile(text rawjson.Value) *compiled {
	if isTooLarge(text) {
		return &compiled{err: ErrTooCostly}
	}
	c := &compiled{}
	draft := jsonschema.Draft2020
	c.validator, c.err = compileAs(text, draft, patternEngine{matchesUnknown: true})
	if c.err != nil && !text.Get("$schema").Exists() {
		draft = jsonschema.Draft7
		c.validator, _ = compileAs(text, draft, patternEngine{matchesUnknown: true})
		c.needsDraft7 = c.validator != nil
	}
	if c.validator != nil && hasUnknownPattern(text) {
		c.unmatching, _ = compileAs(text, draft, patternEngine{})
	}
	return c
}

func compileAs(text rawjson.Value, draft *jsonschema.Draft, patterns patternEngine) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	compiler.AssertFormat()
	compiler.UseLoader(noLoader{})
	compiler.UseRegexpEngine(patterns.compile)
	if err := compiler.AddResource(baseURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(baseURL)
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }
