package hostconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/mcparley/mcparley/internal/lib/hint"
)

// Config is what some config files hold.
type Config struct {
	Servers  []Server // those in effect: one for each name in each host
	Problems []error  // one for each file that could not be read
	Faults   []Fault  // of whole files, with the Problems; each server has its own

	entries  []Server // every entry by itself, as its file has it
	where    string   // for a message that nothing is there
	searched bool     // the files were found, and not named by the user
}

// All reads every host's configs, for the user and for the project in the working folder.
func All() Config { return currentMachine().all() }

// AllOf is All for the hosts with some profiles.
func AllOf(profiles []string) Config {
	isOther := func(h *host) bool { return !slices.Contains(profiles, h.profile) }
	return currentMachine().allOf(slices.DeleteFunc(slices.Clone(knownHosts), isOther))
}

// Read reads one config, whose host it tells by the path or else by the shape.
func Read(path string) (Config, error) { return currentMachine().read(path) }

func (m machine) all() Config { return m.allOf(knownHosts) }

func (m machine) allOf(hosts []*host) Config {
	c := Config{where: "any host's config, for you or for this folder", searched: true}
	for _, h := range hosts {
		var local, others []Server
		for _, path := range m.paths(h) {
			f, err := m.readFile(path, h)
			if err == nil {
				local = append(local, f.localServers()...)
				others = append(others, f.servers()...)
				c.Faults = append(c.Faults, f.misspelledRoots()...)
			} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
				c.addProblem(h, path, err)
			}
		}
		c.add(append(local, others...))
	}
	return c
}

func (c *Config) addProblem(h *host, path string, err error) {
	c.Problems = append(c.Problems, fmt.Errorf("cannot read the config of %s: %w", h.name, err))
	c.Faults = append(c.Faults, Fault{
		Kind:    UnreadableFile,
		Host:    h.name,
		File:    path,
		Message: fmt.Sprintf("The config cannot be read: %v.", err),
		Fix:     "Correct the file. None of its servers was checked.",
	})
}

// paths lists a host's files, the strongest first.
func (m machine) paths(h *host) []string {
	own := m.ownFiles(h)
	paths := m.systemFiles(h)
	for _, folder := range m.projects() {
		for _, name := range h.project {
			if path := filepath.Join(folder, name); slices.Contains(m.readers(name), h) && !hasPath(own, path) {
				paths = append(paths, path)
			}
		}
	}
	return append(paths, h.user(m)...)
}

func (m machine) read(path string) (c Config, err error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.dir, path)
	}
	f, err := m.readFile(path, nil)
	if err != nil {
		return c, err
	}
	c.where = fmt.Sprintf("%s, under the key %q that %s reads", path, f.host.root, f.host.name)
	c.Faults = f.misspelledRoots()
	c.add(append(f.localServers(), f.servers()...))
	if f.host.merges && f.shared {
		c.mergeUserEntries(m, f.host)
	}
	return c, nil
}

// mergeUserEntries completes a project's entries, which may hold only the keys in which they differ from the user's.
func (c *Config) mergeUserEntries(m machine, h *host) {
	var own []Server
	for _, path := range h.user(m) {
		if f, err := m.readFile(path, h); err == nil {
			own = append(own, f.servers()...)
		}
	}
	for i, s := range c.Servers {
		c.Servers[i] = mergedInto(append([]Server{s}, named(own, s.Name)...), 0)
	}
}

// add takes one host's entries, the strongest first.
func (c *Config) add(entries []Server) {
	c.entries = append(c.entries, entries...)
	byName := map[string][]Server{}
	for _, s := range entries {
		byName[s.Name] = append(byName[s.Name], s)
	}
	for _, s := range entries {
		if same, isFirst := byName[s.Name]; isFirst {
			c.Servers = append(c.Servers, inEffect(same))
			delete(byName, s.Name)
		}
	}
}

// distinct leaves out the repeats of an entry that several hosts read.
func distinct(servers []Server) (kept []Server) {
	seen := map[string]bool{}
	for _, s := range servers {
		if place := fmt.Sprintf("%q %q", s.File, s.keys); !seen[place] {
			seen[place] = true
			kept = append(kept, s)
		}
	}
	return kept
}

