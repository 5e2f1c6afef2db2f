package hostconfig

import (
	"cmp"
	"path/filepath"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var claudeCode = &host{
	name:         "Claude Code",
	profile:      "claude-code",
	project:      []string{".mcp.json"},
	user:         func(m machine) []string { return []string{claudeCodeFile(m)} },
	local:        true,
	marker:       claudeCodeFile,
	pathSuffixes: []string{".claude.json"},
	syntax:       jsonc{},
	root:         commonRoot,
	entry: entryFormat{
		envKey:     "env",
		urlKey:     "url",
		headersKey: "headers",
		localType:  "stdio",
		remoteType: "http",
		typed:      true,
		otherKeys:  []string{"args", "oauth", "headersHelper", "timeout"},
	},
	variables: variables{pattern: lazy.Regexp(shellVariable), value: (*resolver).shellValue},
	// The variable is the server's alone: it fills no placeholder in the entry.
	launch: launchRules{passesEnvironment: true, projectDirVariable: "CLAUDE_PROJECT_DIR"},
}

func claudeCodeFile(m machine) string {
	return filepath.Join(cmp.Or(m.getenv("CLAUDE_CONFIG_DIR"), m.home), ".claude.json")
}
