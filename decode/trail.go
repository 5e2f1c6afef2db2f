package decode

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// field is a place in a message that an extension fills.
type field struct {
	catalog.Field
	extension *catalog.Extension
	rank      int // its position in the catalogue
}

func (f *field) filledBy(value rawjson.Value) bool {
	if f.StartsWith == "" {
		return value != "null" && value != "false"
	}
	// Media types are written with and without a space before a parameter.
	return strings.HasPrefix(strings.ReplaceAll(value.Text(), "; ", ";"), strings.ReplaceAll(f.StartsWith, "; ", ";"))
}

// trail is the pointers of some fields as a tree, so that one walk of a message finds them all.
type trail struct {
	step   string // a key or an index, or * for any
	fields []*field
	onward []*trail
}

func (t *trail) add(steps []string, f *field) {
	if len(steps) == 0 {
		t.fields = append(t.fields, f)
		return
	}
	i := slices.IndexFunc(t.onward, func(next *trail) bool { return next.step == steps[0] })
	if i < 0 {
		i, t.onward = len(t.onward), append(t.onward, &trail{step: steps[0]})
	}
	t.onward[i].add(steps[1:], f)
}

// filled is the first place in a message that fills a field.
type filled struct {
	*field
	at rawjson.Pointer
}

// search appends the fields that a message fills, with pointers into its body. A nil trail has none.
func (t *trail) search(found []filled, m *Message) []filled {
	if t == nil {
		return found
	}
	for _, body := range t.onward {
		if body.step == m.bodyKey() {
			for _, member := range m.Body {
				found = body.enter(found, member.Key, member.Value)
			}
		}
	}
	return found
}

// enter follows the trail into one child. Pointers are built on the way back, since most walks find nothing.
func (t *trail) enter(found []filled, key string, child rawjson.Value) []filled {
	before := len(found)
	for _, next := range t.onward {
		if next.step == key || next.step == "*" {
			found = next.walk(found, child)
		}
	}
	for i := before; i < len(found); i++ {
		found[i].at = rawjson.Pointer("").To(key) + found[i].at
	}
	return found
}

func (t *trail) walk(found []filled, value rawjson.Value) []filled {
	for _, f := range t.fields {
		if !slices.ContainsFunc(found, func(earlier filled) bool { return earlier.field == f }) && f.filledBy(value) {
			found = append(found, filled{field: f})
		}
	}
	if t.onward != nil {
		for key, child := range value.Children() {
			found = t.enter(found, key, child)
		}
	}
	return found
}
