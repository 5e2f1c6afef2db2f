package savedcalls

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// variableSyntax finds ${NAME}, ${NAME:-default}, and $${, which stands for ${.
var variableSyntax = lazy.Regexp(`\$\$\{|\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// variables holds values by name.
type variables map[string]string

// parseVariables reads NAME=value settings. Of two with one name, the later counts.
func parseVariables(settings []string) variables {
	all := variables{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		all[name] = value
	}
	return all
}

// expander puts the values of variables in place, and remembers those that it used.
type expander struct {
	variables variables
	secrets   []string
	err       error // the first of value
}

func verbatim(text string) string { return text }

// text expands a text. Escape is applied to each value that is put in.
func (e *expander) text(text string, escape func(string) string) (expanded string, err error) {
	expanded = variableSyntax().ReplaceAllStringFunc(text, func(reference string) string {
		groups := variableSyntax().FindStringSubmatch(reference)
		name := groups[1]
		if name == "" {
			return escape("${")
		}
		if value := e.variables[name]; value != "" {
			e.secrets = append(e.secrets, value)
			return escape(value)
		}
		fallback, hasFallback := strings.CutPrefix(groups[2], ":-")
		if !hasFallback && err == nil {
			err = fmt.Errorf("the variable %s is not set, or is empty; set it in the environment, "+
				"or write $${%[1]s} for the text itself", name)
		}
		return escape(fallback)
	})
	return expanded, err
}

// value expands every string inside a value.
func (e *expander) value(value rawjson.Value, escape func(string) string) rawjson.Value {
	if !strings.Contains(string(value), "${") {
		return value
	}
	if !value.IsString() {
		return value.Rewrite(func(key, child rawjson.Value) (rawjson.Value, rawjson.Value) {
			return key, e.value(child, escape)
		})
	}
	text, err := e.text(value.Text(), escape)
	e.err = cmp.Or(e.err, err)
	return rawjson.Quote(text)
}

// call returns a call with the values of its variables.
func (e *expander) call(call Call) (Call, error) {
	call.Arguments = e.value(call.Arguments, verbatim)
	call.Equals = e.value(call.Equals.Value(), verbatim).Object()
	call.Matches = e.value(call.Matches.Value(), regexp.QuoteMeta).Object()
	call.Fields = e.value(call.Fields, verbatim)
	call.Sample = e.value(call.Sample, verbatim)
	return call, e.err
}
