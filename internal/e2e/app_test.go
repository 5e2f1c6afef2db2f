//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/apps"
)

// appServer has the tool chart, whose view runs a script. Each result holds the number of its call.
type appServer struct {
	head, script string
	settings     rawjson.Value

	mu    sync.Mutex
	calls int
}

func (s *appServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request, _ := rawjson.Parse(string(body))
	id := request.Get("id")
	w.Header().Set("Content-Type", "application/json")
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
	} else if !id.Exists() {
		w.WriteHeader(http.StatusAccepted)
	} else if result := s.result(request); result.Exists() {
		fmt.Fprint(w, mcp.Result(id, result))
	} else {
		fmt.Fprint(w, mcp.ErrorResponse(id, mcp.ErrorObject(mcp.CodeMethodNotFound, "Method not found", "")))
	}
}

func (s *appServer) result(request rawjson.Value) rawjson.Value {
	const view = `"uri":"ui://chart","mimeType":"` + mcp.AppMIME + `"`
	switch request.Get("method").Text() {
	case mcp.Initialize:
		return `{"protocolVersion":"2025-11-25","serverInfo":{"name":"sales","version":"1"},` +
			`"capabilities":{"tools":{},"resources":{},"extensions":{"` + mcp.UI + `":{}}}}`
	case mcp.ListTools:
		return `{"tools":[{"name":"chart","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://chart"}}},` +
			`{"name":"plain","inputSchema":{"type":"object"}}]}`
	case mcp.ListResources:
		return `{"resources":[{"name":"chart",` + view + `}]}`
	case mcp.ListTemplates:
		return `{"resourceTemplates":[]}`
	case mcp.ReadResource:
		html := "<!doctype html><html>" + s.head + "<body><script>" + s.script + "</script></body></html>"
		return `{"contents":[{` + view + `,"text":` + rawjson.Quote(html) +
			`,"_meta":{"ui":` + cmp.Or(s.settings, "{}") + `}}]}`
	case mcp.CallTool:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls++
		data := rawjson.Object{}.With("call", rawjson.Marshal(s.calls)).With("arguments", request.Get("params", "arguments"))
		return `{"content":[{"type":"text","text":"Sales are up."}],"structuredContent":` + data.Value() + `}`
	}
	return ""
}

func (s *appServer) expectCalls(t *testing.T, want int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls != want {
		t.Errorf("the server had %d calls, want %d", s.calls, want)
	}
}

func newUserWithBrowser(t *testing.T) *user {
	if _, err := apps.FindBrowser(); err != nil {
		t.Skip("skipped, since this test needs a browser: ", err)
	}
	return newUser(t)
}

// runApp runs chart's view headless, and returns the report's outline.
func (u *user) runApp(status int, args ...string) string {
	u.Helper()
	stdout, _ := u.run(status, append([]string{"app", "chart", "--headless", "--format", "json"}, args...)...)
	var report checked
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		u.Fatalf("%v\n%s", err, stdout)
	}
	return report.outline()
}

func TestAViewRunsHeadlessAndAgainFromItsRecording(t *testing.T) {
	u := newUserWithBrowser(t)
	server := &appServer{script: healthyView}
	const clean = "legacy 2025-11-25 ui=on"
	live := u.runApp(0, "city=Faro", "--screenshot", "a.png", "--width", "500", "--view-theme", "dark",
		"-o", "live.jsonl", testserver.Listen(t, server))
	if size, err := png.DecodeConfig(strings.NewReader(u.read("a.png"))); err != nil || size.Width != 500 {
		t.Errorf("the picture is %+v, %v", size, err)
	}
	u.sees(u.read("live.jsonl"), `"theme":"dark"`, "calls 1 and 2")

	again := u.runApp(0, "--from", "live.jsonl", "-o", "again.jsonl")
	u.sees(u.read("again.jsonl"), `"arguments":{"city":"Faro"}`, "calls 1 and 2")
	if live != clean || again != clean {
		t.Errorf("the reports are %q and %q", live, again)
	}
	server.expectCalls(t, 2)
	_, stderr := u.run(2, "app", "chart", "city=Porto", "--headless", "--from", "live.jsonl")
	u.sees(stderr, "has these arguments")
}

