package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
)

func TestSmallScreenOpensOnTheVerdictAndTheTopFinding(t *testing.T) {
	t.Parallel()
	open(t, atlas, 80, 24).sees("1 Exchanges", "2 Detail", "3 Negotiation", "4 Settings", "5 Warnings",
		"desk 4.2 ⇄ atlas 0.9", "both advertise: tasks", "ui-no-fallback").
		presses("3", "1").sees("effect", "● on", "○ off", "MCP Apps is off")
}

func TestASmallScreenShowsTheCauseAndTheFix(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 80, 24)
	unwrapped := func() string {
		return strings.Join(strings.Fields(strings.NewReplacer("│", "", "↓", "").Replace(u.plainScreen())), " ")
	}
	check := func(f rules.Finding) {
		t.Helper()
		if !strings.Contains(unwrapped(), f.Message) || !strings.Contains(unwrapped(), f.Fix) {
			t.Errorf("%s is not given in full, with its fix:\n%s", f.Rule.ID, u.plainScreen())
		}
	}
	check(u.env.State.Summary().Findings[0])
	u.presses("3").isOn("Negotiation", "ui")
	check(u.env.State.Summary().Findings[0])
	for _, f := range u.presses("5").env.State.Summary().Findings {
		check(f)
		u.presses("2")
		check(f)
		u.presses("1")
		check(f)
		u.presses("5", "down")
	}
	u.presses("home", "1", "home", "down", "e") // The row has no finding of its own.
	u.sees(u.env.State.Summary().Findings[0].Rule.ID + "  error")
}

func TestEnterOnAClaimShowsItsEvidenceAndEscapeReturns(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 160, 50)
	u.presses("5", "enter").isOn("Detail", "content: [] ✗ ui-no-fallback").sees("/result/content")
	u.presses("esc").isOn("Warnings", "ui-no-fallback")
	u.presses("3", "home", "right", "enter").isOn("Detail", "io.modelcontextprotocol/tasks: {} ◆ advertised").
		sees("#2 response")
	u.presses("esc", "down", "right", "enter").isOn("Detail", `resourceUri: "ui://atlas/map"`).sees("◇")
	u.presses("esc", "left", "enter").isOn("Detail", "capabilities") // The server does not advertise ui.
	u.presses("esc", "end", "4", "right", "enter").isOn("Detail", "zoom: 5")
	u.presses("esc", "1").isOn("Exchanges", "map")
}

func TestEvidenceShowsThroughAFilter(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 160, 50).presses("/", "from:stderr", "enter").isOn("Exchanges", "index loaded").sees("1 of 6 rows")
	u.presses("5", "enter").isOn("Detail", "content: []").sees("the filter would hide this row", "/ from:stderr")
	u.presses("esc", "1").isOn("Exchanges", "index loaded").misses("would hide")
}

func TestFilterPrompt(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 100, 30).presses("/", "status:nope", "enter").sees(`does not know "nope"`, "─ 6 rows")
	u.presses("esc").sees("6 rows").misses("status:")
	u.presses("/", "tool:survey", "enter").sees("2 of 6 rows", "tools/call ▸1").misses("tools/list")
	u.presses("z", "2").sees("/ tool:survey").presses("esc", "esc", "1").sees("tools/list")
	u.presses("!").sees("/ rule:any").misses("index loaded").presses("!").sees("index loaded")
	u.presses("/", "nowhere", "enter").sees("No exchange matches", "0 of 6 rows")
}

func TestNegotiationAndSettingsFollowTheExchange(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 200, 60).presses("3", "end")
	u.sees("as of #10", "server experimental  tracing", "client capabilities  roots", "≠ zoom",
		"Breaking change since #1: the client's zoom is retyped; it was 3.",
		"Compatible change since #1: the client's retina is added.")
	u.misses("≠ format").presses("1", "home").sees("as of #1").misses("Breaking change since")
	u.presses("a").sees("whole connection")
	u.presses("3", "up").sees(`The client's mimeTypes needs "text/html;profile=mcp-app".`)
}

