package hostconfig

import (
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var windsurf = &host{
	name:    "Windsurf",
	profile: "windsurf",
	user: func(m machine) []string {
		devin := filepath.Join(m.home, ".config")
		if m.os == "windows" {
			devin = m.applications()
		}
		return []string{
			filepath.Join(devin, "devin/mcp_config.json"),
			filepath.Join(m.home, ".codeium/windsurf/mcp_config.json"),
		}
	},
	pathSuffixes: []string{"mcp_config.json"},
	signature:    lazy.Regexp(`"serverUrl"|\$\{file:`),
	syntax:       jsonc{},
	root:         commonRoot,
	entry: entryFormat{
		envKey:     "env",
		urlKey:     "serverUrl",
		headersKey: "headers",
		localType:  "stdio",
		remoteType: "http",
		excludeKey: "disabledTools",
		otherKeys:  []string{"args", "url", "disabled"},
	},
	variables: variables{pattern: lazy.Regexp(`\$\{((?:env|file):[^{}]+)\}`), value: windsurfValue},
}

func windsurfValue(r *resolver, inside string) (string, bool) {
	path, isFile := strings.CutPrefix(inside, "file:")
	if value, found := r.variable(suppliedAs(inside)); found || !isFile {
		return value, found
	}
	return fileValue(r.path(path))
}
