package hostconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

type tomlSyntax struct{}

func (tomlSyntax) parse(text string) (rawjson.Value, error) {
	var content map[string]any
	var located *toml.DecodeError
	if err := toml.Unmarshal([]byte(text), &content); errors.As(err, &located) {
		line, column := located.Position()
		return "", fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	} else if err != nil {
		return "", err
	}
	return asJSON(content), nil
}

// asJSON converts a decoded value. A setting of inf or nan, which JSON cannot hold, is left out.
func asJSON(value any) rawjson.Value {
	table, isTable := value.(map[string]any)
	if !isTable {
		encoded, _ := json.Marshal(value)
		return rawjson.Value(encoded)
	}
	var object rawjson.Object
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if encoded := asJSON(table[key]); encoded.Exists() {
			object = append(object, rawjson.Member{Key: key, Value: encoded})
		}
	}
	return object.Value()
}

// tomlWalk gathers the members of one entry, whether it is a table, an inline table or dotted keys.
type tomlWalk struct {
	text    string
	entry   []string
	members []member
}

func (tomlSyntax) members(text string, keys []string) []member {
	w := tomlWalk{text: text, entry: keys}
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			w.keyValue(table, node, member{})
			continue
		}
		var places []span
		if table, places = tomlKey(node); w.within(table) {
			last := places[len(places)-1].end
			header := span{strings.LastIndex(text[:places[0].start], "["), last + strings.Index(text[last:], "]") + 1}
			w.members = append(w.members, member{span: header, key: table[len(keys)]})
		}
	}
	return w.members
}

func (w *tomlWalk) within(path []string) bool {
	return len(path) > len(w.entry) && slices.Equal(path[:len(w.entry)], w.entry)
}

func (w *tomlWalk) keyValue(table []string, node *unstable.Node, m member) {
	names, places := tomlKey(node)
	path := slices.Concat(table, names)
	if !w.within(path) {
		inner := member{inBraces: true}
		for child := node.Value().Children(); child.Next() && child.Node().Kind == unstable.KeyValue; {
			w.keyValue(path, child.Node(), inner)
			inner.previous = spanOf(child.Node()).end
		}
		return
	}
	m.span = spanOf(node)
	m.key = path[len(w.entry)]
	if own := len(w.entry) - len(table); own > 0 {
		m.parent = w.text[m.start:places[own].start]
	}
	m.value = span{m.end - len(strings.TrimLeft(w.text[places[len(places)-1].end:m.end], " \t=")), m.end}
	for item := node.Value().Children(); item.Next(); {
		m.items = append(m.items, spanOf(item.Node()))
	}
	w.members = append(w.members, m)
}

func tomlKey(node *unstable.Node) (names []string, places []span) {
	for part := node.Key(); part.Next(); {
		names = append(names, string(part.Node().Data))
		places = append(places, spanOf(part.Node()))
	}
	return names, places
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

var bareKey = lazy.Regexp(`^[\w-]+$`)

func (tomlSyntax) assign(key, literal string) string {
	if !bareKey().MatchString(key) {
		key = quote(key)
	}
	return key + " = " + literal
}
