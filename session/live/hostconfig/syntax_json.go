package hostconfig

import (
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// jsonc is JSON with comments and trailing commas.
type jsonc struct{}

var quotedLiteral = lazy.Regexp(`(?s)invalid literal: .*`)

// tree ends the text with a line break, which hujson needs after a last comment.
func (jsonc) tree(text string) (hujson.Value, error) { return hujson.Parse([]byte(text + "\n")) }

func (j jsonc) parse(text string) (rawjson.Value, error) {
	if content, err := rawjson.Parse(text); !errors.Is(err, rawjson.ErrInvalid) {
		return content, err
	} else if strings.TrimSpace(text) == "" {
		return "", nil
	}
	tree, err := j.tree(text)
	if err != nil {
		const advice = `invalid value; put text in double quotes, on one line, and write a backslash as \\`
		return "", errors.New(quotedLiteral().ReplaceAllLiteralString(strings.TrimPrefix(err.Error(), "hujson: "), advice))
	}
	tree.Standardize()
	return rawjson.Parse(strings.ToValidUTF8(string(tree.Pack()), "\uFFFD"))
}

func (j jsonc) members(text string, keys []string) (members []member) {
	value, _ := j.tree(text)
	for _, key := range keys {
		for _, m := range slices.Backward(objectMembers(value)) {
			if nameOf(m) == key {
				value = m.Value
				break
			}
		}
	}
	previous := 0
	for _, m := range objectMembers(value) {
		found := member{span: span{m.Name.StartOffset, m.Value.EndOffset}, key: nameOf(m), inBraces: true, previous: previous}
		found.value = span{m.Value.StartOffset, m.Value.EndOffset}
		if list, isList := m.Value.Value.(*hujson.Array); isList {
			for _, item := range list.Elements {
				found.items = append(found.items, span{item.StartOffset, item.EndOffset})
			}
		}
		members = append(members, found)
		previous = found.end
	}
	return members
}

func objectMembers(value hujson.Value) []hujson.ObjectMember {
	if object, isObject := value.Value.(*hujson.Object); isObject {
		return object.Members
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	return name.String()
}

func (jsonc) assign(key, literal string) string { return quote(key) + ": " + literal }
