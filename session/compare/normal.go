package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// rewrite rebuilds a value from the leaves up. Where edit returns an absent value, the member or item goes.
func rewrite(v rawjson.Value, path []string, edit func(path []string, v rawjson.Value) rawjson.Value) rawjson.Value {
	var object rawjson.Object
	var items []string
	for key, child := range v.Children() {
		if child = rewrite(child, append(path, key), edit); child.Exists() && v.IsObject() {
			object = append(object, rawjson.Member{Key: key, Value: child})
		} else if child.Exists() {
			items = append(items, string(child))
		}
	}
	if v.IsObject() {
		v = object.Value()
	} else if v.IsArray() {
		v = rawjson.Value("[" + strings.Join(items, ",") + "]")
	}
	return edit(path, v)
}

// unordered sorts the lists of a declaration or a definition, which are sets, but for those that give data or positions.
func unordered(v rawjson.Value) rawjson.Value {
	return rewrite(v, nil, func(path []string, v rawjson.Value) rawjson.Value {
		positional := func(key string) bool { return key == "default" || key == "const" || key == "examples" }
		if !v.IsArray() || slices.ContainsFunc(path, positional) || len(path) > 0 && (path[len(path)-1] == "prefixItems" || path[len(path)-1] == "items") {
			return v
		}
		var items []string
		for _, item := range v.Items() {
			items = append(items, string(item.Canonical()))
		}
		slices.Sort(items)
		return rawjson.Value("[" + strings.Join(items, ",") + "]")
	})
}

// paths are patterns of places in a result.
type paths [][]string

// envelope is what a result carries for the protocol's sake, and which differs between runs and eras.
var envelope = paths{{"resultType"}, {"ttlMs"}, {"cacheScope"}, {"nextCursor"}, {"_meta", protocol.MetaServerInfo}, {"_meta", protocol.MetaRelatedTask},
	{"_meta", "traceparent"}, {"_meta", "tracestate"}, {"_meta", "progressToken"}}

func parsePaths(pointers []string) (paths, error) {
	parsed := slices.Clone(envelope)
	for _, pointer := range pointers {
		if !strings.HasPrefix(pointer, "/") {
			return nil, fmt.Errorf("the path %q is not a JSON pointer, such as /content/*/text", pointer)
		}
		keys := rawjson.Pointer(pointer).Keys()
		if parsed = append(parsed, keys); keys[0] == "result" { // As differences print it.
			parsed = append(parsed, keys[1:])
		}
	}
	return parsed, nil
}

func (p paths) match(path []string) bool {
	return slices.ContainsFunc(p, func(pattern []string) bool {
		return slices.EqualFunc(pattern, path, func(want, key string) bool { return want == "*" || want == key })
	})
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?`)

// stable removes from a result what differs between runs by chance.
func stable(result rawjson.Value, ignored paths, taskID string) rawjson.Value {
	return rewrite(result, nil, func(path []string, v rawjson.Value) rawjson.Value {
		switch {
		case ignored.match(path), len(path) == 1 && (path[0] == "_meta" && v == "{}" || path[0] == "isError" && v == "false"):
			return ""
		case !v.IsString():
			return v
		}
		text := v.Text()
		if strings.Count(text, ":") >= 2 {
			text = timestamp.ReplaceAllString(text, "<time>")
		}
		const distinctive = 3 // A shorter id would match innocent text.
		if len(taskID) >= distinctive || taskID != "" && text == taskID {
			text = strings.ReplaceAll(text, taskID, "<task>")
		}
		return rawjson.Quote(text)
	})
}
