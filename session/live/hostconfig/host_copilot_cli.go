package hostconfig

import (
	"cmp"
	"path/filepath"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var copilotCLI = &host{
	name:         "Copilot CLI",
	profile:      "copilot-cli",
	project:      []string{".mcp.json", ".github/mcp.json"},
	user:         func(m machine) []string { return []string{filepath.Join(copilotFolder(m), "mcp-config.json")} },
	marker:       copilotFolder,
	pathSuffixes: []string{"mcp-config.json"},
	signature:    lazy.Regexp(`"type"\s*:\s*"local"|"tools"\s*:\s*\[`),
	syntax:       jsonc{},
	root:         commonRoot,
	rootOptional: true,
	entry: entryFormat{
		envKey:     "env",
		urlKey:     "url",
		headersKey: "headers",
		localType:  "local",
		remoteType: "http",
		typed:      true,
		includeKey: "tools",
		otherKeys:  []string{"args", "cwd", "timeout", "oauthClientId", "oauthPublicClient"},
	},
	variables: variables{pattern: lazy.Regexp(bareShellVariable), value: (*resolver).shellValue},
	launch:    launchRules{passesEnvironment: true},
}

func copilotFolder(m machine) string {
	return cmp.Or(m.getenv("COPILOT_HOME"), filepath.Join(m.home, ".copilot"))
}
