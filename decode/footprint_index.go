package decode

import (
	"cmp"

	"github.com/mcparley/mcparley/decode/catalog"
)

// footprintIndex is the catalogue's footprints,
// arranged so that a message is compared only with those that it could have.
type footprintIndex struct {
	methods     map[string][]*catalog.Extension
	resultTypes map[string][]*catalog.Extension
	notifying   []*catalog.Extension
	fields      map[string]*pointerTrie // by method, with the fields that name none
	anyMethod   *pointerTrie            // only the fields that name none
}

func newFootprintIndex(extensions *catalog.Catalog) *footprintIndex {
	t := &footprintIndex{
		methods:     map[string][]*catalog.Extension{},
		resultTypes: map[string][]*catalog.Extension{},
		fields:      map[string]*pointerTrie{},
	}
	var fields []*field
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
			fields = append(fields, &field{described, extension, len(fields)})
		}
	}
	t.anyMethod = newPointerTrie(fields, "")
	for _, f := range fields {
		if t.fields[f.Method] == nil {
			t.fields[f.Method] = newPointerTrie(fields, f.Method)
		}
	}
	return t
}

func (t *footprintIndex) fieldsOf(method string) *pointerTrie {
	return cmp.Or(t.fields[method], t.anyMethod)
}
