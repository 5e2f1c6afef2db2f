package decode

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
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

// pointerTrie is the pointers of some fields as a tree, so that one walk of a message finds them all.
type pointerTrie struct {
	step     string // a key or an index, or * for any
	fields   []*field
	children []*pointerTrie

	readsLoneText bool // of the root: some field lies in content that is only a text block
}

// newPointerTrie holds those of the fields that a message of the method may have.
func newPointerTrie(fields []*field, method string) *pointerTrie {
	t := &pointerTrie{}
	for _, f := range fields {
		if f.Method == method || f.Method == "" {
			t.add(f.At.Keys(), f)
		}
	}
	t.readsLoneText = t.hasFieldAlong("result", "content", "0", "type") ||
		t.hasFieldAlong("result", "content", "0", "text")
	return t
}

func (t *pointerTrie) add(steps []string, f *field) {
	if len(steps) == 0 {
		t.fields = append(t.fields, f)
		return
	}
	i := slices.IndexFunc(t.children, func(next *pointerTrie) bool { return next.step == steps[0] })
	if i < 0 {
		i = len(t.children)
		t.children = append(t.children, &pointerTrie{step: steps[0]})
	}
	t.children[i].add(steps[1:], f)
}

// fieldMatch is the first place in a message that fills a field.
type fieldMatch struct {
	*field
	at rawjson.Pointer
}

// search returns the fields that a message fills, with pointers into its body.
func (t *pointerTrie) search(m *Message) (found []fieldMatch) {
	index := slices.IndexFunc(t.children, func(body *pointerTrie) bool { return body.step == m.bodyKey() })
	if index < 0 {
		return nil
	}
	body := t.children[index]
	for _, member := range m.Body {
		switch {
		case member.Key == "content" && m.LoneText && !t.readsLoneText:
			continue
		case member.Key == "_meta":
			found = body.enter(found, member, m.Meta)
		default:
			found = body.enter(found, member, nil)
		}
	}
	return found
}

// hasFieldAlong reports whether a field lies at the end of a path, or on the way there.
func (t *pointerTrie) hasFieldAlong(keys ...string) bool {
	return t.fields != nil || len(keys) > 0 && slices.ContainsFunc(t.children, func(next *pointerTrie) bool {
		return next.takes(keys[0]) && next.hasFieldAlong(keys[1:]...)
	})
}

func (t *pointerTrie) takes(key string) bool { return t.step == key || t.step == "*" }

// enter walks into one child, whose members the caller gives if it has them.
// Pointers are built on the way back, since most walks find nothing.
func (t *pointerTrie) enter(found []fieldMatch, child rawjson.Member, members rawjson.Object) []fieldMatch {
	before := len(found)
	for _, next := range t.children {
		if next.takes(child.Key) {
			found = next.walk(found, child.Value, members)
		}
	}
	for i := before; i < len(found); i++ {
		found[i].at = rawjson.Pointer("").To(child.Key) + found[i].at
	}
	return found
}

func (t *pointerTrie) walk(found []fieldMatch, value rawjson.Value, members rawjson.Object) []fieldMatch {
	for _, f := range t.fields {
		isNew := !slices.ContainsFunc(found, func(earlier fieldMatch) bool { return earlier.field == f })
		if isNew && f.filledBy(value) {
			found = append(found, fieldMatch{field: f})
		}
	}
	for _, member := range members {
		found = t.enter(found, member, nil)
	}
	if members == nil && t.children != nil {
		for key, child := range value.Children() {
			found = t.enter(found, rawjson.Member{Key: key, Value: child}, nil)
		}
	}
	return found
}
