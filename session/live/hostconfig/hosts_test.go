package hostconfig

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// testMachine has a home and a project of its own.
// In the texts that it takes and gives, @ is the folder that holds both.
type testMachine struct {
	*testing.T
	machine
	root string
	env  map[string]string
}

func newMachine(t *testing.T, system string) *testMachine {
	m := &testMachine{T: t, root: t.TempDir(), env: map[string]string{"SET": "yes"}}
	m.machine = machine{
		os:   system,
		home: m.path("home"),
		dir:  m.path("project"),
		lookup: func(name string) (string, bool) {
			value, found := m.env[name]
			return strings.Replace(value, "@", m.root, 1), found
		},
	}
	t.Setenv("MCPARLEY_HOME", m.path("state"))
	m.write("project/.git/HEAD", "")
	return m
}

func (m *testMachine) path(name string) string { return filepath.Join(m.root, name) }

func (m *testMachine) write(name, text string) {
	m.Helper()
	text = strings.ReplaceAll(text, "@/", filepath.ToSlash(m.root)+"/")
	if err := cmp.Or(
		os.MkdirAll(filepath.Dir(m.path(name)), 0o700),
		os.WriteFile(m.path(name), []byte(text), 0o600),
	); err != nil {
		m.Fatal(err)
	}
}

func (m *testMachine) short(text string) string {
	return filepath.ToSlash(strings.ReplaceAll(text, m.root, "@"))
}

// resolve returns what a name leads to, or the error.
func (m *testMachine) resolve(name string, env []string, header http.Header) string {
	server, err := m.all().Find(name)
	if err != nil {
		return m.short(testserver.Hints.Text(err))
	}
	server.Hints = testserver.Hints
	target, notes, err := server.Target(env, header)
	switch {
	case err != nil:
		return m.short(testserver.Hints.Text(err))
	case target.URL != "":
		return m.short(fmt.Sprint(target.URL, " ", target.Header, " ", notes))
	}
	return m.short(fmt.Sprint(target.Command, " ", target.Env, " ", target.Dir, " ", notes))
}

