package hostconfig

import (
	"path/filepath"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var cursor = &host{
	name:      "Cursor",
	profile:   "cursor",
	project:   []string{".cursor/mcp.json"},
	user:      func(m machine) []string { return []string{filepath.Join(m.home, ".cursor/mcp.json")} },
	signature: lazy.Regexp(`\$\{(env:|workspaceFolder|userHome|pathSeparator|/)`),
	syntax:    jsonc{},
	root:      commonRoot,
	entry: entryFormat{
		envKey:     "env",
		urlKey:     "url",
		headersKey: "headers",
		localType:  "stdio",
		remoteType: "http",
		otherKeys:  []string{"args", "cwd", "envFile", "auth"},
	},
	variables: editorVariables,
}
