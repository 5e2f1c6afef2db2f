package hostconfig

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// variables is a host's way of substituting. The zero value substitutes nothing.
type variables struct {
	pattern func() *regexp.Regexp // its groups, joined, are the inside of a placeholder
	value   func(r *resolver, inside string) (value string, found bool)

	windowsEnv func() *regexp.Regexp // in place of pattern, for the values of env on Windows
	emptyInEnv bool                  // an unset variable is no fault in env
}

const (
	shellVariable     = `\$\{([A-Za-z_]\w*(?::-[^}]*)?)\}`
	bareShellVariable = shellVariable + `|\$([A-Za-z_]\w*)`
)

var (
	editorVariables = variables{pattern: lazy.Regexp(`\$\{([^{}]+)\}`), value: (*resolver).editorValue}
	// namedVariables is our own notation for the variables that Codex passes by name.
	namedVariables = variables{pattern: lazy.Regexp(`\$\{([^{}]+)\}`), value: (*resolver).variable}
)

// suppliedAs returns the name under which --env gives a placeholder's value.
func suppliedAs(inside string) string {
	if kind, name, found := strings.Cut(inside, ":"); found && (kind == "env" || kind == "input") {
		return name
	}
	return inside
}

func (r *resolver) variable(name string) (string, bool) {
	if value, found := r.supplied(name); found {
		return value, true
	}
	return r.file.machine.lookup(name)
}

func (r *resolver) shellValue(inside string) (string, bool) {
	name, fallback, hasFallback := strings.Cut(inside, ":-")
	if value, found := r.variable(name); found || !hasFallback {
		return value, found
	}
	return fallback, true
}

func (r *resolver) editorValue(inside string) (string, bool) {
	if value, found := r.supplied(suppliedAs(inside)); found {
		return value, true
	}
	switch kind, name, _ := strings.Cut(inside, ":"); kind {
	case "env":
		return r.variable(name)
	case "input":
		for _, input := range r.file.content.Get("inputs").Items() {
			if input.Get("id").Text() == name {
				return input.Get("default").Text(), input.Get("default").IsString()
			}
		}
	case "userHome":
		return r.file.machine.home, true
	case "workspaceFolder", "workspaceRoot", "cwd":
		return r.file.project, name == ""
	case "workspaceFolderBasename":
		return filepath.Base(r.file.project), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

// fileValue returns the value of a placeholder that names a file.
func fileValue(path string) (string, bool) {
	_, text, err := readText(path)
	return strings.TrimSpace(text), err == nil
}
