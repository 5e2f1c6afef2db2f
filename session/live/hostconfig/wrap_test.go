package hostconfig

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcparley/mcparley/internal/lib/home"
)

const proxyPath = "/opt/my tools/mcparley"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wrap(s Server) (*Change, error) { return s.Wrap(proxyPath) }

func (m *testMachine) entry(name string) Server { return must(must(m.read(m.path(name))).Entry("s")) }

// after writes a config, changes its entry s, and returns what the file then holds.
func (m *testMachine) after(name, text string, plan func(Server) (*Change, error)) string {
	m.Helper()
	m.write(name, text)
	change, err := plan(m.entry(name))
	if err == nil {
		err = change.Apply()
	}
	if err != nil {
		m.Fatalf("%v\n%s", err, text)
	}
	return string(must(os.ReadFile(m.path(name))))
}

func (m *testMachine) receipts() []os.DirEntry {
	entries, _ := os.ReadDir(m.path("state/wrapped"))
	return entries
}

func TestUnwrapUndoesWrapInAnyLayout(t *testing.T) {
	m := newMachine(t, "linux")
	for seed := range uint64(160) {
		l := layouts{rand.New(rand.NewPCG(seed, 0))}
		name := ".gemini/settings.json"
		original := l.json(seed&1 == 1)
		if seed&2 == 2 {
			name = "config.toml"
			original = l.toml(seed&1 == 1)
		}
		check := func(holds bool, claim, got string) {
			if !holds {
				t.Fatalf("seed %d: %s\n%s\n--- became ---\n%s", seed, claim, original, got)
			}
		}
		m.write(name, original)
		before := m.entry(name)
		wrapped := m.after(name, original, wrap)
		entry := m.entry(name)
		check(
			entry.Wrapped && entry.entry.Get("command").Text() == proxyPath && reflect.DeepEqual(entry.real, before.real),
			"wraps the same server",
			wrapped,
		)
		for _, neighbour := range []string{"r", "t"} {
			root := entry.keys[0]
			check(
				entry.file.content.Get(root, neighbour) == before.file.content.Get(root, neighbour),
				"leaves the neighbours",
				wrapped,
			)
		}
		check(
			!strings.Contains(original, "\r") || !strings.Contains(strings.ReplaceAll(wrapped, "\r\n", ""), "\n"),
			"keeps CRLF",
			wrapped,
		)
		check(m.after(name, wrapped, wrap) == wrapped, "wraps only once", wrapped)

		edit := strings.NewReplacer(`"neighbour"`, `"edited since"`)
		got := m.after(name, edit.Replace(wrapped), Server.Unwrap)
		if between := strings.Contains(original, "[mcp_servers.s.http_headers]"); !between {
			check(got == edit.Replace(original), "keeps an edit, and all else byte for byte", got)
		}
		check(strings.Contains(got, "edited since") && len(m.receipts()) == 0, "keeps the edit and no receipt", got)

		got = m.after(name, m.after(name, original, wrap), Server.Unwrap)
		check(got == original && m.after(name, got, Server.Unwrap) == original, "comes back byte for byte", got)

		got = m.after(name, wrapped, Server.Unwrap)
		check(!m.entry(name).Wrapped && reflect.DeepEqual(m.entry(name).real, before.real), "unwraps without a receipt", got)
	}
}

func TestWrapFollowsTheLayoutAndKeepsNoState(t *testing.T) {
	m := newMachine(t, "linux")
	for entry, want := range map[string]string{
		`"command": "x", "args": ["a"]`: `"command": "/opt/my tools/mcparley", "args": ["proxy", ` +
			`"--", "x", "a"]`,
		"\n  \"command\": \"x\"\n": "\n  \"command\": \"/opt/my tools/mcparley\",\n  " +
			"\"args\": [\"proxy\", \"--\", \"x\"]\n",
		"\"args\": [\n\t\"a\" // why\n],\"command\":\"x\"": "\"args\": [\n\t\"proxy\",\n\t\"--\",\n\t\"x\",\n\t\"a\" " +
			"// why\n],\"command\":\"/opt/my tools/mcparley\"",
		`"type": "http", "url": "https://h", "headers": {"A": "b"}`: `"type": "stdio", "command": "/opt/my ` +
			`tools/mcparley", ` +
			`"args": ["proxy", "--header-var", "MCPARLEY_HEADER_1", "https://h"], "env": {"MCPARLEY_HEADER_1": "A: b"}`,
	} {
		if got := m.after(".mcp.json", configOf("", entry), wrap); got != configOf("", want) || len(m.receipts()) > 0 {
			t.Errorf("%s, with %d receipts", got, len(m.receipts()))
		}
	}
}

func TestUnwrapKeepsWhatWasChangedInTheEntry(t *testing.T) {
	m := newMachine(t, "linux")
	const name = ".gemini/settings.json"
	wrapped := m.after(name, configOf("", `"type":"sse","httpUrl":"https://h/old","headers":{"A":"b"}`), wrap)
	var content any
	if err := json.Unmarshal([]byte(strings.Replace(wrapped, `/old"]`, `/new"],"trust":true`, 1)), &content); err != nil {
		t.Fatal(err)
	}
	m.after(name, string(must(json.MarshalIndent(content, "", "  "))), Server.Unwrap) // As a host rewrites its file.
	if got := m.entry(
		name,
	).entry; !got.Equal(
		`{"type":"sse","httpUrl":"https://h/new","headers":{"A":"b"},"trust":true}`,
	) {
		t.Error(got)
	}
}

