package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// ignoreLaxity leaves out the findings on how a server refuses, which most test servers are lax about.
const ignoreLaxity = "--ignore=wrong-request-accepted,wrong-request-misrefused,origin-unchecked,http-response-invalid"

// matrix probes a server, and returns "era, scenario: outcome" for each cell, with the text of the report.
func (u *user) matrix(status int, args ...string) (cells []string, report rawjson.Value) {
	u.Helper()
	stdout, _ := u.run(status, append([]string{"probe", "--format", "json"}, args...)...)
	report = rawjson.Value(stdout)
	for _, cell := range report.At("/matrix/cells").Items() {
		cells = append(cells, fmt.Sprintf("%s, %s: %s", cell.Get("era").Text(), cell.Get("scenario").Text(),
			cell.Get("outcome").Text()))
	}
	return cells, report
}

func (u *user) hasCells(cells []string, wanted ...string) {
	u.Helper()
	u.sees(strings.Join(cells, "\n"), wanted...)
}

func TestProbeCallsNothingUnasked(t *testing.T) {
	u := newUser(t)
	cells, report := u.matrix(0, append([]string{"-o", "p.jsonl"}, spawn(testserver.Interactive)...)...)
	u.hasCells(cells, "modern, no extensions: not tested", "modern, without ui: not tested",
		"modern, without tasks: not tested",
		"legacy, all extensions: works", "legacy, all and an unknown one: works", "legacy, without tasks: not tested")
	u.sees(string(report.At("/matrix/untested")), "Not called: add, ask", "untested for chart")
	if strings.Contains(u.read("p.jsonl"), `"tools/call"`) || strings.Contains(string(report.Get("findings")), "warning") {
		t.Errorf("it called a tool, or found %s", report.Get("findings"))
	}
}

func TestProbeSeesAFallback(t *testing.T) {
	u := newUser(t)
	cells, _ := u.matrix(0, "--call", "chart", "--call", "build", "--require", "ui,tasks",
		testserver.URL(t, testserver.Interactive))
	u.hasCells(cells, "modern, without tasks: falls back", "modern, without ui: works",
		"modern, no extensions: falls back")
	stdout, _ := u.run(0, append([]string{"probe", "--call", "build"}, spawn(testserver.Interactive)...)...)
	u.sees(stdout, "tools/call build is answered inline, not as a task.\n  2026-07-28, no extensions (#",
		"; 2026-07-28, without tasks (#")
}

func TestProbeGivesItsTableFirstAndACauseOnce(t *testing.T) {
	u := newUser(t)
	stdout, stderr := u.run(1, "probe", "--call", "draw", testserver.Listen(t, http.HandlerFunc(brittle)))
	beforeFinding, _, _ := strings.Cut(stdout, "error fallback-broken")
	u.sees(beforeFinding, "all extensions")
	u.sees(stdout, "Seen in: 2026-07-28, without ui (#")
	if strings.Count(stdout, "undefined has no mimeTypes") != 1 || stderr != "" {
		t.Errorf("got:\n%s%s", stderr, stdout)
	}
}

func TestProbeOfAServerWithOneEra(t *testing.T) {
	u := newUser(t)
	cells, _ := u.matrix(0, append([]string{"--fail-on", "warning"}, spawn(testserver.LegacyOnly)...)...)
	u.hasCells(cells, "modern, all extensions: not tested", "legacy, all extensions: works")
	cells, _ = u.matrix(0, "--fail-on", "warning", testserver.Listen(t, http.HandlerFunc(brittle)))
	u.hasCells(cells, "modern, all extensions: works", "legacy, all extensions: not tested")
}

