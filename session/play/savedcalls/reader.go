package savedcalls

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/spelling"
	"github.com/mcparley/mcparley/internal/lib/yamlfile"
)

// callKeys are the keys of an entry, each with the type of its value.
var callKeys = []struct {
	name    string
	kind    rawjson.Kind
	example string
}{
	{"name", rawjson.KindString, "adds two numbers"},
	{"tool", rawjson.KindString, "add"},
	{"arguments", rawjson.KindObject, "{a: 1, b: 2}"},
	{"fails", rawjson.KindBoolean, "true"},
	{"equals", rawjson.KindObject, `{/content/0/text: "3"}`},
	{"matches", rawjson.KindObject, `{/content/0/text: "^built"}`},
	{"elicit", rawjson.KindString, decline},
	{"fields", rawjson.KindObject, "{city: Lisbon}"},
	{"sample", rawjson.KindString, `"Hello."`},
}

// reader checks a parsed file, and takes its calls.
type reader struct {
	path      string
	source    *yamlfile.File
	variables variables
}

func (r reader) errorAt(field rawjson.Pointer, format string, arguments ...any) error {
	return fmt.Errorf("%s:%d: %s", r.path, r.source.Line(field), fmt.Sprintf(format, arguments...))
}

func (r reader) readCalls(document rawjson.Value) (calls []Call, err error) {
	if !document.IsObject() {
		return nil, r.errorAt("", "the file must start with the line calls:")
	}
	for key := range document.Members() {
		if key != "calls" {
			return nil, r.errorAt(rawjson.Pointer("").To(key), "unknown key %q; the only key at the top is calls", key)
		}
	}
	list := document.Get("calls")
	if list.Exists() && list != "null" && !list.IsArray() {
		return nil, r.errorAt("/calls", `calls must be a list; start each call with "- ", as in "- tool: add"`)
	}
	for i, entry := range list.Items() {
		at := rawjson.Pointer("/calls").To(strconv.Itoa(i))
		if i == maxCalls {
			return nil, r.errorAt(at, "the file has more than %d calls; split the file", maxCalls)
		}
		call, err := r.readCall(at, entry)
		if err != nil {
			return nil, err
		}
		call.Number = i + 1
		calls = append(calls, call)
	}
	return calls, r.name(calls)
}

func (r reader) readCall(at rawjson.Pointer, entry rawjson.Value) (Call, error) {
	if !entry.IsObject() {
		return Call{}, r.errorAt(at, `a call must have keys, as in "- tool: add"`)
	}
	for key, value := range entry.Members() {
		if err := r.checkKey(at.To(key), key, value); err != nil {
			return Call{}, err
		}
	}
	call := Call{
		Line:      r.source.Line(at),
		Name:      entry.Get("name").Text(),
		Tool:      entry.Get("tool").Text(),
		Arguments: cmp.Or(entry.Get("arguments"), "{}"),
		Fails:     entry.Get("fails").IsTrue(),
		Equals:    entry.Get("equals").Object(),
		Matches:   entry.Get("matches").Object(),
		Elicit:    entry.Get("elicit").Text(),
		Fields:    entry.Get("fields"),
		Sample:    entry.Get("sample"),
	}
	if call.Fields.Exists() {
		call.Elicit = cmp.Or(call.Elicit, accept)
	}
	switch {
	case call.Tool == "":
		return call, r.errorAt(at, `the call names no tool; add a line such as "tool: add"`)
	case !slices.Contains([]string{"", accept, decline, cancel}, call.Elicit):
		return call, r.errorAt(at.To("elicit"), "elicit must be accept, decline or cancel, not %q", call.Elicit)
	case call.Fields.Exists() && call.Elicit != accept:
		return call, r.errorAt(at.To("fields"), "fields fills in a form, but elicit: %s sends no values", call.Elicit)
	}
	return call, r.checkExpectations(at, call)
}

func (r reader) checkKey(at rawjson.Pointer, key string, value rawjson.Value) error {
	var names []string
	for _, known := range callKeys {
		names = append(names, known.name)
		if known.name != key {
			continue
		}
		if value.Kind() != known.kind {
			return r.errorAt(at, "%s must be of type %s, not %s; for example, %[1]s: %[4]s",
				key, known.kind, value.Kind(), known.example)
		}
		return r.checkVariables(at, value)
	}
	return r.errorAt(at, "unknown key %q; the nearest is %s. A call has the keys %s",
		key, spelling.Nearest(key, names, 1)[0], strings.Join(names, ", "))
}

func (r reader) checkVariables(at rawjson.Pointer, value rawjson.Value) error {
	if r.variables == nil || !strings.Contains(string(value), "${") {
		return nil
	}
	if _, err := (&expander{variables: r.variables}).text(value.Text(), verbatim); err != nil {
		return r.errorAt(at, "%s", err)
	}
	for key, child := range value.Children() {
		if err := r.checkVariables(at.To(key), child); err != nil {
			return err
		}
	}
	return nil
}

var pointerSyntax = lazy.Regexp(`^(/([^~]|~[01])*)?$`)

func (r reader) checkExpectations(at rawjson.Pointer, call Call) error {
	const notPointer = "%q is not a JSON pointer; write it as in /content/0/text, with ~0 for ~ and ~1 for / in a key"
	for _, expectation := range call.Equals {
		if !pointerSyntax().MatchString(expectation.Key) {
			return r.errorAt(at.To("equals", expectation.Key), notPointer, expectation.Key)
		}
	}
	for _, expectation := range call.Matches {
		field := at.To("matches", expectation.Key)
		if !pointerSyntax().MatchString(expectation.Key) {
			return r.errorAt(field, notPointer, expectation.Key)
		}
		if err := checkPattern(expectation.Value); err != nil {
			return r.errorAt(field, "%s", err)
		}
	}
	return nil
}

func checkPattern(pattern rawjson.Value) error {
	if !pattern.IsString() {
		return errors.New("matches takes a regular expression; put the expression in quotes")
	}
	_, err := regexp.Compile(variableSyntax().ReplaceAllLiteralString(pattern.Text(), "x"))
	return err
}

// name gives each call that has no name its tool's.
func (r reader) name(calls []Call) error {
	lineOf := map[string]int{}
	for _, call := range calls {
		if line, taken := lineOf[call.Name]; taken && call.Name != "" {
			return fmt.Errorf("%s:%d: the call on line %d also has the name %q", r.path, call.Line, line, call.Name)
		}
		lineOf[call.Name] = call.Line
	}
	for i := range calls {
		call := &calls[i]
		if call.Name != "" {
			continue
		}
		call.Name = call.Tool
		for count := 2; lineOf[call.Name] != 0; count++ {
			call.Name = fmt.Sprintf("%s (%d)", call.Tool, count)
		}
		lineOf[call.Name] = call.Line
	}
	return nil
}
