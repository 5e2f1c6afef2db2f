package hostconfig

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var opencode = &host{
	name:    "opencode",
	profile: "opencode",
	system: func(m machine) []string {
		paths := opencodeFiles(filepath.Join(m.home, ".opencode"))
		if folder := m.getenv("OPENCODE_CONFIG_DIR"); folder != "" {
			return append(opencodeFiles(folder), paths...)
		}
		return paths
	},
	project: []string{".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc", "opencode.json"},
	user: func(m machine) []string {
		// It follows the XDG layout on every system.
		folder := filepath.Join(cmp.Or(m.getenv("XDG_CONFIG_HOME"), filepath.Join(m.home, ".config")), "opencode")
		paths := append(opencodeFiles(folder), filepath.Join(folder, "config.json"))
		if path := m.getenv("OPENCODE_CONFIG"); path != "" {
			return append([]string{path}, paths...)
		}
		return paths
	},
	merges: true,
	syntax: jsonc{},
	root:   "mcp",
	entry: entryFormat{
		commandList: true,
		envKey:      "environment",
		urlKey:      "url",
		headersKey:  "headers",
		localType:   "local",
		remoteType:  "remote",
		typed:       true,
		otherKeys:   []string{"cwd", "enabled", "timeout", "oauth"},
	},
	variables: variables{
		pattern:    lazy.Regexp(`\{((?:env|file):[^}]+)\}`),
		value:      opencodeValue,
		emptyInEnv: true,
	},
	launch: launchRules{passesEnvironment: true},
}

func opencodeFiles(folder string) []string {
	return []string{filepath.Join(folder, "opencode.jsonc"), filepath.Join(folder, "opencode.json")}
}

// opencodeValue finds a file from the config's own folder.
func opencodeValue(r *resolver, inside string) (string, bool) {
	path, isFile := strings.CutPrefix(inside, "file:")
	if value, found := r.variable(suppliedAs(inside)); found || !isFile {
		return value, found
	}
	return fileValue(r.file.machine.absolute(path, filepath.Dir(r.file.path)))
}
