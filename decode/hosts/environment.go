package hosts

import (
	"maps"
	"slices"
	"strings"
)

// Environment is what a server gets of the host's own variables, before the env of its entry is added.
type Environment struct {
	Source    string            `yaml:"source"`
	Inherits  []string          `yaml:"inherits"`  // names, in which * stands for any text
	Withholds []string          `yaml:"withholds"` // those among them that it keeps back all the same
	Sets      map[string]string `yaml:"sets"`      // in a value, ${cwd} is the project's folder
}

// EnvironmentOn returns the host's environment on a system, as runtime.GOOS names it, or nil if that is not known.
func (p *Profile) EnvironmentOn(system string) *Environment {
	if system == "windows" && p.WindowsEnvironment != nil {
		return p.WindowsEnvironment
	}
	return p.Environment
}

// Passes reports whether a server inherits a variable. The case of letters does not count, as on Windows.
func (e *Environment) Passes(name string) bool {
	fits := func(pattern string) bool { return matches(strings.ToUpper(pattern), strings.ToUpper(name)) }
	return slices.ContainsFunc(e.Inherits, fits) && !slices.ContainsFunc(e.Withholds, fits)
}

// Apply returns the NAME=VALUE entries that a server gets, and the names that are withheld.
// A host whose environment is not known passes everything.
func (e *Environment) Apply(environ []string, cwd string) (given, withheld []string) {
	if e == nil {
		return environ, nil
	}
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		if _, isSet := e.Sets[name]; isSet {
			continue
		}
		if e.Passes(name) {
			given = append(given, entry)
		} else {
			withheld = append(withheld, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Sets)) {
		given = append(given, name+"="+strings.ReplaceAll(e.Sets[name], "${cwd}", cwd))
	}
	return given, withheld
}
