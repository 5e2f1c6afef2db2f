package savedcalls

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Draft is a call to save, with its values as they were sent and received.
type Draft struct {
	Tool      string
	Arguments rawjson.Value
	Fails     bool
	Equals    rawjson.Object // by JSON pointer
	Elicit    string
	Fields    rawjson.Value
}

// Saved says what Save added.
type Saved struct {
	Call Call
	// NewVariables stand for secrets in the call, and are not in the environment. The user has to set them.
	NewVariables []string
}

// Save adds a call at the end of the file, and leaves the rest as it is. Each secret becomes a ${VARIABLE}.
func (r *Runner) Save(draft Draft) (Saved, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text, err := r.read()
	if err != nil {
		return Saved{}, err
	}
	before, err := parse(r.path, text, nil)
	if err != nil {
		return Saved{}, err
	}
	hider := newSecretHider(r.variables, text)
	draft.Arguments = hider.hide("", draft.Arguments)
	draft.Fields = hider.hide("", draft.Fields)
	draft.Equals = hider.hideExpected(draft.Equals)
	text = appendEntry(text, draft.lines())
	after, err := parse(r.path, text, nil)
	if err != nil || len(after) != len(before)+1 || !draft.isSavedAs(after[len(before)]) {
		return Saved{}, fmt.Errorf(`cannot add a call to %s; the file must end with a list whose calls start with "- "`,
			r.path)
	}
	if err := write(r.path, text); err != nil {
		return Saved{}, err
	}
	r.calls = after
	maps.Copy(r.variables, hider.learned)
	return Saved{Call: after[len(before)], NewVariables: hider.newNames}, nil
}

func (d Draft) isSavedAs(call Call) bool {
	sameArguments := d.Arguments.Len() == 0 || d.Arguments.Equal(call.Arguments)
	return d.Tool == call.Tool && sameArguments && d.Equals.Value().Equal(call.Equals.Value())
}

// lines returns the entry without its dash and indentation.
func (d Draft) lines() []string {
	lines := []string{"tool: " + plainOrQuoted(d.Tool)}
	if d.Arguments.Len() > 0 {
		lines = append(lines, "arguments: "+flow(d.Arguments))
	}
	if d.Fields.Len() > 0 {
		lines = append(lines, "fields: "+flow(d.Fields))
	} else if d.Elicit != "" {
		lines = append(lines, "elicit: "+plainOrQuoted(d.Elicit))
	}
	if d.Fails {
		lines = append(lines, "fails: true")
	}
	if len(d.Equals) > 0 {
		lines = append(lines, "equals:")
	}
	for _, expectation := range d.Equals {
		lines = append(lines, "  "+plainOrQuoted(expectation.Key)+": "+flow(expectation.Value))
	}
	return lines
}

var (
	plainText   = lazy.Regexp(`^[A-Za-z_/][\w/.-]*$`)
	yamlKeyword = lazy.Regexp(`(?i)^(true|false|null|yes|no|on|off)$`)
)

func plainOrQuoted(text string) string {
	if plainText().MatchString(text) && !yamlKeyword().MatchString(text) {
		return text
	}
	return string(rawjson.Quote(text))
}

// flow writes a value on one line.
func flow(value rawjson.Value) string {
	var children []string
	switch value.Kind() {
	case rawjson.KindObject:
		for key, child := range value.Members() {
			children = append(children, plainOrQuoted(key)+": "+flow(child))
		}
		return "{" + strings.Join(children, ", ") + "}"
	case rawjson.KindArray:
		for _, child := range value.Items() {
			children = append(children, flow(child))
		}
		return "[" + strings.Join(children, ", ") + "]"
	case rawjson.KindString:
		return string(rawjson.Quote(value.Text()))
	}
	return string(value)
}

var (
	firstDash = lazy.Regexp(`(?m)^( *)-\s`)
	emptyList = lazy.Regexp(`(?m)^(calls:)[ \t]*\[[ \t]*\]`)
)

// appendEntry follows the indentation and the line endings of the text.
func appendEntry(text string, lines []string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if !contentLine().MatchString(lineEndings.Replace(text)) {
		text += "calls:" + newline
	}
	indent := "  "
	if groups := firstDash().FindStringSubmatch(text); groups != nil {
		indent = groups[1]
	}
	return emptyList().ReplaceAllString(text, "$1") + indent + "- " + strings.Join(lines, newline+indent+"  ") + newline
}

// write keeps the file's mode, and a symbolic link to the file.
func write(path, text string) error {
	const newFileMode = 0o644 // It holds no secret, and is meant to be committed.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return os.WriteFile(path, []byte(text), newFileMode)
	}
	if err != nil {
		return err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return files.Replace(path, []byte(text), func(draft *os.File) error { return draft.Chmod(info.Mode().Perm()) })
}
