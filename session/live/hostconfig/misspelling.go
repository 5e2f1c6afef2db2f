package hostconfig

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/internal/lib/spelling"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// synonyms are the words that hosts, or people, use for one setting.
var synonyms = [][]string{
	{"command", "cmd"},
	{"args", "arguments"},
	{"env", "environment"},
	{"url", "serverUrl", "httpUrl", "uri"},
	{"headers", "http_headers"},
	{"cwd", "workingDirectory"},
}

// keys returns all the keys that a host reads in an entry.
func (f entryFormat) keys() []string {
	named := []string{"type", "command", f.envKey, f.urlKey, f.headersKey, f.includeKey, f.excludeKey}
	all := slices.Concat(named, f.otherKeys, f.remoteOnlyKeys)
	return slices.DeleteFunc(all, func(key string) bool { return key == "" })
}

// misspelledKeys leaves alone a key that is like none of the host's, since hosts gain keys and people write comments.
func (finder faultFinder) misspelledKeys() (faults []Fault) {
	s := finder.server
	known := s.file.host.entry.keys()
	for _, layer := range s.layers() {
		for key := range layer.entry.Members() {
			if slices.Contains(known, key) {
				continue
			}
			if i := slices.IndexFunc(known, func(meant string) bool { return finder.mayMean(key, meant) }); i >= 0 {
				faults = append(faults, layer.file.misspelled(key, known[i]))
			}
		}
	}
	return faults
}

func (finder faultFinder) mayMean(key, meant string) bool {
	s := finder.server
	secondServer := meant == "command" && namesServer(s.settings) ||
		slices.Contains(urlKeys, meant) && s.settings.Get("command").Exists()
	if secondServer || s.settings.Get(meant).Exists() {
		return false
	}
	return spelling.IsTypo(key, meant) || slices.ContainsFunc(synonyms, func(group []string) bool {
		return slices.Contains(group, key) && slices.Contains(group, meant)
	})
}

func (f *file) misspelled(key, meant string) Fault {
	return f.fault(MisspelledKey, fmt.Sprintf("%s does not read the key %q.", f.host.name, key),
		fmt.Sprintf("Rename it to %q.", meant))
}

// misspelledRoots finds servers under a typo of the host's key, or under another host's key.
func (f *file) misspelledRoots() (faults []Fault) {
	for key, value := range f.content.Members() {
		isOtherRoot := slices.ContainsFunc(knownHosts, func(h *host) bool { return h.root == key })
		if key != f.host.root && (isOtherRoot || spelling.IsTypo(key, f.host.root)) && holdsServers(value) {
			faults = append(faults, f.misspelled(key, f.host.root))
		}
	}
	return faults
}

func holdsServers(table rawjson.Value) bool {
	for _, entry := range table.Members() {
		if namesServer(entry) {
			return true
		}
	}
	return false
}
