package hostconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/program"
	"github.com/mcparley/mcparley/session/live/transport"
)

// isVariable reports whether a name is that of a variable such as PATH, which Windows takes in any case.
func (m machine) isVariable(name, variable string) bool {
	return name == variable || m.os == "windows" && strings.EqualFold(name, variable)
}

// serverVariable returns the value that a server gets, and whether its env sets it.
func (m machine) serverVariable(env []string, variable string) (value string, isSet bool) {
	for _, setting := range slices.Backward(env) {
		if name, value, _ := strings.Cut(setting, "="); m.isVariable(name, variable) {
			return value, true
		}
	}
	return m.getenv(variable), false
}

// findCommand returns the file that the host runs for a command. Hosts look on the PATH that the server gets.
func (m machine) findCommand(name, dir string, env []string) (string, error) {
	searchPath, isSet := m.serverVariable(env, "PATH")
	extensions, _ := m.serverVariable(env, "PATHEXT")
	search := program.Search{Dir: dir, Path: searchPath, Extensions: extensions}
	switch path, found := search.Find(name); {
	case found:
		return path, nil
	case filepath.Base(name) != name:
		return "", fmt.Errorf("the command %q does not exist, or is not executable", name)
	case isSet:
		return "", fmt.Errorf("the command %q is not on the PATH that the entry sets", name)
	}
	return "", fmt.Errorf("the command %q is not on PATH", name)
}

// completeLaunch adds the host's own variables to a command's target, and finds its program on the entry's PATH.
func (f *file) completeLaunch(target *transport.Target) error {
	if name := f.host.launch.projectDirVariable; name != "" {
		target.Env = slices.Insert(target.Env, 0, name+"="+f.machine.dir)
	}
	if _, isSet := f.machine.serverVariable(target.Env, "PATH"); !isSet {
		return nil
	}
	path, err := f.machine.findCommand(target.Command[0], target.Dir, target.Env)
	target.Command[0] = path
	return err
}

// expandHome replaces ~ in a word of the command line, if the host does.
func (f *file) expandHome(word string) string {
	if f.host.launch.expandsHome {
		return f.machine.expandHome(word)
	}
	return word
}

// Sandboxed reports whether the host starts the server in a sandbox.
func (s Server) Sandboxed() bool {
	key := s.file.host.launch.sandboxKey
	return key != "" && s.real.url == "" && s.file.machine.os != "windows" && s.settings.Get(key).IsTrue()
}

// Offers reports whether the entry lets the host use one of the server's tools.
func (s Server) Offers(tool string) bool {
	format := s.file.host.entry
	if format.excludeKey != "" && slices.Contains(s.settings.Get(format.excludeKey).Texts(), tool) {
		return false
	}
	included := s.settings.Get(format.includeKey)
	if format.includeKey == "" || !included.IsArray() {
		return true
	}
	return slices.Contains(included.Texts(), tool) || slices.Contains(included.Texts(), "*")
}

// UserFile returns the file of a server whose host reads one user file at a time, such as one profile's in VS Code.
// Servers with different ones are never in use together. It is empty for a server that is always in use.
func (s Server) UserFile() string {
	if s.file.host.oneUserFile && !s.file.shared {
		return s.File
	}
	return ""
}