func TestWrapMendsThePathOfAProgramThatMoved(t *testing.T) {
	m := newMachine(t, "linux")
	original := configOf("", `"command":"x", "args":[ ]`)
	moved := m.after("c", m.after("c", original, wrap), func(s Server) (*Change, error) { return s.Wrap("/new/mcparley") })
	m.expect(moved, `"command":"/new/mcparley", "args":["proxy", "--", "x" ]`)
	if got := m.after("c", moved, Server.Unwrap); got != original {
		t.Error(got)
	}
}

func TestChangesThatWouldLoseSomethingAreRefused(t *testing.T) {
	m := newMachine(t, "linux")
	const name = "claude_desktop_config.json"
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(configOf("", `"command":"x"`)))
	for text, want := range map[string]string{
		utf16: "save it as UTF-8",
		configOf("", `"url":"https://h",`+
			`"headersHelper":"x"`): `does not support the entry's "headersHelper"`,
		configOf("", `"url":"pipe:///p"`):                                            "only URLs",
		configOf("", `"command":"mcparley","args":["proxy","--env","A=1","--","x"]`): "edit it by hand",
		configOf("", `"command":"mcparley","args":["proxy","https://h"]`):            "Claude Desktop cannot reach a URL",
	} {
		m.write(name, text)
		plan := map[bool]func(Server) (*Change, error){false: wrap, true: Server.Unwrap}[m.entry(name).Wrapped]
		if _, err := plan(m.entry(name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAFileThatChangesMeanwhileIsNotOverwritten(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("project/c", configOf("", `"command":"x","args":[]`))
	change := must(wrap(m.entry("project/c")))
	m.write("project/c", "{}")
	err := change.Apply()
	if left := must(
		os.ReadDir(m.dir),
	); err == nil || string(must(os.ReadFile(m.path("project/c")))) != "{}" || len(left) != 2 ||
		len(m.receipts()) > 0 {
		t.Errorf("%v, leaving %v", err, left)
	}
}

func TestOpencodesCommandIsOneList(t *testing.T) {
	m := newMachine(t, "linux")
	const name = "project/opencode.json"
	for entry, want := range map[string]string{
		`"type": "local", "command": ["x", "a"]`: `"type": "local", ` +
			`"command": ["/opt/my tools/mcparley", "proxy", "--", "x", "a"]`,
		`"type": "remote", "url": "{env:U}", "oauth": false`: `"type": "local", ` +
			`"command": ["/opt/my tools/mcparley", "proxy", "--url-var", "MCPARLEY_URL"], ` +
			`"environment": {"MCPARLEY_URL": "{env:U}"}`,
	} {
		wrapped := m.after(name, configOf(name, entry), wrap)
		if wrapped != configOf(name, want) {
			t.Error(wrapped)
		}
		moved := m.after(name, wrapped, func(s Server) (*Change, error) { return s.Wrap("/new/mcparley") })
		m.expect(moved, `["/new/mcparley", "proxy"`)
		if got := m.after(name, moved, Server.Unwrap); got != configOf(name, entry) {
			t.Error(got)
		}
	}
}

func TestCodexsHeaderHelperIsNeverLeftBesideACommand(t *testing.T) {
	m := newMachine(t, "linux")
	m.write(ownCodex, configOf(ownCodex, "url='https://h'\nhttp_headers_helper='x'"))
	if _, err := wrap(m.entry(ownCodex)); err == nil || !strings.Contains(err.Error(), "The proxy runs no helper") {
		t.Error(err)
	}
	earlier := configOf(ownCodex, "command='mcparley'\nargs=['proxy','https://h']\nhttp_headers_helper='x'\n")
	m.write(ownCodex, earlier)
	if _, err := wrap(m.entry(ownCodex)); err == nil || !strings.Contains(err.Error(), "mcparley unwrap s") {
		t.Error(err)
	}
	m.after(ownCodex, earlier, Server.Unwrap)
	if got := m.entry(ownCodex).entry; !got.Equal(`{"url":"https://h","http_headers_helper":"x"}`) {
		t.Error(got)
	}
}

func TestAMovedStateFolderIsPassedInAnyLayout(t *testing.T) {
	m := newMachine(t, "linux")
	t.Setenv("MCPARLEY_HOME", "")
	t.Setenv(home.StateVariable, m.path("moved"))
	originals := []string{
		configOf(ownCodex, "command='x'\n\n[mcp_servers.s.env] # mine\nA='1'\n"),
		configOf(ownCodex, "command='x'\nenv.A='1'\n"),
		configOf(ownCodex, "command='x'\nenv={}\n"),
	}
	for seed := range uint64(40) {
		l := layouts{rand.New(rand.NewPCG(seed, 1))}
		originals = append(originals, l.toml(seed&1 == 1), l.json(seed&1 == 1))
	}
	for _, original := range originals {
		name := "home/.cursor/mcp.json"
		if strings.Contains(original, "mcp_servers") {
			name = ownCodex
		} else if strings.Contains(original, "httpUrl") {
			continue
		}
		wrapped := m.after(name, original, wrap)
		if m.entry(name).entry.Get("env", home.StateVariable).Text() != m.path("moved") {
			t.Fatal(wrapped)
		}
		if again := m.after(name, wrapped, wrap); again != wrapped {
			t.Fatalf("%s\nwas wrapped again as\n%s", wrapped, again)
		}
		if got := m.after(name, wrapped, Server.Unwrap); got != original {
			t.Fatalf("%s\ncame back as\n%s", original, got)
		}
		if got := m.after(name, wrapped, Server.Unwrap); strings.Contains(got, home.StateVariable) {
			t.Fatalf("without a receipt:\n%s", got)
		}
	}
	if got := m.after(".mcp.json", configOf("", `"command":"x"`), wrap); strings.Contains(got, home.StateVariable) {
		t.Errorf("Claude Code passes its environment on: %s", got)
	}
}