func TestARecordedViewContactsNoOriginUnasked(t *testing.T) {
	u := newUserWithBrowser(t)
	other := testserver.Listen(t, http.NotFoundHandler())
	origin := regexp.MustCompile(`^http://[^/]+`).FindString(other)
	server := &appServer{script: throwingView, settings: `{"csp":{"connectDomains":[` + rawjson.Quote(origin) + `]}}`}
	u.sees(u.runApp(1, "-o", "live.jsonl", testserver.Listen(t, server)), "!view-exception")
	_, stderr := u.run(2, "app", "chart", "--headless", "--from", "live.jsonl")
	u.sees(stderr, "may contact "+origin, "--yes")
	u.sees(u.runApp(1, "--from", "live.jsonl", "--yes"), "!view-exception")
}

func TestAppSaysWhatIsWrongWithItsCommandLine(t *testing.T) {
	u := newUser(t)
	server := &appServer{script: healthyView}
	url := testserver.Listen(t, server)
	u.run(0, "check", "--with", "ui", "-o", "uncalled.jsonl", url)
	u.env = append(u.env, "PATH=/nowhere", apps.BrowserVariable+"=/bin/sh") // It is never started.
	for want, args := range map[string][]string{
		"name the tool":                              {"--headless", url},
		"or give a capture with --from":              {"chart", "--headless"},
		"but not both":                               {"chart", "--from", "uncalled.jsonl", url},
		"add --headless":                             {"chart", url},
		"--screenshot needs --headless":              {"chart", "--screenshot", "a.png", url},
		"from 200 to 4000":                           {"chart", "--headless", "--width", "9", url},
		`no tool "chrat"; there is a view for chart`: {"chrat", "--headless", url},
		`"plain" has no view`:                        {"plain", "--headless", url},
		"has no call of the tool":                    {"chart", "--headless", "--from", "uncalled.jsonl"},
		"does nothing with --from":                   {"chart", "--headless", "--from", "uncalled.jsonl", "--with", "tasks"},
	} {
		_, stderr := u.run(2, append([]string{"app"}, args...)...)
		u.sees(stderr, want)
	}
	u.env = append(u.env, apps.BrowserVariable+"=/nowhere/chrome")
	_, stderr := u.run(2, "app", "chart", "--headless", url)
	u.sees(stderr, apps.BrowserVariable)
	server.expectCalls(t, 0)
}

func TestTheInspectorRunsAViewAndShowsItsException(t *testing.T) {
	u := newUserWithBrowser(t)
	u.env = append(u.env, "BROWSER=true")
	server := &appServer{script: throwingView}
	term := u.start(160, 50, "app", "chart", testserver.Listen(t, server))
	term.shows("The view runs in your browser, at http://127.0.0.1:", "Sales are up.", "H headless")
	term.types("H")
	term.shows("The view has run", "view of chart", "sales 1", "protocolVersion", "view-exception", "760×400")
	term.types("O")
	term.shows("The image is at http://127.0.0.1:")
	response, err := http.Get(regexp.MustCompile(`http://127\S+/[A-Z0-9]{26}`).FindString(term.text()))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if size, err := png.DecodeConfig(response.Body); err != nil || size.Width != 760 {
		t.Errorf("the full picture is %+v, %v", size, err)
	}
	term.types("5\r")
	term.shows("  at drawRows (")
	term.types("q")
	term.exits(0)
	server.expectCalls(t, 1)
}

func TestTheInspectorRunsARecordedView(t *testing.T) {
	u := newUserWithBrowser(t)
	u.run(0, "demo", "-o", "demo.jsonl")
	term := u.start(160, 50, "open", "--filter", "tool:chart", "demo.jsonl")
	term.shows("H headless")
	term.types("H")
	term.shows("view settled", "The week's highs in Lisbon")
	term.types("q")
	term.shows("The run is recorded in")
	term.types("q")
	term.exits(0)
}
