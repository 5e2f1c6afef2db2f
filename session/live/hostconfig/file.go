package hostconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// file is one config, as it was when read.
type file struct {
	host    *host
	machine machine
	path    string
	project string // the folder that its relative paths start from
	shared  bool   // it came with the project, so someone else may have written it
	stored  string // its bytes
	text    string
	content rawjson.Value
}

func readText(path string) (stored, text string, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", "", fmt.Errorf("%s is not a regular file", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	text, err = files.Decode(string(content))
	return string(content), text, err
}

// readFile reads the config of a host, or with nil, of the host that its path or its shape points to.
func (m machine) readFile(path string, owner *host) (*file, error) {
	stored, text, err := readText(path)
	if err != nil {
		return nil, err
	}
	f := &file{machine: m, path: path, project: m.dir, stored: stored, text: text}
	candidates := []*host{owner}
	if owner == nil {
		candidates = m.hostsAt(path)
	}
	reader := syntaxOf(path, text)
	if len(candidates) > 0 {
		reader = candidates[0].syntax
	} else {
		candidates = knownHosts
	}
	if f.content, err = reader.parse(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, files.Advise(err, text))
	}
	f.host = hostByContent(candidates, reader, f.content)
	folder, _, inProject := cutAnySuffix(path, f.host.project)
	if inProject && !hasPath(m.ownFiles(f.host), path) {
		f.project = folder
		f.shared = true
	}
	return f, nil
}

// hasPath compares paths as the system does: on Windows, in any case and with either slash.
func hasPath(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool {
		relative, _ := filepath.Rel(other, path)
		return relative == "."
	})
}

// cutAnySuffix splits a path into a folder and the first of some endings that it has.
func cutAnySuffix(path string, endings []string) (folder, ending string, found bool) {
	for _, ending := range endings {
		if folder, found := strings.CutSuffix(path, filepath.FromSlash("/"+ending)); found {
			return folder, ending, true
		}
	}
	return "", "", false
}

// hostsAt returns the hosts that a file's path points to.
func (m machine) hostsAt(path string) []*host {
	for _, h := range knownHosts {
		if hasPath(m.ownFiles(h), path) {
			return []*host{h}
		}
	}
	for _, h := range knownHosts {
		if _, ending, found := cutAnySuffix(path, h.project); found {
			return m.readers(ending)
		}
		if _, _, found := cutAnySuffix(path, h.pathSuffixes); found {
			return []*host{h}
		}
	}
	return nil
}

var tomlServers = lazy.Regexp(`(?m)^[ \t\[]*mcp_servers\b`)

func syntaxOf(path, text string) syntax {
	if filepath.Ext(path) == ".toml" || tomlServers().MatchString(text) {
		return tomlSyntax{}
	}
	return jsonc{}
}

// hostByContent goes by the syntax, then the key of the servers, then a host's own keys and variables.
func hostByContent(candidates []*host, written syntax, content rawjson.Value) *host {
	var best *host
	bestScore := -1
	for _, h := range candidates {
		score := 0
		if servers := content.Get(h.root); servers.Exists() {
			score++
			if h.signature != nil && h.signature().MatchString(string(servers)) {
				score++
			}
		}
		if h.syntax == written && score > bestScore {
			best = h
			bestScore = score
		}
	}
	return best
}

// servers returns the servers under the host's key, or at the top of a file that may do without the key.
func (f *file) servers() []Server {
	if f.host.rootOptional && f.shared && !f.content.Get(f.host.root).Exists() {
		return slices.DeleteFunc(f.serversAt(), func(s Server) bool { return !namesServer(s.entry) })
	}
	return f.serversAt(f.host.root)
}

// localRoot is the key under which a user's file holds each project's private servers.
const localRoot = "projects"

// localServers returns the servers that the file keeps for the current project alone.
func (f *file) localServers() (servers []Server) {
	if !f.host.local {
		return nil
	}
	for _, folder := range f.machine.projects() {
		for _, key := range slices.Compact([]string{filepath.ToSlash(folder), folder}) {
			servers = append(servers, f.serversAt(localRoot, key, f.host.root)...)
		}
	}
	return servers
}

func (f *file) serversAt(keys ...string) (servers []Server) {
	// Of two entries with one name the last counts.
	places := map[string]int{}
	for name, entry := range f.content.Get(keys...).Members() {
		if _, seen := places[name]; !seen {
			places[name] = len(servers)
			servers = append(servers, Server{})
		}
		servers[places[name]] = f.server(append(slices.Clip(keys), name), entry)
	}
	return servers
}