func TestDetailFoldsFindsAndCopies(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 160, 50).presses("enter").sees("scale: 12345678901234567890.10")
	u.presses("y").hasCopied(`{"jsonrpc":"2.0","id":5,"method":"tools/call"`).sees("Copied #10")
	u.presses("enter").misses("scale:").presses("f", "QUITO", "enter").isOn("Detail", `city: "Quito"`).sees("1 of 1")
	u.presses("Y").hasCopied("/params/arguments/city").presses("left", "y").hasCopied(`{"city":"Quito"`)
	u.presses("1", "home", "down", "down", "2").misses("Ulaanbaatar")
	u.presses("f", "ulaan", "enter").isOn("Detail", "Ulaanbaatar")
	u.presses("f", "object", "enter").sees("2 of 2").presses("n").sees("1 of 2").presses("N").sees("2 of 2")
	u.presses("f", "atlantis", "enter").sees("no match for atlantis").presses("esc").misses("atlantis")
	u.presses("5", "y").hasCopied("error ui-no-fallback (server) at #11 /result/content")
}

func TestViews(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 100, 30).presses("up", "s").
		sees("tools/call survey · task done · 2.1s in total · 2 steps", "A task of the extension")
	u.presses("enter").isOn("Detail", "#6 request").presses("esc").isOn("Story", "survey")
	u.presses("T").sees("failures").isOn("Tools", "map").presses("enter").isOn("Detail", "#10 request")
	u.presses("5", "e").sees("ui-no-fallback  error", "Fix").presses("3", "e").sees("io.modelcontextprotocol/ui  official")
	u.presses("?").sees("method:", "zoom the pane").presses("end").sees("Marks").presses("?").sees("3 Negotiation")
}

func TestStoryNamesACoreTask(t *testing.T) {
	t.Parallel()
	w := record(t,
		capture.Body(capture.Client, `{"jsonrpc":"2.0","id":1,"method":"initialize",`+
			`"params":{"protocolVersion":"2025-11-25","capabilities":{}}}`),
		answer("1", `{"protocolVersion":"2025-11-25","capabilities":{"tasks":{}}}`),
		call("2", "dig"), answer("2", `{"task":{"taskId":"a","status":"working"}}`))
	open(t, w.Path(), 80, 24).presses("3").sees("The server's tasks are the core").
		presses("s").sees("A core task of 2025-11-25")
}

func TestMouse(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 100, 30).points(tea.MouseButtonLeft, "survey").isOn("Exchanges", "survey")
	u.points(tea.MouseButtonLeft, "2 Detail").points(tea.MouseButtonLeft, "▾ params").sees("▸ params")
	u.points(tea.MouseButtonWheelUp, "▸ params").isOn("Detail", "jsonrpc")
	u.resize(160, 50).points(tea.MouseButtonLeft, "server/discover #2").
		presses("enter").isOn("Detail", "io.modelcontextprotocol/tasks").sees("#2 response")
}

func TestHTTPAndBatchesAndConnections(t *testing.T) {
	t.Parallel()
	request := call("1", "first")
	refusal := capture.Body(capture.Server, "sign in")
	batch := capture.Body(capture.Client,
		`[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":2,"method":"tools/list"}]`)
	request.HTTP = &capture.HTTP{Exchange: 1, Method: "POST", URL: "http://localhost/mcp",
		Headers: map[string]string{"Accept": "*/*"}}
	refusal.HTTP = &capture.HTTP{Exchange: 1, Status: 401, Headers: map[string]string{"Www-Authenticate": "Bearer"}}
	batch.Conn = 2
	u := open(t, record(t, request, refusal, batch).Path(), 160, 50).sees("connection 2 of 2", "╭1", "╭2")
	u.presses("2", "end").isOn("Detail", `"tools/list"`).sees("/1/method").misses(`"ping"`)
	u.presses("1", "home").sees("#1 POST  http://localhost/mcp", "#2 HTTP 401 Unauthorized",
		`Www-Authenticate: "Bearer"`, "sign in")
}
