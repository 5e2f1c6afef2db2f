package form

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

const (
	maxFields  = 300 // past this, what is left of an object is edited as JSON
	maxRefHops = 16
)

// builder makes fields from the parts of one schema.
type builder struct {
	document rawjson.Value
	fields   int
}

// build completes a field. Above holds the properties of the objects around it, so that a recursive schema ends.
func (b *builder) build(f *Field, raw, value rawjson.Value, prefill bool, above []rawjson.Value) *Field {
	b.fields++
	schema, nullable := b.resolve(raw)
	f.Title = schema.Get("title").Text()
	f.About = schema.Get("description").Text()
	f.Default = schema.Get("default")
	f.nullable = nullable
	f.Type = describe(schema, nullable)
	f.Options = options(schema)
	given := value.Exists()
	if !given && prefill && f.Default != "null" {
		value = f.Default
	}
	items, _ := b.resolve(schema.Get("items"))
	properties := schema.Get("properties")
	room := maxFields - b.fields
	switch ticks := options(items); {
	case f.Options != nil:
		f.Kind = Choice
		if nullable && !slices.Contains(f.Options, null) {
			f.Options = append(f.Options, null)
		}
	case schema.Get("type") == `"string"`:
		f.Kind = String
	case ticks != nil && len(ticks) < room:
		f.Kind = Ticks
		f.Type = strings.Replace(f.Type, "array", "any of these", 1)
		b.fields += len(ticks)
		for _, tick := range ticks {
			f.children = append(f.children, &Field{
				Kind: Tick, Name: tick.Label, About: f.About, Depth: f.Depth + 1,
				Options: []Option{tick}, pointer: f.pointer,
			})
		}
	case f.Depth < 0 || properties.Len() > 0 && properties.Len() < room && !slices.Contains(above, properties):
		// Defaults must not bring into being an object that the user left out.
		b.group(f, schema, value, prefill && (f.Required || value.Exists()), append(slices.Clip(above), properties))
	}
	f.fill(value)
	if given && !f.value().Equal(value) { // Nothing that was entered is ever lost.
		f.Kind = JSON
		f.Chosen = 0
		f.Options = nil
		f.children = nil
		f.fill(value)
	}
	return f
}

func (b *builder) group(f *Field, schema rawjson.Object, value rawjson.Value, prefill bool, above []rawjson.Value) {
	f.Kind = Group
	properties := schema.Get("properties").Object()
	values := value.Object()
	required := schema.Get("required").Texts()
	properties = properties[:min(len(properties), maxFields)]
	for _, name := range required[:min(len(required), maxFields)] {
		properties = append(properties, rawjson.Member{Key: name})
	}
	for _, member := range values {
		properties = append(properties, rawjson.Member{Key: member.Key})
	}
	seen := map[string]bool{}
	for _, p := range properties {
		if !seen[p.Key] {
			seen[p.Key] = true
			child := &Field{
				Name: p.Key, Depth: f.Depth + 1, Required: slices.Contains(required, p.Key),
				pointer: f.pointer.To(p.Key),
			}
			f.children = append(f.children, b.build(child, p.Value, values.Get(p.Key), prefill, above))
		}
	}
}

// resolve follows local references and lone alternatives, and sets null aside.
func (b *builder) resolve(raw rawjson.Value) (schema rawjson.Object, nullable bool) {
	for hops := 0; raw.IsObject() && hops < maxRefHops; hops++ {
		next := raw.Object()
		schema = slices.Concat(next, schema)
		raw = "" // Of two equal keys the last counts, which is the nearer.
		if target, local := strings.CutPrefix(next.Get("$ref").Text(), "#"); local {
			target, _ = url.PathUnescape(target)
			raw = b.document.At(rawjson.Pointer(target))
		}
		var others []rawjson.Value
		for _, alternative := range cmp.Or(next.Get("anyOf"), next.Get("oneOf"), next.Get("allOf")).Items() {
			if alternative.Get("type") == `"null"` {
				nullable = true
			} else {
				others = append(others, alternative)
			}
		}
		if len(others) == 1 {
			raw = others[0]
		}
	}
	if types := schema.Get("type").Texts(); len(types) > 0 {
		nullable = nullable || slices.Contains(types, "null")
		types = slices.DeleteFunc(types, func(name string) bool { return name == "null" })
		schema = append(schema, rawjson.Member{Key: "type", Value: rawjson.Quote(strings.Join(types, " or "))})
	}
	return schema, nullable
}

var null = Option{"null", "null"}

func options(schema rawjson.Object) (found []Option) {
	add := func(label string, value rawjson.Value) {
		found = append(found, Option{cmp.Or(label, value.Text(), string(value)), value})
	}
	labels := schema.Get("enumNames").Texts()
	for i, value := range schema.Get("enum").Items() {
		if i < len(labels) {
			add(labels[i], value)
		} else {
			add("", value)
		}
	}
	if value := schema.Get("const"); found == nil && value.Exists() {
		add("", value)
	}
	if found == nil && schema.Get("type") == `"boolean"` {
		add("", "true")
		add("", "false")
	}
	if found != nil {
		return found
	}
	for _, alternative := range cmp.Or(schema.Get("oneOf"), schema.Get("anyOf")).Items() {
		if value := alternative.Get("const"); value.Exists() {
			add(alternative.Get("title").Text(), value)
		} else if alternative.Get("type") != `"null"` {
			return nil
		}
	}
	return found
}

var limits = [][2]string{
	{"format", ""}, {"minimum", "≥ "}, {"exclusiveMinimum", "> "}, {"maximum", "≤ "}, {"exclusiveMaximum", "< "},
	{"minLength", "length ≥ "}, {"maxLength", "length ≤ "}, {"minItems", "items ≥ "}, {"maxItems", "items ≤ "},
	{"pattern", "pattern "},
}

// typeBounds are the ends of JavaScript's safe integers and of int64, which SDKs write for an integer with no limits.
var typeBounds = []rawjson.Value{
	"-9007199254740991", "9007199254740991", "-9223372036854775808", "9223372036854775807",
}

func describe(schema rawjson.Object, nullable bool) string {
	parts := []string{cmp.Or(schema.Get("type").Text(), "any")}
	if item := schema.Get("items").Get("type").Text(); item != "" && options(schema.Get("items").Object()) == nil {
		parts[0] += " of " + item + "s"
	}
	if nullable {
		parts[0] += " or null"
	}
	for _, limit := range limits {
		if value := schema.Get(limit[0]); value.Exists() && !slices.Contains(typeBounds, value) {
			parts = append(parts, limit[1]+words.Clip(cmp.Or(value.Text(), string(value)), 60))
		}
	}
	return strings.Join(parts, ", ")
}
