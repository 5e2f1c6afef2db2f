package hosts

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const cited = "id: mine\nsources:\n  s: {basis: run, version: 1.0, date: 2026-01-02, link: a.jsonl}\n"

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                "h.yaml:1:1: the file is empty",
		"id: My Host":     "h.yaml:1:1: id: expected small letters",
		"id: a\nlimit: 1": `h.yaml:2:1: unknown field "limit"`,
		cited + "  t: {basis: run, version: x, date: today}": "" +
			"h.yaml:4:31: sources.t.date: expected a date",
		cited + "refuses:\n- {what: second-page, effect: tool-lost}": "refuses.0.source: missing",
		cited + "refuses:\n- {what: second-page, effect: lost, source: s}": "" +
			`h.yaml:5:23: refuses.0.effect: "lost" is not`,
		cited + "refuses:\n- {what: second-page, when: [null], source: s, effect: none}": "is-null",
		cited + "refuses:\n-":                                                "refuses.0.source: missing",
		cited + "limits: {tools: {max: many}}":                               "expected a whole number",
		cited + "results: {prefers: text, source: t}":                        `sources has no entry "t"`,
		cited + "client: {source: s, protocol: 2025-11-25, info: {name: a}}": "client.info.version: expected text",
	} {
		if _, err := Parse("h.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEachHostIsRecognizedByItsOwnName(t *testing.T) {
	for _, profile := range Builtin().All() {
		if profile.Client != nil && Builtin().Recognize(profile.Client.Info.Get("name").Text()) != profile {
			t.Errorf("%s is not recognized", profile.ID)
		}
	}
	if Builtin().Recognize("Visual Studio Code - Insiders") != Builtin().Find("VS Code") {
		t.Error("VS Code Insiders is not recognized")
	}
	if profile := Builtin().Recognize("opencode-proxy"); profile != nil {
		t.Errorf("another client is taken for %s", profile.ID)
	}
}

func TestAUsersProfileReplacesTheBuiltinOne(t *testing.T) {
	own := &Profile{ID: "codex"}
	set := Builtin().Naming("codex").With(own)
	if len(set.All()) != len(Builtin().All()) || set.Named()[0] != own || Builtin().Find("codex") == own {
		t.Errorf("got %v", set.IDs())
	}
}

func TestVersionsAreComparedAsNumbers(t *testing.T) {
	for recorded, want := range map[string]bool{
		"0.72.0": false, "0.72.0-nightly.3": false, "0.9.0": false, "": false, "dev": false, "0.100.0": true, "v1": true,
	} {
		if got := Builtin().Find("gemini-cli").IsOlderThan(recorded); got != want {
			t.Errorf("%q: got %v", recorded, got)
		}
	}
}

func TestEnvironment(t *testing.T) {
	environ := []string{"PATH=/bin", "my_api_key=x", "EDITOR=vi"}
	for id, want := range map[string][]string{
		"gemini-cli": {"my_api_key"}, "codex": {"my_api_key", "EDITOR"}, "claude-code": nil, "chatgpt": nil,
	} {
		given, withheld := Builtin().Find(id).Environment.Apply(environ, "/project")
		if !slices.Equal(withheld, want) || given[0] != "PATH=/bin" {
			t.Errorf("%s gives %v and withholds %v", id, given, withheld)
		}
		if slices.Contains(given, "CLAUDE_PROJECT_DIR=/project") != (id == "claude-code") {
			t.Errorf("%s gives %v", id, given)
		}
	}
}

func TestCodexPassesOtherVariablesOnWindows(t *testing.T) {
	environ := []string{"Path=a", "APPDATA=b", "ProgramFiles(x86)=c", "HOME=d"}
	for system, want := range map[string][]string{"windows": {"HOME"}, "linux": {"APPDATA", "ProgramFiles(x86)"}} {
		_, withheld := Builtin().Find("codex").EnvironmentOn(system).Apply(environ, "")
		if !slices.Equal(withheld, want) {
			t.Errorf("on %s it withholds %v", system, withheld)
		}
	}
	if gemini := Builtin().Find("gemini-cli"); gemini.EnvironmentOn("windows") != gemini.Environment {
		t.Error("a profile with one environment does not use it on Windows")
	}
}

func TestModelInput(t *testing.T) {
	const both = `{"content":[{"type":"text","text":"t"}],"structuredContent":{}}`
	const alone = `{"content":[],"structuredContent":{}}`
	const link = `{"content":[{"type":"resource_link","uri":"a:b"}]}`
	long := strings.Repeat("x", 20_000)
	for _, c := range []struct {
		host, result string
		want         ModelInput
	}{
		{"gemini-cli", both, ModelInput{Text: "t"}},
		{"codex", both, ModelInput{Structured: "{}"}},
		{"copilot-cli", both, ModelInput{Text: "t", Structured: "{}"}},
		{"gemini-cli", alone, ModelInput{}},
		{"opencode", alone, ModelInput{Structured: "{}"}},
		{"opencode", link, ModelInput{}},
		{"codex", link, ModelInput{Links: []string{"a:b"}}},
		{"codex", `{"content":[{"type":"text","text":"` + long + `"}]}`, ModelInput{Text: long, CutAt: 12_000}},
	} {
		got, known := Builtin().Find(c.host).ModelInput(rawjson.Value(c.result).Object())
		if !known || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s, %.70s: got %.70v", c.host, c.result, got)
		}
	}
}
