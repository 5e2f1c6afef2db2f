// Package savedcalls reads, runs and extends a file of tool calls with what each is expected to return.
// It records each verdict, so the rules find the same faults in the capture. See docs/reference/saved-calls.md.
package savedcalls

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/lib/yamlfile"
)

const (
	maxFileSize = 1 << 20
	maxCalls    = 1_000
)

// Call is one entry of a file. Its values are as written, with ${VARIABLE} in place of a secret.
type Call struct {
	Number    int // from 1
	Line      int
	Name      string // unique in the file; by default the tool's, with a number if that is taken
	Tool      string
	Arguments rawjson.Value

	Fails   bool
	Equals  rawjson.Object // by JSON pointer
	Matches rawjson.Object // by JSON pointer

	Elicit string        // the action for every elicitation, or ""
	Fields rawjson.Value // values for forms, over their defaults
	Sample rawjson.Value // text in place of a model's answer
}

// The actions of an elicitation.
const (
	accept  = "accept"
	decline = "decline"
	cancel  = "cancel"
)

var (
	lineEndings     = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	contentLine     = lazy.Regexp(`(?m)^[ \t]*[^#\s]`)
	unquotedInBrace = lazy.Regexp(`(?m)^[^#\n]*[{\[,][^"'\n]*\$\{`)
)

// parse reads a file's text. If lookup is set, each variable must have a value.
func parse(path, text string, lookup variables) ([]Call, error) {
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than %s; split the file", path, words.Size(maxFileSize))
	}
	text = lineEndings.Replace(text)
	if !contentLine().MatchString(text) {
		return nil, nil
	}
	calls, err := parseYAML(path, text, lookup)
	if err != nil {
		return nil, files.Advise(err, text)
	}
	return calls, nil
}

func parseYAML(path, text string, lookup variables) ([]Call, error) {
	source, err := yamlfile.Parse(path, []byte(text), "list of calls", "calls:")
	if at := unquotedInBrace().FindStringIndex(text); err != nil && at != nil {
		return nil, fmt.Errorf("%w\nLine %d has a variable inside { } or [ ]; put it in quotes, as in \"${TOKEN}\"",
			err, 1+strings.Count(text[:at[1]], "\n"))
	}
	if err != nil {
		return nil, err
	}
	document, err := source.JSON()
	if err != nil {
		return nil, err
	}
	r := reader{path: path, source: source, variables: lookup}
	return r.readCalls(document)
}
