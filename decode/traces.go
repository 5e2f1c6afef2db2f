package decode

import (
	"strings"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// traces is the catalogue's footprints, arranged so that a message is compared only with those that it could have.
type traces struct {
	methods     map[string][]*catalog.Extension
	resultTypes map[string][]*catalog.Extension
	notifying   []*catalog.Extension
	fields      map[string][]field // by method; "" holds those of any method
}

// field is a catalog.Field made ready for matching.
type field struct {
	catalog.Field
	extension *catalog.Extension
	body, top string          // the first two steps of At
	rest      rawjson.Pointer // the others
	needle    string          // text that any match contains
}

func tracesOf(extensions *catalog.Catalog) traces {
	t := traces{methods: map[string][]*catalog.Extension{}, resultTypes: map[string][]*catalog.Extension{}, fields: map[string][]field{}}
	for _, extension := range extensions.All() {
		footprint := extension.Footprint
		for _, method := range footprint.Methods {
			t.methods[method.Name] = append(t.methods[method.Name], extension)
		}
		for _, name := range footprint.ResultTypes {
			t.resultTypes[name] = append(t.resultTypes[name], extension)
		}
		if len(footprint.Notifications) > 0 {
			t.notifying = append(t.notifying, extension)
		}
		for _, described := range footprint.Fields {
			t.fields[described.Method] = append(t.fields[described.Method], newField(described, extension))
		}
	}
	return t
}

func newField(described catalog.Field, extension *catalog.Extension) field {
	keys := described.At.Keys()
	f := field{Field: described, extension: extension, body: keys[0], top: keys[1], rest: rawjson.Pointer("").To(keys[2:]...)}
	// An encoder may escape a slash, so look only for what follows the last.
	if last := keys[len(keys)-1]; len(keys) > 2 && last != "*" {
		f.needle = last[strings.LastIndex(last, "/")+1:] + `"`
	}
	return f
}

// find returns the first place in a message that fills the field.
func (f *field) find(m *Message) (Place, bool) {
	if f.body != m.bodyKey() {
		return Place{}, false
	}
	top := m.Body.Get(f.top)
	if !top.Exists() || !strings.Contains(string(top), f.needle) {
		return Place{}, false
	}
	for at, value := range top.Find(f.rest) {
		if f.filledBy(value) {
			return m.InBody(f.top).Join(at), true
		}
	}
	return Place{}, false
}

func (f *field) filledBy(value rawjson.Value) bool {
	if f.StartsWith == "" {
		return value != "null" && value != "false"
	}
	// Media types are written with and without a space before a parameter.
	return strings.HasPrefix(strings.ReplaceAll(value.Text(), "; ", ";"), strings.ReplaceAll(f.StartsWith, "; ", ";"))
}
