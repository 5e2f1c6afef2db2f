package e2e

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

func TestCheckFindsTheNegotiationOfRealServers(t *testing.T) {
	const modern, legacy = "modern 2026-07-28 ui=on table=off", "legacy 2025-11-25 ui=on table=off"
	for name, c := range map[string]struct {
		target []string
		want   string
	}{
		"stdio":             {spawn(), modern},
		"stdio, legacy":     {spawn(testserver.LegacyOnly), legacy},
		"ignores the probe": {spawn(testserver.IgnoreDiscover), legacy},
		"dies on the probe": {spawn(testserver.DieOnDiscover), legacy + " !probe-killed-server"},
		"starts slowly":     {spawn(testserver.SlowStart), modern},
		"pinned":            {append([]string{"--protocol", "2024-11-05"}, spawn()...), "legacy 2024-11-05 ui=on table=off"},
		"HTTP":              {[]string{testserver.URL(t)}, modern},
		"HTTP with JSON":    {[]string{testserver.URL(t, testserver.JSONReplies)}, modern},
		"HTTP, sessions":    {[]string{testserver.URL(t, testserver.Stateful)}, legacy},
		"HTTP+SSE":          {[]string{testserver.URL(t, testserver.OldSSE)}, legacy},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			report := u.check(0, append([]string{"--with", "ui"}, c.target...)...)
			if got := strings.Replace(report.outline(), " tasks=off", "", 1); got != c.want {
				t.Errorf("got %s, want %s\n%+v", got, c.want, report.Findings)
			}
			if log, _ := u.run(0, "log", "--filter", "method:resources/read"); !strings.Contains(log, testserver.View) {
				t.Errorf("the view was not read:\n%s", log)
			}
		})
	}
}

func TestCheckExplainsWhyAnAppShowsAsText(t *testing.T) {
	u := newUser(t)
	stdout, _ := u.run(0, append([]string{"check", "--with", `ui={"mimeTypes":["text/html"]}`}, spawn()...)...)
	u.sees(stdout, "ui is off", "warning ui-mime-unsupported", "Fix: ", "https://")
	stdout, _ = u.run(0, append([]string{"check"}, spawn()...)...)
	u.sees(stdout, "The client does not advertise it.", "note degraded")
}

func TestCheckSaysHowItsOwnClientGetsAnExtension(t *testing.T) {
	u := newUser(t)
	stdout, _ := u.run(0, append([]string{"check", "--fail-on", "warning"},
		spawn(testserver.Interactive, testserver.LegacyOnly)...)...)
	u.sees(stdout, "Add --with ui.")
	u.misses(stdout, "--with tasks", "capabilities.extensions in initialize") // Tasks has no part in that version.
}

func TestAReplayGivesItsFindingsAsCheckDoes(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"check", "-o", "before"}, spawn()...)...)
	replayed, _ := u.run(0, append([]string{"replay", "--format", "json", "-o", "after", "before"}, spawn()...)...)
	judged, _ := u.run(0, "check", "--format", "json", "after")
	findings := rawjson.Value(replayed).Get("findings")
	if findings.Len() == 0 || !findings.Equal(rawjson.Value(judged).Get("findings")) {
		t.Errorf("replay prints %s, and check %s", replayed, judged)
	}
	u.sees(replayed, `"differences": []`)
}

func TestCheckGatesAJob(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"check", "--with", "ui", "--require", "ui", "--fail-on", "warning"}, spawn()...)...)
	stdout, _ := u.run(1, append([]string{"check", "--require", "ui"}, spawn()...)...)
	u.sees(stdout, "ui is required, but is not on", "The client is mcparley, so add --with ui.", "do not support ui.")
	u.run(1, "check", "--fail-on", "note")
	u.run(0, "check", "--fail-on", "note", "--ignore", "degraded,one-sided,host-misses-tools,ui-no-script")
	u.run(1, "check", "--require", "com.example/unheard-of")
	stdout, _ = u.run(1, append([]string{"check", "--require", "ui", "--host", "gemini-cli"}, spawn()...)...)
	u.misses(stdout, "so add --with")
	stdout, _ = u.run(1, append([]string{"check", "--with", "ui", "--require", "ui"}, spawn(testserver.Noisy)...)...)
	u.sees(stdout, "ui is required, and was negotiated. That does not show that it works")

	u.run(0, "demo", "-o", "demo.jsonl")
	u.run(1, "check", "demo.jsonl")
	u.run(0, "check", "--fail-on", "never", "demo.jsonl")
	u.stdin = u.read("demo.jsonl")
	u.run(1, "check", "-")
}

