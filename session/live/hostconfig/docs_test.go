package hostconfig

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/reference/host-configs.md")

// configsPage has a %s for the rows of each table.
//
//go:embed testdata/host-configs.md.tmpl
var configsPage string

func TestThePageListsEveryHostsFiles(t *testing.T) {
	var usual, elsewhere strings.Builder
	for _, h := range knownHosts {
		linux, variables := filesOn("linux", h)
		fmt.Fprintf(&usual, "| %s | %s | %s | %s |\n", h.name, codeList(h.project), codeList(linux), codeList(variables))
		onLinux := func(path string) bool { return slices.Contains(linux, path) }
		mac, _ := filesOn("darwin", h)
		windows, _ := filesOn("windows", h)
		mac = slices.DeleteFunc(mac, onLinux)
		windows = slices.DeleteFunc(windows, onLinux)
		if len(mac)+len(windows) > 0 {
			fmt.Fprintf(&elsewhere, "| %s | %s | %s |\n", h.name, codeList(mac), codeList(windows))
		}
	}
	want := fmt.Sprintf(configsPage, &usual, &elsewhere)

	const path = "../../../docs/reference/host-configs.md"
	if *update {
		_ = os.WriteFile(path, []byte(want), 0o644)
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("%s is stale; run go test ./session/live/hostconfig -update (%v)", path, err)
	}
}

// filesOn returns a host's own files on a system, and the variables that were looked up to find them.
func filesOn(system string, h *host) (files, variables []string) {
	slashes := strings.NewReplacer(`\`, "/")
	unset := machine{os: system, lookup: func(string) (string, bool) { return "", false }}
	values := map[string]string{
		"APPDATA": "%APPDATA%",
		// Only Windows can split a path at a backslash, and the page must be the same everywhere.
		"GEMINI_CLI_SYSTEM_SETTINGS_PATH": slashes.Replace(geminiSystemFile(unset)),
	}
	m := machine{os: system, home: "~", lookup: func(name string) (string, bool) {
		if !slices.Contains(variables, name) && !strings.HasSuffix(name, "APPDATA") {
			variables = append(variables, name)
		}
		return values[name], values[name] != ""
	}}
	for _, path := range m.ownFiles(h) {
		files = append(files, slashes.Replace(path))
	}
	return files, variables
}

func codeList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "`" + strings.Join(items, "`, `") + "`"
}
