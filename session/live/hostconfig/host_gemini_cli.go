package hostconfig

import (
	"cmp"
	"path/filepath"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var geminiCLI = &host{
	name:    "Gemini CLI",
	profile: "gemini-cli",
	system:  func(m machine) []string { return []string{geminiSystemFile(m)} },
	project: []string{".gemini/settings.json"},
	user: func(m machine) []string {
		defaults := filepath.Join(filepath.Dir(geminiSystemFile(m)), "system-defaults.json")
		return []string{
			filepath.Join(cmp.Or(m.getenv("GEMINI_CLI_HOME"), m.home), ".gemini/settings.json"),
			cmp.Or(m.getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), defaults),
		}
	},
	signature: lazy.Regexp(`"(httpUrl|trust|includeTools|excludeTools)"|": *"\$[A-Z_]+"`),
	syntax:    jsonc{},
	root:      commonRoot,
	entry: entryFormat{
		envKey:     "env",
		urlKey:     "url",
		headersKey: "headers",
		localType:  "stdio",
		remoteType: "http",
		includeKey: "includeTools",
		excludeKey: "excludeTools",
		otherKeys: []string{
			"args", "cwd", "httpUrl", "tcp", "timeout", "trust", "description", "extension", "oauth",
			"authProviderType", "targetAudience", "targetServiceAccount",
		},
	},
	variables: variables{
		pattern:    lazy.Regexp(bareShellVariable),
		value:      (*resolver).shellValue,
		windowsEnv: lazy.Regexp(bareShellVariable + `|%(\w+)%`),
		emptyInEnv: true,
	},
	launch: launchRules{passesEnvironment: true},
}

func geminiSystemFile(m machine) string {
	usual := "/etc/gemini-cli/settings.json"
	switch m.os {
	case "darwin":
		usual = "/Library/Application Support/GeminiCli/settings.json"
	case "windows":
		usual = `C:\ProgramData\gemini-cli\settings.json`
	}
	return cmp.Or(m.getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), usual)
}
