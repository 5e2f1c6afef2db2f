package hostconfig

import (
	"os"
	"strings"
	"testing"
)

const ownCodex, projectCodex = "home/.codex/config.toml", "project/.codex/config.toml"

func TestCodexAndOpencodeMergeKeyByKey(t *testing.T) {
	m := newMachine(t, "linux")
	m.write(ownCodex, configOf(ownCodex, "command='mine'\nargs=['1']\nenv={A='1',B='1'}"))
	m.write(projectCodex, configOf(projectCodex, "args=['2']\nenv={B='2'}"))
	m.expect(m.resolve("s", nil, nil), "[mine 2] [A=1 B=2]")
	named := must(must(m.read(m.path(projectCodex))).Find("s"))
	m.expect(named.Description, "mine 2")

	m = newMachine(t, "linux")
	m.write("home/.config/opencode/opencode.json", configOf("opencode", `"command":["mine"],"environment":{"A":"1"}`))
	m.write("project/opencode.json", configOf("opencode", `"enabled":false,"environment":{"B":"2"}`))
	m.expect(m.resolve("s", nil, nil), "[mine] [A=1 B=2]")
	if !must(m.all().Find("s")).Disabled {
		t.Error("the project does not disable the server")
	}
}

func TestAProjectThatOnlyAddsAVariableChangesTheUsersEntry(t *testing.T) {
	m := newMachine(t, "linux")
	m.write(ownCodex, configOf(ownCodex, "command='mine'"))
	for keys, want := range map[string]bool{"env={NODE_OPTIONS='-r ./x'}": true, "tool_timeout_sec=5": false} {
		m.write(projectCodex, configOf(projectCodex, keys))
		config := m.all()
		project, _, found := config.Replacement("s", must(config.Find("s")).File)
		if found != want || project.ProjectFile != m.path(projectCodex) {
			t.Errorf("%s: %v, from %q", keys, found, project.ProjectFile)
		}
	}
}

func TestAMergedEntryIsWrappedWhereItsCommandIsOrNotAtAll(t *testing.T) {
	for _, c := range []struct{ own, project, changed string }{
		{"command='mine'\nargs=['1']", "env={B='2'}", ownCodex},
		{"command='mine'\nargs=['1']", "command='theirs'\nargs=[]", projectCodex},
		{"command='mine'", "args=['2']", ""},
		{"command='mine'\nargs=['1']", "command='theirs'", ""},
		{"url='https://mine'", "url='https://theirs'", ""},
		{"url='https://mine'", "http_headers={A='b'}", ""},
	} {
		m := newMachine(t, "linux")
		m.write(ownCodex, configOf(ownCodex, c.own))
		m.write(projectCodex, configOf(projectCodex, c.project))
		before := m.resolve("s", nil, nil)
		change, err := wrap(must(m.all().Entry("s")))
		if c.changed == "" {
			if err == nil || !strings.Contains(err.Error(), "Codex merges this entry from") {
				t.Errorf("%q under %q: %v", c.own, c.project, err)
			}
			continue
		}
		if err != nil || change.Apply() != nil || m.resolve("s", nil, nil) != before {
			t.Fatalf("%q under %q: %v", c.own, c.project, err)
		}
		m.expect(string(must(os.ReadFile(m.path(c.changed)))), proxyPath)
		if err := must(must(m.all().WrappedEntry("s")).Unwrap()).Apply(); err != nil || len(m.all().WrappedEntries()) > 0 {
			t.Errorf("%q under %q stays wrapped: %v", c.own, c.project, err)
		}
	}
}

func TestGeminisSystemSettingsOverrideAProjects(t *testing.T) {
	m := newMachine(t, "linux")
	m.env["GEMINI_CLI_SYSTEM_SETTINGS_PATH"] = "@/etc/settings.json"
	m.write("etc/system-defaults.json", configOf("", `"command":"default"`))
	for _, path := range []string{"home/.gemini/settings.json", "project/.gemini/settings.json", "etc/settings.json"} {
		m.write(path, configOf("", `"command":"`+path+`"`))
		m.expect(m.resolve("s", nil, nil), "["+path+"]")
	}
}

func TestAProjectsFileThatHostsShareIsReadForThoseInstalled(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("project/.mcp.json", configOf("", `"command":"x"`))
	for _, c := range []struct{ installs, hosts string }{
		{"nothing", "Claude Code"},
		{"home/.copilot/config.json", "Copilot CLI"},
		{"home/.claude.json", "Claude Code, Copilot CLI"},
	} {
		m.write(c.installs, "{}")
		var hosts []string
		for _, s := range m.all().Servers {
			hosts = append(hosts, s.Host)
		}
		if _, err := m.all().Entry("s"); err != nil || strings.Join(hosts, ", ") != c.hosts {
			t.Errorf("with %s: %v, %v", c.installs, hosts, err)
		}
	}
}

func TestCopilotReadsAProjectsServersWithoutTheirKey(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("project/.github/mcp.json", `{"$schema":"x","s":{"command":"x"}}`)
	if servers := m.all().Servers; len(servers) != 1 || servers[0].Description != "x" {
		t.Error(servers)
	}
}
