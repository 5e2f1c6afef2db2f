package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// frozenHost is a host that the first release knew.
type frozenHost struct {
	config  string // where a user of newHostUser has its config
	servers string // the key of its servers
}

// frozenHosts have their files in testdata/wrapped-1: HOST.* for a remote entry, which the first release wrapped with
// its headers on the command line, and HOST-stdio.* for a spawned one.
var frozenHosts = map[string]frozenHost{
	"claude":   {".mcp.json", "mcpServers"},
	"codex":    {".codex/config.toml", "mcp_servers"},
	"cursor":   {"me/.cursor/mcp.json", "mcpServers"},
	"desktop":  {"claude_desktop_config.json", "mcpServers"},
	"gemini":   {".gemini/settings.json", "mcpServers"},
	"vscode":   {".vscode/mcp.json", "servers"},
	"windsurf": {"me/.codeium/windsurf/mcp_config.json", "mcpServers"},
}

const (
	frozenEntries = "testdata/wrapped-1/"
	frozenAddress = "http://127.0.0.1:8080/mcp"
)

// frozenEntry is an entry named "weather" that the first release wrapped.
type frozenEntry struct {
	frozenHost
	name   string
	remote bool
}

func eachFrozenEntry(t *testing.T, test func(*user, frozenEntry)) {
	t.Parallel()
	paths, _ := filepath.Glob(frozenEntries + "*.wrapped")
	if len(paths) < len(frozenHosts) {
		t.Fatalf("found only %v", paths)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".wrapped")
		host, spawned := strings.CutSuffix(name, "-stdio")
		t.Run(name, func(t *testing.T) { test(newHostUser(t), frozenEntry{frozenHosts[host], name, !spawned}) })
	}
}

// restoreEntry writes a wrapped entry, and its receipt, if it needed one, to where the first release kept it.
func (u *user) restoreEntry(entry frozenEntry) {
	u.Helper()
	u.write(entry.config, u.frozen(frozenEntries+entry.name+".wrapped"))
	path, err := filepath.EvalSymlinks(filepath.Join(u.dir, entry.config))
	if err != nil {
		u.Fatal(err)
	}
	if receipt, err := os.ReadFile(frozenEntries + entry.name + ".receipt"); err == nil {
		sum := sha256.Sum256([]byte(rawjson.Marshal([]string{path, entry.servers, "weather"})))
		u.write(fmt.Sprintf("home/wrapped/%x.json", sum[:12]), string(receipt))
	}
}

func TestAnEntryWrappedByTheFirstReleaseUnwraps(t *testing.T) {
	eachFrozenEntry(t, func(u *user, entry frozenEntry) {
		unwrap := func() {
			u.run(0, "unwrap", "--config", entry.config, "weather")
			if u.read(entry.config) != u.frozen(frozenEntries+entry.name+".original") {
				u.Error(u.read(entry.config))
			}
		}
		u.restoreEntry(entry)
		unwrap()

		u.restoreEntry(entry)
		u.run(0, "wrap", "--config", entry.config, "weather")
		if entry.remote {
			u.sees(u.read(entry.config), `"--label=weather", "--header-var", "MCPARLEY_HEADER_1"`)
			u.misses(u.read(entry.config), `"--header"`)
		}
		unwrap()
	})
}

func TestAnEntryWrappedByTheFirstReleaseRuns(t *testing.T) {
	eachFrozenEntry(t, func(u *user, entry frozenEntry) {
		u.env = append(u.env, "WEATHER_TOKEN=t")
		config := u.frozen(frozenEntries + entry.name + ".wrapped")
		if entry.remote {
			config = strings.ReplaceAll(config, frozenAddress, guarded(u.T, "open-sesame-1"))
		} else {
			server := rawjson.Marshal(spawn()[1:])
			config = regexp.MustCompile(`["']my-server["'][^\]]*\]`).ReplaceAllLiteralString(config, string(server[1:]))
		}
		u.run(0, "check", "--config", u.write(entry.config, config))

		asHostFillsIn := strings.ReplaceAll(config, "${input:key}", "open-sesame-1")
		args := rawjson.Value(regexp.MustCompile(`\[\s*"proxy"[^\]]*\]`).FindString(asHostFillsIn)).Texts()
		if !slices.Contains(args, "--label=weather") {
			u.Fatalf("no arguments in %s", config)
		}
		u.listsToolsThrough(u.command(args...))
		u.sees(u.check(0).outline(), "table=off")
	})
}