func TestProbeTellsARefusalFromABreakage(t *testing.T) {
	u := newUser(t)
	url := testserver.Listen(t, http.HandlerFunc(brittle))
	cells, report := u.matrix(0, "--call", "report", "--fail-on", "warning", ignoreLaxity, url)
	u.hasCells(cells, "modern, without tasks: refuses correctly")
	if report.Get("findings").Len() > 0 {
		t.Errorf("a lawful refusal gave %s", report.Get("findings"))
	}
	cells, report = u.matrix(1, "--call", "draw", ignoreLaxity, url)
	u.hasCells(cells, "modern, without ui: broken", "modern, all and an unknown one: works")
	u.sees(string(report.Get("findings")), "fallback-broken", "undefined has no mimeTypes")
	if report.Get("findings").Len() != 1 {
		t.Errorf("one cause gave %s", report.Get("findings"))
	}
	stdout, _ := u.run(1, "probe", "--format", "junit", "--call", "draw", url)
	u.sees(strings.Join(strings.Fields(stdout), " "), `"mcparley.probe.modern" name="without ui"> <failure`,
		`"mcparley.probe.legacy" name="without ui"> <skipped`)
}

func TestProbeFindsTheCapabilityThatIsRefused(t *testing.T) {
	u := newUser(t)
	url := testserver.Listen(t, http.HandlerFunc(brittle))
	host := u.write("host", testcapture.Text(`> "id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",`+
		`"capabilities":{"roots":{"listChanged":true},"elicitation":{"form":{},"url":{}},`+
		`"extensions":{"com.example/a":{}}}}`))
	cells, report := u.matrix(1, "--like", host, url)
	u.hasCells(cells, "modern, like the host: broken", "modern, all extensions: works")
	u.sees(report.At("/findings/0/message").Text(), `declares {"elicitation":{"url":{}}}.`)
}

func TestProbeAllowsToolsToVaryByCapability(t *testing.T) {
	u := newUser(t)
	cells, report := u.matrix(0, "--call", "zoom", testserver.Listen(t, http.HandlerFunc(brittle)))
	u.hasCells(cells, "modern, without ui: falls back", "modern, no extensions: falls back")
	u.sees(string(report.Get("matrix")), "list of tools does not have zoom.",
		"The server does not support protocol 2025-11-25 or earlier.")
}

func TestProbeLearnsNothingFromARefusalThatEveryClientGets(t *testing.T) {
	u := newUser(t)
	cells, report := u.matrix(2, "--call", "ask", testserver.Listen(t, http.HandlerFunc(brittle)))
	u.hasCells(cells, "modern, all extensions: not tested", "modern, without tasks: not tested")
	u.sees(string(report.Get("matrix")), "--like")
}

func TestProbeDoesNotBlameAClientForACallThatWorksOnce(t *testing.T) {
	var created atomic.Bool
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		if request.Get("method").Text() == mcp.CallTool && created.Swap(true) {
			return `"error":{"code":-32602,"message":"it exists already"}`
		}
		return ""
	})
	cells, report := u.matrix(0, "--call", "create", url)
	u.hasCells(cells, "modern, all extensions: not tested")
	u.sees(string(report.Get("matrix")), "tools/call create worked at first")
}

func TestProbeOfAServerThatNeedsAnExtensionToOpen(t *testing.T) {
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		declared := request.Get("params", "_meta", mcp.MetaCapabilities)
		if declared.Exists() && !declared.Get("extensions", mcp.UI).Exists() {
			return `"error":{"code":-32021,"message":"no","data":{"requiredCapabilities":{"extensions":{"` + mcp.UI + `":{}}}}}`
		}
		return ""
	})
	cells, _ := u.matrix(0, "--fail-on", "warning", url)
	u.hasCells(cells, "modern, no extensions: refuses correctly", "modern, without ui: refuses correctly",
		"modern, all extensions: works")
}

func TestProbeJudgesTheCallsThatFollowACrash(t *testing.T) {
	needShell(t)
	u := newUser(t)
	cells, report := u.matrix(1, "--protocol", mcp.Legacy, "--call", "draw", "--call", "add", "--call", "save", "--", "sh",
		"-c", fragile)
	u.hasCells(cells, "legacy, without ui: broken", "legacy, all extensions: works")
	var broken []string
	for _, finding := range report.Get("findings").Items() {
		if finding.Get("rule").Text() == "fallback-broken" {
			broken = append(broken, finding.Get("message").Text())
		}
	}
	u.sees(strings.Join(broken, "\n"), "tools/call draw works", "during tools/call draw", "tools/call save works",
		"no view to save")
	if len(broken) != 2 {
		t.Errorf("two causes gave %q", broken)
	}
}

