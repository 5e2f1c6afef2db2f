package hostconfig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/lazy"

	"github.com/joho/godotenv"
	"golang.org/x/net/http/httpguts"

	"github.com/mcparley/mcparley/session/live/transport"
)

// resolver fills in the placeholders of one entry.
type resolver struct {
	file    *file
	given   map[string]string // by the user
	used    map[string]bool   // those of them that filled a placeholder
	unset   []unsetPlaceholder
	missing []error // a line for each placeholder without a value
	notes   []error
}

var errNotHTTP = errors.New("mcparley reaches only URLs that start http:// or https://")

// socketURL matches VS Code's addresses of a Unix socket and a named pipe.
var socketURL = lazy.Regexp(`^(unix|pipe)://`)

// Target returns how to reach the real server. Env, as NAME=VALUE, and header add to the entry or override it, and env
// also gives placeholders their values. The notes are what the user should know of the result.
func (s Server) Target(env []string, header http.Header) (target transport.Target, notes []string, err error) {
	if s.problem != nil {
		return target, nil, s.problem
	}
	r := s.resolver(env)
	if target, err = r.target(s.real, header); err == nil && target.URL == "" {
		err = s.file.completeLaunch(&target)
	}
	if err != nil {
		return target, nil, s.errorf("%w", err)
	}
	if key := s.signInKey(); key != "" {
		note := fmt.Errorf("the entry's %q is not read, so sign in with mcparley's own flags", key)
		r.notes = append(r.notes, hint.With(note, hint.Token))
	}
	if s.Sandboxed() {
		r.notes = append(r.notes, fmt.Errorf("%s runs this server in a sandbox, and mcparley does not", s.Host))
	}
	for _, note := range r.notes {
		notes = append(notes, s.Hints.Text(note))
	}
	target.Label = s.Name
	target.Hints = s.Hints
	return target, notes, nil
}

func (s Server) resolver(env []string) *resolver {
	r := &resolver{file: s.file, given: map[string]string{}, used: map[string]bool{}}
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		r.given[name] = value
	}
	return r
}

// target returns what the entry says, with its placeholders filled in.
func (r *resolver) target(d definition, header http.Header) (target transport.Target, err error) {
	if d.url == "" {
		target, err = r.local(d, header)
	} else {
		target, err = r.remote(d, header)
	}
	if len(r.missing) > 0 {
		err = fmt.Errorf("it has placeholders without a value:\n%w", errors.Join(r.missing...))
	}
	return target, err
}

func (r *resolver) local(d definition, header http.Header) (target transport.Target, err error) {
	if len(header) > 0 {
		return target, hint.With(errors.New("it is a stdio server, which takes no HTTP headers"), hint.EnvNotHeader)
	}
	for _, word := range d.command {
		target.Command = append(target.Command, r.file.expandHome(r.require(word, "the command")))
	}
	target.Dir = r.path(r.require(d.dir, "cwd"))
	env := map[string]string{}
	if d.envFile != "" {
		if env, err = readEnvFile(r.path(r.require(d.envFile, "envFile"))); err != nil {
			return target, fmt.Errorf("envFile: %w", err)
		}
	}
	for _, name := range d.passed {
		if value, isSet := r.file.machine.lookup(name); isSet {
			env[name] = value
		}
	}
	for _, setting := range d.env {
		if _, overridden := r.given[setting.name]; !overridden {
			r.setVariable(env, setting)
		}
	}
	for _, name := range d.unset {
		delete(env, name)
		if _, inherited := r.file.machine.lookup(name); inherited {
			target.Env = append(target.Env, name) // A name without a value unsets the variable.
		}
	}
	maps.Copy(env, r.given)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		target.Env = append(target.Env, name+"="+env[name])
	}
	return target, nil
}

func (r *resolver) setVariable(env map[string]string, setting pair) {
	m := r.file.machine
	notation := r.file.host.variables
	if m.os == "windows" && notation.windowsEnv != nil {
		notation.pattern = notation.windowsEnv
	}
	value, unset := r.expand(notation, setting.value)
	for _, p := range unset {
		if notation.emptyInEnv && !p.isFile() {
			value = strings.ReplaceAll(value, p.written, "")
			r.addOptional(p, "env "+setting.name, "it is empty")
		} else {
			r.addMissing(p, "env "+setting.name, "")
		}
	}
	if r.file.host.launch.appendsPath && m.isVariable(setting.name, "PATH") {
		if before := cmp.Or(env[setting.name], m.getenv("PATH")); before != "" {
			value = before + string(filepath.ListSeparator) + value
		}
	}
	env[setting.name] = value
}

func (r *resolver) remote(d definition, header http.Header) (target transport.Target, err error) {
	target.URL = r.require(d.url, "the URL")
	target.Header = http.Header{}
	for _, h := range r.headers(d, header) {
		if !httpguts.ValidHeaderFieldName(h.name) || !httpguts.ValidHeaderFieldValue(h.value) {
			return target, fmt.Errorf("header %q has a character that HTTP does not allow", h.name)
		}
		target.Header.Set(h.name, h.value)
	}
	maps.Copy(target.Header, header)
	for _, name := range slices.Sorted(maps.Keys(r.given)) {
		if !r.used[name] {
			err := fmt.Errorf("the variable %s fills no placeholder of this remote server", name)
			return target, hint.With(err, hint.HeaderNotEnv)
		}
	}
	if !IsURL(target.URL) {
		return target, errNotHTTP
	}
	return target, nil
}

// headers fills in the entry's headers, except those that are overridden.
func (r *resolver) headers(d definition, overrides http.Header) (filled []pair) {
	fill := func(h pair, notation variables, optional bool) {
		if overrides.Values(h.name) != nil {
			return
		}
		value, unset := r.expand(notation, h.value)
		if optional && len(unset) > 0 {
			r.addOptional(unset[0], "header "+h.name, "the header is left out")
			return
		}
		for _, p := range unset {
			r.addMissing(p, "header "+h.name, h.name)
		}
		filled = append(filled, pair{h.name, value})
	}
	for _, h := range d.headers {
		fill(h, r.file.host.variables, false)
	}
	for _, h := range d.envHeaders {
		fill(h, namedVariables, h.name != "Authorization")
	}
	return filled
}

// path makes a path in the entry absolute.
func (r *resolver) path(path string) string { return r.file.machine.absolute(path, r.file.project) }

func readEnvFile(path string) (map[string]string, error) {
	_, text, err := readText(path)
	if err != nil {
		return nil, err
	}
	// Hosts take a dollar sign literally, and godotenv would expand it.
	env, err := godotenv.Unmarshal(strings.ReplaceAll(text, "$", "\x00"))
	if err != nil {
		// godotenv's own error would quote the secrets.
		return nil, fmt.Errorf("%s has a line that is not NAME=VALUE, or an unclosed quote", path)
	}
	for name, value := range env {
		env[name] = strings.ReplaceAll(value, "\x00", "$")
	}
	return env, nil
}
