package main

import (
	"bufio"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/testcapture"
	"github.com/mcparley/mcparley/internal/testserver"
)

func TestMistakesGetOneClearMessage(t *testing.T) {
	u := newUser(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	u.write("notes.txt", "hello")
	u.write("future.jsonl", `{"mcparley":99}`)
	for command, want := range map[string]string{
		"chek":                                   "Did you mean `mcparley check`?",
		"node server.js":                         "mcparley -- node",
		"probe":                                  "name a server",
		"-- cat":                                 "needs a terminal",
		"check --bogus":                          "unknown flag",
		"check missing.jsonl":                    "missing.jsonl",
		"check notes.txt":                        "notes.txt: ",
		"check future.jsonl":                     "version 99",
		"check --with ui notes.txt":              "--with is for connecting",
		"check --with apps -- cat":               "did you mean ui?",
		"check --with ui={ -- cat":               "not valid JSON",
		"check --protocol latest -- cat":         "2026-07-28",
		"check --env X -- cat":                   "NAME=VALUE",
		"check --header X " + closed.URL:         "Name: value",
		"check --format yaml":                    "junit",
		"check --ignore nothing":                 `no rule "nothing"`,
		"check -o notes.txt/c -- cat":            "cannot record",
		"check -- mcparley-no-such-program":      "mcparley-no-such-program",
		"check " + closed.URL + "?key=secret-12": "refused",
		"log --filter status:good notes.txt":     "pending",
		"explain ui-no-fallbak":                  "ui-no-fallback",
		"diff notes.txt":                         "two captures",
		"open notes.txt future.jsonl":            `"future.jsonl" is one argument too many`,
		"proxy cat":                              "after --",
	} {
		stdout, stderr := u.run(2, strings.Fields(command)...)
		if stdout != "" || strings.Count(stderr, "mcparley: ") != 1 || !strings.Contains(stderr, want) || strings.Contains(stderr, "secret-12") {
			t.Errorf("%s: want %q, got\n%s%s", command, want, stdout, stderr)
		}
	}
}

func TestAModernPinNeverFallsBack(t *testing.T) {
	u := newUser(t)
	u.run(2, append([]string{"check", "-o", "c", "--protocol", "2026-07-28"}, spawn(testserver.LegacyOnly)...)...)
	if strings.Contains(u.read("c"), `"method":"initialize"`) {
		t.Error("it sent initialize")
	}
}

func TestExplain(t *testing.T) {
	u := newUser(t)
	stdout, _ := u.run(0, "explain", "task-unadvertised")
	u.sees(stdout, "task-unadvertised  error", "Fix: ", "https://")
	stdout, _ = u.run(0, "explain", "ui")
	u.sees(stdout, "io.modelcontextprotocol/ui  official", "mimeTypes (required)")
	stdout, _ = u.run(0, "explain")
	u.sees(stdout, "id-invalid", "io.modelcontextprotocol/skills")
}

func TestLogPrintsBothFramesOfAMatchingExchange(t *testing.T) {
	u := newUser(t)
	file := u.write("c", testcapture.Text(`
		> "id":1,"method":"tools/list"
		> "id":2,"method":"tools/call","params":{"name":"add"}
		< "id":1,"result":{"tools":[]}
		< "id":2,"error":{"code":-32602,"message":"bad"}`))
	frames := func(args ...string) (numbers string) {
		stdout, _ := u.run(0, append([]string{"log", "--format", "json", file}, args...)...)
		for line := range strings.Lines(stdout) {
			numbers += string(rawjson.Value(line).Get("frame"))
		}
		return numbers
	}
	for terms, want := range map[string]string{"": "1234", "status:error": "24", "from:server": "34", "-tool:add from:client": "1"} {
		if got := frames("--filter", terms); got != want {
			t.Errorf("%q prints frames %s", terms, got)
		}
	}
}

func TestLogFollows(t *testing.T) {
	u := newUser(t)
	recording, err := capture.Create(filepath.Join(u.dir, "c"), capture.Header{})
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Close()
	cmd := u.command("log", "--follow", "c")
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for _, text := range []string{"first", "second"} {
		_ = recording.Append(capture.Line(capture.Stderr, text+"\n"))
		lines.Scan()
		u.sees(lines.Text(), text)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