func TestProbeBlamesNoClientForAServerThatHasGone(t *testing.T) {
	u := newUser(t)
	server := httptest.NewUnstartedServer(nil)
	server.Config.SetKeepAlivesEnabled(false)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		params := rawjson.Value(body).Get("params")
		extensions := params.Get("_meta", mcp.MetaCapabilities, "extensions")
		if params.Get("name") == `"draw"` && extensions.Len() == 1 {
			server.Listener.Close()
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		brittle(w, r)
	})
	server.Start()
	defer server.Close()
	cells, report := u.matrix(1, "--call", "draw", "--call", "add", server.URL)
	u.hasCells(cells, "modern, all extensions: works", "modern, without tasks: broken", "modern, without ui: not tested",
		"modern, all and an unknown one: not tested")
	findings := string(report.Get("findings"))
	if strings.Contains(findings, "handshake") || strings.Contains(findings, "tools/call add works") {
		t.Errorf("got %s", findings)
	}
}

func TestAFallbacksEvidenceIsThatClientsOwnAnswer(t *testing.T) {
	u := newUser(t)
	_, report := u.matrix(0, append([]string{"-o", "p.jsonl", "--call", "build"}, spawn(testserver.Interactive)...)...)
	u.sees(string(report.At("/matrix/cells/0").Compact()), `"kind":"none"`)
	u.sees(strings.Split(u.read("p.jsonl"), "\n")[report.At("/matrix/cells/0/evidence/0/frame").Int()], "built inline")
}

func TestAProbesRecordingKeepsItsVerdict(t *testing.T) {
	u := newUser(t)
	_, probed := u.matrix(1, "-o", "p.jsonl", "--call", "draw", testserver.Listen(t, http.HandlerFunc(brittle)))
	if checked, _ := u.run(1, "check", "--format", "json", "p.jsonl"); checked != string(probed) {
		t.Errorf("probe said %s\nand check says %s", probed, checked)
	}
	for _, format := range []string{"markdown", "otlp"} {
		stdout, _ := u.run(0, "export", "--format", format, "p.jsonl")
		u.sees(stdout, "fallback-broken")
	}
	for i, filter := range []string{"tool:draw", "-status:error", "rule:fallback-broken"} {
		u.run(0, "export", "--filter="+filter, "-o", fmt.Sprint(i), "p.jsonl")
		stdout, _ := u.run(1, "check", fmt.Sprint(i))
		u.sees(stdout, "\n1 error")
	}
	stdout, _ := u.run(0, "log", "--filter", "rule:error", "p.jsonl")
	u.sees(stdout, "undefined has no mimeTypes")

	whole := u.read("p.jsonl")
	cut := whole[:strings.LastIndex(whole, `"method":"server/discover"`)]
	stdout, _ = u.run(1, "check", u.write("cut.jsonl", cut[:strings.LastIndex(cut, "\n")+1]))
	u.sees(stdout, "The probe stopped before its end.", "\n1 error")
	early := strings.Join(strings.SplitAfter(whole, `"event":"scenario"`)[:2], "") + `,"msg":{"kind":"all"}}` + "\n"
	_, stderr := u.run(2, "check", u.write("early.jsonl", early))
	u.sees(stderr, "the probe stopped before its end")
}

func TestProbeFailsIfANamedToolNeverWorks(t *testing.T) {
	u := newUser(t)
	stdout, stderr := u.run(2, append([]string{"probe", "--format", "json", "--call", "chrt", "--call", "chart"},
		spawn(testserver.Interactive)...)...)
	u.sees(stderr, "--call chrt: did you mean chart?")
	u.sees(string(rawjson.Value(stdout).Compact()), `"passed":false`, `"never_worked":["chrt"]`,
		`/ui","era":"modern","outcome":"works"`)
}