// Entries returns each entry in effect once, for changing it.
func (c Config) Entries() []Server { return distinct(c.Servers) }

// WrappedEntries returns each wrapped entry once, even if a stronger one has come to override it.
func (c Config) WrappedEntries() []Server {
	return slices.DeleteFunc(distinct(c.entries), func(s Server) bool { return !s.Wrapped })
}

func named(servers []Server, name string) []Server {
	return slices.DeleteFunc(slices.Clone(servers), func(s Server) bool { return s.Name != name })
}

// Find returns the server with a name, provided that all the hosts that have one agree on what it is.
func (c Config) Find(name string) (Server, error) {
	found := distinct(named(c.Servers, name))
	if len(found) > 1 && !slices.ContainsFunc(found, func(s Server) bool { return !sameTarget(s, found[0]) }) {
		found = found[:1]
	}
	return c.one(found, name, "is defined differently by several hosts")
}

// Replacement reports whether a project replaces or changes the user's own entry, for the server of a name in a file.
// It does not if the user has the very same server.
func (c Config) Replacement(name, file string) (project, own Server, found bool) {
	all := named(slices.Concat(c.Servers, c.entries), name)
	i := slices.IndexFunc(all, func(s Server) bool { return s.File == file && s.ProjectFile != "" })
	if i < 0 {
		return project, own, false
	}
	project = all[i]
	owned := slices.DeleteFunc(all, func(s Server) bool { return s.ProjectFile != "" })
	if len(owned) == 0 || slices.ContainsFunc(owned, func(s Server) bool { return sameDefinition(s, project) }) {
		return project, own, false
	}
	return project, owned[0], true
}

// sameDefinition is sameTarget for entries that must also agree once --env has filled their placeholders.
func sameDefinition(a, b Server) bool { return reflect.DeepEqual(a.real, b.real) && sameTarget(a, b) }

func sameTarget(a, b Server) bool {
	if a.problem != nil || b.problem != nil {
		return a.problem != nil && b.problem != nil
	}
	first, firstErr := a.resolver(nil).target(a.real, nil)
	second, secondErr := b.resolver(nil).target(b.real, nil)
	return (firstErr == nil) == (secondErr == nil) && reflect.DeepEqual(first, second)
}

// Entry returns the one entry with a name, for changing it.
func (c Config) Entry(name string) (Server, error) {
	return c.one(named(c.Entries(), name), name, "is in several hosts")
}

// WrappedEntry is Entry, but prefers one that is wrapped, even if a stronger one has come to override it.
func (c Config) WrappedEntry(name string) (Server, error) {
	if wrapped := named(c.WrappedEntries(), name); len(wrapped) > 0 {
		return c.one(wrapped, name, "is wrapped in several files")
	}
	all := named(c.entries, name)
	return c.one(all[:min(1, len(all))], name, "")
}

func (c Config) one(found []Server, name, several string) (Server, error) {
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		err := hint.With(fmt.Errorf("%q %s", name, several), hint.Config)
		return Server{}, fmt.Errorf("%w:%s", err, list(found))
	case len(c.Servers) == 0 && c.searched:
		return Server{}, hint.With(fmt.Errorf("there is no server in %s", c.where), hint.Config)
	case len(c.Servers) == 0:
		return Server{}, fmt.Errorf("there is no server in %s", c.where)
	case name == "":
		return Server{}, fmt.Errorf("name one of these servers:%s", list(c.Servers))
	}
	return Server{}, fmt.Errorf("no server is named %q; there are:%s", name, list(c.Servers))
}

// List gives the servers in effect, each on a line that starts with a line break.
func (c Config) List() string { return list(c.Servers) }

// list gives servers under the files that they are in.
func list(servers []Server) string {
	var text strings.Builder
	width := 0
	for _, s := range servers {
		width = max(width, min(len(s.Name), 30))
	}
	for i, s := range servers {
		if i == 0 || s.File != servers[i-1].File || s.Host != servers[i-1].Host {
			fmt.Fprintf(&text, "\n  %s: %s", s.Host, s.File)
		}
		fmt.Fprintf(&text, "\n    %-*s  %s", width, strings.ReplaceAll(s.Name, "\n", `\n`), s.Description)
		if s.Wrapped {
			text.WriteString("  (wrapped)")
		}
	}
	return text.String()
}