func TestNothingToJudgeIsNoPass(t *testing.T) {
	u := newUser(t)
	_, stderr := u.run(2, "check", u.write("silent", testcapture.Text(`{"from":"stderr","text":"ready"}`)))
	u.sees(stderr, "there is no JSON-RPC message")
	bodiless := u.write("bodiless",
		testcapture.Text(`{"from":"client","bodiless":true,"msg":{"jsonrpc":"2.0","id":1,"method":"initialize"}}`))
	for _, format := range []string{"text", "junit", "sarif", "markdown"} {
		stdout, _ := u.run(2, "check", "--format", format, bodiless)
		u.sees(stdout, "not checked")
	}
	u.run(1, "check", "--require", "ui", bodiless)
}

func TestReportsForMachines(t *testing.T) {
	u := newUser(t)
	u.run(0, "demo", "-o", "demo.jsonl")

	var junit struct {
		Suite struct {
			Failures int `xml:"failures,attr"`
			Cases    []struct {
				Name    string    `xml:"name,attr"`
				Failure *struct{} `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	stdout, _ := u.run(1, "check", "--format", "junit", "--require", "tasks", "demo.jsonl")
	err := xml.Unmarshal([]byte(stdout), &junit)
	var failed []string
	for _, c := range junit.Suite.Cases {
		if c.Failure != nil {
			failed = append(failed, c.Name)
		}
	}
	want := []string{"tool-output-invalid", "ui-load-blocked", "io.modelcontextprotocol/tasks"}
	if err != nil || !slices.Equal(failed, want) || junit.Suite.Failures != 3 {
		t.Errorf("JUnit fails %v, %v", failed, err)
	}

	stdout, _ = u.run(1, "check", "--format", "sarif", "demo.jsonl")
	result := rawjson.Value(stdout).At("/runs/0/results/0")
	line := result.At("/locations/0/physicalLocation/region/startLine").Int()
	if result.Get("ruleId").Text() != "ui-load-blocked" || result.Get("level").Text() != "error" {
		t.Errorf("SARIF starts with %s", result)
	}
	u.sees(strings.Split(u.read("demo.jsonl"), "\n")[line-1], "cdn.example.com")
}

func TestPeersTextStaysText(t *testing.T) {
	u := newUser(t)
	const name = `a\u001b]0;x\u0007\u009b2J\u202e<img src=x>[b](http://c)|`
	file := u.write("c.jsonl", testcapture.Text(`
		{"from":"stderr","text":"`+name+`"}
		> "id":1,"method":"initialize","params":{"protocolVersion":"`+name+`",
			"capabilities":{"extensions":{"`+name+`":{}}},"clientInfo":{"name":"`+name+`"}}
		> "id":2,"method":"tools/call","params":{"name":"`+"\u009b\u202e"+`"}`))
	empty := u.write("d.jsonl", testcapture.Text(`> "id":1,"method":"ping"`))
	for _, command := range []string{"check --format text", "check --format json", "check --format junit",
		"check --format sarif", "check --format markdown",
		"log", "log --format json", "diff " + empty, "diff --format json " + empty} {
		output, _ := u.command(append(strings.Fields(command), file)...).Output()
		if len(output) < 100 || strings.ContainsAny(string(output), "\x1b\a\u009b\u202e") {
			t.Errorf("%s: %q", command, output)
		}
		if strings.HasSuffix(command, "markdown") && regexp.MustCompile(`[^\\](<img|\[b\])|http://c`).Match(output) {
			t.Errorf("live Markdown: %s", output)
		}
	}
}

func TestAnAuthorDescribesAnExtension(t *testing.T) {
	u := newUser(t)
	description := "id: " + testserver.Vendor + "\nserver:\n  settings:\n    properties:\n      maxRows: {maximum: 10}\n"
	stdout, _ := u.run(1, append([]string{"check", "--extension", u.write("table.yaml", description)}, spawn()...)...)
	u.sees(stdout, "settings-invalid", "maxRows", "(vendor extension)")
	_, advice := u.run(2, "check", "--extension", "table.yaml", "--require", "table")
	u.sees(advice, "did you mean "+testserver.Vendor+"?")
	u.run(0, "check")
	u.write("home/extensions/table.yaml", description)
	u.run(1, "check")
	u.write("home/extensions/table.yaml", description+"erras: [modern]\n")
	_, stderr := u.run(2, "check")
	u.sees(stderr, "table.yaml:6:1", "erras")
}

func TestDiffExitsOneOnADifference(t *testing.T) {
	u := newUser(t)
	for name, with := range map[string]string{"a": "ui", "b": "ui", "c": "com.example/table"} {
		u.run(0, append([]string{"check", "-o", name, "--with", with}, spawn()...)...)
	}
	stdout, _ := u.run(0, "diff", "a", "b")
	u.sees(stdout, "no differences")
	stdout, _ = u.run(1, "diff", "a", "c")
	u.sees(stdout, "io.modelcontextprotocol/ui /effect", `- "on"`, `+ "off"`, "degraded  gained")
	stdout, _ = u.run(1, "diff", "--format", "json", "a", "c")
	if got := rawjson.Value(stdout).At("/differences/0/area").Text(); got != "extensions" {
		t.Errorf("the first difference is in %q", got)
	}
}

func TestOurOwnFailedRunIsNoHostsProbe(t *testing.T) {
	u := newUser(t)
	header := `{"mcparley":1,"started":"2026-10-01T10:00:0%dZ","transport":"stdio","command":["server"]%s}` + "\n"
	request := `{"t":1,"from":"client","msg":{"jsonrpc":"2.0","id":1,"method":"%s"}}` + "\n"
	file := u.write("session.jsonl", fmt.Sprintf(header+request, 1, "", "ping")+
		`{"t":2,"from":"server","msg":{"jsonrpc":"2.0","id":1,"result":{}}}`+"\n")
	for by, borrowed := range map[string]string{"": `"borrowed": 1`, `,"by":"call"`: `"borrowed": 0`} {
		u.write("earlier.jsonl", fmt.Sprintf(header+request, 0, by, "server/discover"))
		stdout, _ := u.run(0, "check", "--fail-on", "never", "--format", "json", file)
		u.sees(stdout, borrowed)
	}
}

func TestCapabilitiesPastTheLimitAreNotMisplaced(t *testing.T) {
	u := newUser(t)
	file := u.write("c.jsonl", testcapture.Text(`> "id":1,"method":"server/discover","params":{$plain}
		< "id":1,"result":{$cached,"supportedVersions":["2026-07-28"],
			"capabilities":{"extensions":{"~/tasks":{"a":"`+strings.Repeat("a", 1<<20)+`"}}}}`))
	stdout, _ := u.run(0, "check", "--fail-on", "warning", file)
	u.sees(stdout, "limit-reached")
}

func TestADeviceIsNoPlaceToRecord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("NUL is no file that a link can point to")
	}
	u := newUser(t)
	if err := os.Symlink(os.DevNull, filepath.Join(u.dir, "device")); err != nil {
		t.Skip(err)
	}
	_, stderr := u.run(2, append([]string{"check", "-o", "device"}, spawn()...)...)
	u.sees(stderr, "-o takes the name of a file")
}

func TestAnOutageIsNotTakenForAnotherVersion(t *testing.T) {
	u := newUser(t)
	down := testserver.Listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	_, stderr := u.run(2, "check", "--protocol", "2026-07-28", down)
	u.sees(stderr, "server/discover failed", "HTTP 503")
}