func TestProbeOverTheOldTransport(t *testing.T) {
	u := newUser(t)
	cells, _ := u.matrix(0, "--fail-on", "note", ignoreLaxity, "--ignore", "ui-no-script,host-misses-tools",
		testserver.URL(t, testserver.OldSSE))
	u.hasCells(cells, "legacy, all extensions: works", "legacy, all and an unknown one: works")
}

func TestProbeDeclinesInputOnce(t *testing.T) {
	var calls atomic.Int32
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		if request.Get("method").Text() != mcp.CallTool || request.Get("params", "name") != `"draw"` {
			return ""
		}
		calls.Add(1)
		return `"result":{"resultType":"input_required","inputRequests":{"a":{"method":"elicitation/create",` +
			`"params":{"message":"?"}}}}`
	})
	u.matrix(1, "-o", "p.jsonl", "--call", "draw", url)
	clients, _, _ := strings.Cut(u.read("p.jsonl"), `"kind":"wrong"`)
	if scenarios := strings.Count(clients, `"method":"server/discover"`); int(calls.Load()) != 2*scenarios {
		t.Errorf("%d calls in %d scenarios", calls.Load(), scenarios)
	}
}

func TestProbeTakesNoFailedHandshakeForAnEra(t *testing.T) {
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		if request.Get("method").Text() == mcp.Initialize {
			return `"result":{"protocolVersion":"1999-01-01","capabilities":{}}`
		}
		return ""
	})
	cells, _ := u.matrix(0, url)
	u.hasCells(cells, "legacy, no extensions: not tested")
}

func TestProbeSeesAToolThatFailsInOneEra(t *testing.T) {
	u := newUser(t)
	url := dual(t, func(bool) string { return "" })
	cells, report := u.matrix(1, "--call", "add", url)
	u.hasCells(cells, "modern, all extensions: works", "legacy, all extensions: broken")
	u.sees(report.At("/findings/0/message").Text(), "add works with protocol 2026-07-28, but fails with 2025-11-25")
	u.matrix(0, "--call", "unlisted", url)
}

func TestProbeBlamesNoEraForAQuota(t *testing.T) {
	var spent atomic.Bool
	u := newUser(t)
	url := dual(t, func(modern bool) string {
		if !modern {
			spent.Store(true)
		}
		if spent.Load() {
			return `"error":{"code":-32603,"message":"rate limit"}`
		}
		return ""
	})
	cells, _ := u.matrix(0, "--call", "add", url)
	u.hasCells(cells, "legacy, all extensions: not tested")
}

func TestProbeBlamesNoExtensionForAHostsCoreCapability(t *testing.T) {
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		if request.Get("method").Text() == mcp.CallTool &&
			!request.Get("params", "_meta", mcp.MetaCapabilities, "roots").Exists() {
			return `"error":{"code":-32603,"message":"no roots"}`
		}
		return ""
	})
	host := u.write("host", testcapture.Text(`> "id":1,"method":"initialize",`+
		`"params":{"protocolVersion":"2025-11-25","capabilities":{"roots":{}}}`))
	cells, report := u.matrix(0, "--like", host, "--call", "add", url)
	u.sees(string(report.At("/matrix/cells/0/evidence")), "The cause may be a core capability")
	u.hasCells(cells, "modern, no extensions: falls back", "modern, all extensions: works")
}

func TestReplayLeavesOutTheWrongRequestsOfAProbe(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"probe", "-o", "c.jsonl"}, spawn()...)...)
	stdout, _ := u.run(0, append([]string{"replay", "-o", "again.jsonl", "c.jsonl"}, spawn()...)...)
	u.sees(stdout, "no differences")
	u.sees(u.read("c.jsonl"), "no-such")
	u.misses(u.read("again.jsonl"), "no-such")
}