func (m *testMachine) expect(got string, wanted ...string) {
	m.Helper()
	for _, part := range wanted {
		if !strings.Contains(got, part) {
			m.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// configOf returns a config in the shape that belongs at a path, with one server named s.
func configOf(path, entry string) string {
	switch {
	case strings.HasSuffix(path, ".toml"):
		return "[mcp_servers.s]\n" + entry
	case strings.Contains(path, "/Code") || strings.Contains(path, ".vscode"):
		return `{"inputs":[{"id":"region","default":"eu"},{"id":"key"}],"servers":{"s":{` + entry + `}}}`
	}
	if strings.Contains(path, "opencode") {
		return `{"mcp":{"s":{` + entry + `}}}`
	}
	return `{"mcpServers":{"s":{` + entry + `}}}`
}

func TestEveryHostsFileIsFoundAndRecognised(t *testing.T) {
	for _, c := range []struct{ system, setting, path, host string }{
		{"darwin", "", "home/Library/Application Support/Claude/claude_desktop_config.json", "Claude Desktop"},
		{"linux", "", "home/.config/Claude/claude_desktop_config.json", "Claude Desktop"},
		{"windows", "APPDATA=@/r", "r/Claude/claude_desktop_config.json", "Claude Desktop"},
		{"windows", "LOCALAPPDATA=@/[l]", "[l]/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json",
			"Claude Desktop"},
		{"linux", "", "home/.claude.json", "Claude Code"},
		{"linux", "CLAUDE_CONFIG_DIR=@/c", "c/.claude.json", "Claude Code"},
		{"linux", "", "project/.mcp.json", "Claude Code"},
		{"darwin", "", "home/.cursor/mcp.json", "Cursor"},
		{"windows", "", "project/.cursor/mcp.json", "Cursor"},
		{"linux", "XDG_CONFIG_HOME=@/x", "x/Code/User/mcp.json", "VS Code"},
		{"darwin", "", "home/Library/Application Support/Code/User/profiles/1a/mcp.json", "VS Code"},
		{"windows", "", "home/AppData/Roaming/Code/User/mcp.json", "VS Code"},
		{"linux", "", "project/.vscode/mcp.json", "VS Code"},
		{"linux", "", "home/.codeium/windsurf/mcp_config.json", "Windsurf"},
		{"darwin", "", "home/.config/devin/mcp_config.json", "Windsurf"},
		{"windows", "APPDATA=@/r", "r/devin/mcp_config.json", "Windsurf"},
		{"linux", "", "home/.gemini/settings.json", "Gemini CLI"},
		{"linux", "", "project/.gemini/settings.json", "Gemini CLI"},
		{"linux", "", "home/.codex/config.toml", "Codex"},
		{"linux", "CODEX_HOME=@/c", "c/config.toml", "Codex"},
		{"linux", "", "project/.codex/config.toml", "Codex"},
		{"linux", "GEMINI_CLI_HOME=@/g", "g/.gemini/settings.json", "Gemini CLI"},
		{"linux", "GEMINI_CLI_SYSTEM_SETTINGS_PATH=@/etc/g.json", "etc/g.json", "Gemini CLI"},
		{"linux", "GEMINI_CLI_SYSTEM_SETTINGS_PATH=@/etc/g.json", "etc/system-defaults.json", "Gemini CLI"},
		{"linux", "", "home/.config/Code - Insiders/User/mcp.json", "VS Code Insiders"},
		{"linux", "", "home/.copilot/mcp-config.json", "Copilot CLI"},
		{"linux", "COPILOT_HOME=@/c", "c/mcp-config.json", "Copilot CLI"},
		{"linux", "", "project/.github/mcp.json", "Copilot CLI"},
		{"darwin", "", "home/.config/opencode/opencode.jsonc", "opencode"},
		{"linux", "OPENCODE_CONFIG=@/opencode-mine.json", "opencode-mine.json", "opencode"},
		{"linux", "", "project/opencode.json", "opencode"},
		{"linux", "", "project/.opencode/opencode.json", "opencode"},
	} {
		m := newMachine(t, c.system)
		m.dir = m.path("project/src/deep")
		name, value, _ := strings.Cut(c.setting, "=")
		m.env[name] = value
		entry := map[string]string{"Codex": `command="x"`, "opencode": `"command":["x"]`}[c.host]
		m.write(c.path, configOf(c.path, cmp.Or(entry, `"command":"x"`)))
		named, err := m.read(m.path(c.path))
		for _, config := range []Config{m.all(), named} {
			if s := config.Servers; err != nil || len(s) != 1 || s[0].Host != c.host || s[0].Description != "x" ||
				filepath.Clean(s[0].File) != m.path(c.path) {
				t.Errorf("%s on %s: %v, %v", c.path, c.system, config, err)
			}
		}
	}
}

func TestAFileElsewhereIsToldByItsShape(t *testing.T) {
	m := newMachine(t, "linux")
	for text, host := range map[string]string{
		`{"servers":{"s":{"command":"${env:X}"}}}`:    "VS Code",
		`{"mcpServers":{"s":{"command":"${env:X}"}}}`: "Cursor",
		`{"mcpServers":{"s":{"command":"${X}"}}}`:     "Claude Code",
		`{"mcpServers":{"s":{"serverUrl":"x"}}}`:      "Windsurf",
		`{"mcpServers":{"s":{"httpUrl":"x"}}}`:        "Gemini CLI",
		`{"mcpServers":{"s":{"type":"local"}}}`:       "Copilot CLI",
		`{"mcp":{"s":{"command":["x"]}}}`:             "opencode",
		"model = 'a'\n[mcp_servers.s]\ncommand = 'x'": "Codex",
	} {
		m.write("project/copy", text)
		if c, err := m.read("copy"); err != nil || c.Servers[0].Host != host {
			t.Errorf("%s: %v, %v", text, c.Servers, err)
		}
	}
}

func TestEntriesResolveAsTheirHostWould(t *testing.T) {
	const (
		desktop, claude = "home/.config/Claude/claude_desktop_config.json", "project/.mcp.json"
		cursor, code    = "project/.cursor/mcp.json", "project/.vscode/mcp.json"
		windsurf        = "home/.codeium/windsurf/mcp_config.json"
		gemini, codex   = "home/.gemini/settings.json", "home/.codex/config.toml"
		copilot, open   = "home/.copilot/mcp-config.json", "home/.config/opencode/opencode.json"
		codexRemote     = "url='https://h'\nbearer_token_env_var='T'\nhttp_headers={A='1'}\nenv_http_headers={B='SET',C='NO'}"
	)
	for _, c := range []struct{ path, entry, env, header, want string }{
		{desktop, `"command":"x","args":["${SET}",8080],"env":{"A":true,"B":null}`, "", "",
			"[x ${SET} 8080] [A=true] @/project []"},
		{claude, `"command":"x","args":["${SET}","$SET","${NO:-d}","${SET:-d}"]`, "", "",
			"[x yes $SET d yes] [CLAUDE_PROJECT_DIR=@/project]"},
		{claude, `"command":"${NO}","env":{"A":"${NOR}"}`, "", "", "${NO} in the command; " +
			testserver.Mark(hint.Env, "NO") +
			"\n  ${NOR} in env A; " + testserver.Mark(hint.Env, "NOR")},
		{claude, `"command":"${NO}","env":{"A":"${NOR}"}`, "NO=${SET} A=2", "",
			"[${SET}] [CLAUDE_PROJECT_DIR=@/project A=2 NO=${SET}]"},
		{claude, `"type":"http","url":"https://h/${NO}"`, "NO=p", "", "https://h/p map[] []"},
		{claude, `"type":"http","url":"https://h"`, "NO=p", "", "variable NO fills no placeholder"},
		{claude, `"type":"http","url":"https://h","oauth":{}`, "", "", `"oauth" is not read`},
		{claude, `"command":"x"`, "", "A", testserver.Mark(hint.EnvNotHeader, "")},
		{cursor, `"command":"${userHome}${/}x","args":["${env:SET}","${workspaceFolderBasename}"]`, "", "",
			"[@/home/x yes project]"},
		{code, `"command":"x","cwd":"${workspaceFolder}/a","envFile":".env","env":{"B":"${input:region}"}`, "", "",
			"[x] [A=p$WORD B=eu C=a b] @/project/a"},
		{code, `"command":"x","envFile":"none"`, "", "", "envFile: open @/project/none"},
		{code, `"command":"x","args":["${input:key}"]`, "key=k", "", "[x k]"},
		{code, `"url":"https://h","headers":{"a":"${input:key}"}`, "", "", "${input:key} in header a; " +
			testserver.Mark(hint.Env, "key") +
			"; " + testserver.Mark(hint.Header, "a")},
		{code, `"url":"https://h","headers":{"a":"${input:key}","b":"2"}`, "", "A", "https://h map[A:[given] B:[2]]"},
		{code, `"url":"https://h","headers":{"a":"1\n2"}`, "", "", `header "a" has a character`},
		{code, `"url":"unix:///s.sock"`, "", "", "only URLs that start http"},
		{windsurf, `"serverUrl":"https://h/${env:SET}","headers":{"A":"${file:~/key}"}`, "", "", "https://h/yes map[A:[k]]"},
		{gemini, `"url":"https://old","httpUrl":"https://h/$SET"`, "", "", "https://h/yes"},
		{gemini, `"command":"x","cwd":"a","env":{"A":"$NO","B":"%SET%"}`, "", "",
			"[x] [A= B=%SET%] @/project/a [$NO in env A is not set"},
		{codex, "command='x'\nargs=['${SET}']\nlimit=inf\n[mcp_servers.s.env]\nA='1'", "", "", "[x ${SET}] [A=1]"},
		{codex, "command='x'\nenv_vars=['SET','UNSET']", "", "", "[x] [SET="},
		{codex, codexRemote, "T=t", "",
			"https://h map[A:[1] Authorization:[Bearer t] B:[yes]] [${NO} in header C is not set"},
		{codex, codexRemote, "", "", "${T} in header Authorization; " + testserver.Mark(hint.Env, "T")},
		{claude, `"command":"C:\\bin\\MCParley.exe","args":["proxy","-o","f","--env=A=1","--","x","--"]`, "", "",
			"[x --] [CLAUDE_PROJECT_DIR=@/project A=1]"},
		{claude, `"command":"mcparley","args":["proxy","--header","A: ${SET}","https://h"]`, "", "",
			"https://h map[A:[yes]]"},
		{claude, `"command":"mcparley","args":["proxy","--server","s"]`, "", "", "on no command or URL"},
		{claude, `"command":"kubectl","args":["proxy","--","x"]`, "", "", "[kubectl proxy -- x]"},
		{claude, `"command":"x","args":"a b"`, "", "", `"s" in @/project/.mcp.json: args must be a list`},
		{claude, `"command":"x","args":[["a"]]`, "", "", "args[0] must be a string"},
		{copilot, `"type":"local","command":"x","env":{"A":"$SET ${NO:-d}"}`, "", "", "[x] [A=yes d]"},
		{open, `"command":["x","{env:SET}","${SET}"],"environment":{"A":"{file:../../key}","B":"{env:NO}"}`, "", "",
			"[x yes ${SET}] [A=k B=] @/project [{env:NO} in env B is not set"},
		{open, `"type":"remote","url":"https://h","oauth":false,"headers":{"A":"{env:SET}"}`, "", "",
			"https://h map[A:[yes]] []"},
		{open, `"type":"local","command":"x y"`, "", "", "command must be a list"},
		{code, `"command":"~/x","args":["~","a~/b"],"envFile":".env","env":{"A":null,"B":null,"SET":null}`, "", "",
			"[@/home/x @/home a~/b] [SET C=a b] @/project"},
		{cursor, `"command":"~/x","env":{"SET":null}`, "", "", "[~/x] []"},
		{code, `"command":"x","sandboxEnabled":true`, "", "", "in a sandbox, and mcparley does not"},
		{claude, `"args":[]`, "", "", "neither a command nor a URL"},
	} {
		m := newMachine(t, "linux")
		m.write("project/.env", "\uFEFF# note\r\nA=p$WORD\r\nB=1\r\nexport C=\"a b\"\r\n")
		m.write("home/key", "k\n")
		m.write(c.path, configOf(c.path, c.entry))
		header := http.Header{}
		if c.header != "" {
			header.Set(c.header, "given")
		}
		m.expect(m.resolve("s", strings.Fields(c.env), header), c.want)
	}
	m := newMachine(t, "windows")
	m.write(gemini, configOf(gemini, `"command":"%SET%","env":{"A":"%SET%"}`))
	m.expect(m.resolve("s", nil, nil), "[%SET%] [A=yes]")
}

func TestTheStrongestScopeWins(t *testing.T) {
	m := newMachine(t, "linux")
	m.write(
		"home/.claude.json",
		`{"mcpServers":{"a":{"command":"user"},"b":{"command":"user"},"c":{"command":"old"},"c":{"command":"user"}},
		"projects":{"@/project":{"mcpServers":{"a":{"command":"local"}}},
		"@/other":{"mcpServers":{"c":{"command":"other"}}}}}`,
	)
	m.write("project/.mcp.json", `{"mcpServers":{"a":{"command":"shared"},"b":{"command":"shared"}}}`)
	m.write(".mcp.json", `{"mcpServers":{"c":{"command":"above the repository"}}}`)
	for name, want := range map[string]string{"a": "[local]", "b": "[shared]", "c": "[user]"} {
		m.expect(m.resolve(name, nil, nil), want)
	}
}

func TestHostsThatDisagreeAreListed(t *testing.T) {
	m := newMachine(t, "linux")
	m.expect(m.resolve("s", nil, nil), "there is no server in any host's config")
	m.write("project/.mcp.json", configOf("", `"command":"x","args":["${SET}"]`))
	m.write("home/.codex/config.toml", configOf(".toml", "command='mcparley'\nargs=['proxy','--','x','yes']"))
	m.expect(m.resolve("s", nil, nil), "[x yes]")
	if _, err := m.all().Entry("s"); err == nil {
		t.Error("it chose a file to change")
	}
	m.write("home/.cursor/mcp.json", configOf("", `"command":"x","args":["--token","hunter2"]`))
	m.expect(
		m.resolve("s", nil, nil),
		"defined differently",
		testserver.Mark(hint.Config, ""),
		"Cursor: @/home/.cursor/mcp.json\n    s  x --token [redacted]",
		"x yes  (wrapped)",
	)
	m.expect(m.resolve("t", nil, nil), `no server is named "t"`, "Claude Code: @/project/.mcp.json")
}

func TestABrokenFileIsPlacedAndHidesNoOther(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("project/.mcp.json", "\uFEFF{\"mcpServers\": /* a */ {\"s\": {\"command\": \"x\",},},} // end")
	m.write("project/.cursor/mcp.json", "{\n  \"key\": \"C:\\hunter2\"}")
	m.write("project/.vscode/mcp.json", strings.Repeat("[", 1e6))
	m.write("home/.codex/config.toml", "a = 1\n\nb = hunter2")
	m.write("home/.gemini/settings.json", "")
	m.expect(m.resolve("s", nil, nil), "[x]")
	problems := m.short(fmt.Sprint(m.all().Problems))
	m.expect(
		problems,
		"Cursor: @/project/.cursor/mcp.json: line 2, column 10",
		"config.toml: line 3, column 5",
		"levels deep",
	)
	if len(m.all().Problems) != 3 || strings.Contains(problems, "hunter2") {
		t.Error(problems)
	}
}
