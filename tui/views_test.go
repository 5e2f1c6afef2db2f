package tui

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/recordings"
	"github.com/mcparley/mcparley/internal/testcapture"
	"github.com/mcparley/mcparley/internal/testserver"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/compare"
	"github.com/mcparley/mcparley/session/probe"
	"github.com/mcparley/mcparley/session/replay"
	"github.com/mcparley/mcparley/session/transport"
	"github.com/mcparley/mcparley/themes"
)

func TestPlaybackShowsEachPaneAsOfThePlayhead(t *testing.T) {
	t.Parallel()
	u, now := open(t, testcapture.File(t, `
		> "id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"extensions":{"com.example/a":{}}}}
		< "id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"extensions":{"com.example/a":{}}}}
		> "id":2,"method":"tools/list"
		{"from":"server","text":"noise"}
		< "id":2,"result":{"tools":[]}`), 140, 40), time.Now()
	u.now = func() time.Time { return now }
	pass := func(d time.Duration) *user {
		now = now.Add(d)
		return u.send(tick{}).catchUp()
	}
	u.sees("not-jsonrpc", "0 tools").presses("p").catchUp().sees("playing", "#0 of 5").misses("initialize")
	pass(15*time.Millisecond).sees("#1 of 5", "initialize", "5ms", "unknown").misses("not-jsonrpc")
	u.presses(">")
	pass(10*time.Millisecond).sees("2×", "#3 of 5", "both advertise: com.example/a").misses("not-jsonrpc")
	u.presses(".").catchUp().sees("paused", "not-jsonrpc").misses("0 tools")
	pass(time.Second).sees("#4 of 5")
	u.presses(",", ",").catchUp().sees("#2 of 5").misses("tools/list")
	u.presses("]", "]").catchUp().sees("#3 of 5")
	u.presses("esc").catchUp().sees("0 tools").misses("paused")
}

func TestCompareLeadsToTheEvidence(t *testing.T) {
	t.Parallel()
	const script = `
		> "id":1,"method":"tools/list"
		< "id":1,"result":{"tools":[{"name":"chart","description":"draws"}]}`
	other := testcapture.File(t, strings.Replace(script, "draws", "plots", 1))
	u := open(t, testcapture.File(t, script), 100, 30)
	u.presses("d", "nowhere.jsonl", "enter").sees("nowhere.jsonl: ").presses("esc").sees("Exchanges")
	u.presses("d", other, "enter").sees("1 difference", "chart /description", `"plots"`, `"draws"`)
	u.presses("enter").isOn("Detail", "draws")
}

func TestAReplayRunsOnlyOnceConfirmed(t *testing.T) {
	t.Parallel()
	recording := testserver.Record(t, capture.Header{})
	url := testserver.URL(t)
	c, err := client.Connect(t.Context(), transport.Target{URL: url}, recording, client.Options{})
	must(t, err)
	_, err = c.Call(t.Context(), protocol.CallTool, `{"name":"add","arguments":{"a":1}}`)
	must(t, cmp.Or(err, c.Close()))
	u, runs := open(t, recording.Path(), 100, 30), 0
	u.replayer = func(ctx context.Context, plan *replay.Plan, server string, _ func(string)) (*compare.Comparison, error) {
		runs++
		return plan.Run(ctx, transport.Target{URL: server}, testserver.Record(t, capture.Header{}), client.Options{}, func(replay.Progress) {})
	}
	if u.presses("P", url, "enter").sees(url, `tools/call add {"a":1}`); runs != 0 {
		t.Fatal("it ran unconfirmed")
	}
	u.presses("enter").sees("no differences; 1 call compared")
}

func TestTheMatrixIsReadFromAProbesCapture(t *testing.T) {
	t.Parallel()
	open(t, atlas, 100, 30).presses("M").sees("holds no probe")
	recording := testserver.Record(t, capture.Header{})
	must(t, probe.Run(t.Context(), transport.Target{URL: testserver.URL(t, testserver.Interactive)}, recording,
		probe.Options{Catalog: catalog.Builtin(), Calls: []probe.Call{{Tool: "build", Arguments: "{}"}}, Tell: func(string) {}}))
	u := open(t, recording.Path(), 80, 24).presses("M").sees("without tasks", "falls back", "answered inline")
	u.presses("enter").sees("built inline")
}

func TestHomeKeepsItsSelectionAsRecordingsAppear(t *testing.T) {
	t.Parallel()
	theme, err := themes.Load("none")
	must(t, err)
	h := newHome(theme, "")
	screen := func(messages ...tea.Msg) string {
		for _, message := range messages {
			h.View()
			h.Update(message)
		}
		return ansi.Strip(h.View())
	}
	if got := screen(tea.WindowSizeMsg{Width: 80, Height: 24}, homeNews{}); !strings.Contains(got, "three ways") || !strings.Contains(got, "mcparley wrap NAME") {
		t.Errorf("the empty screen is:\n%s", got)
	}
	past := func(name string) recordings.Summarized {
		return recordings.Summarized{Recording: recordings.Recording{Path: name, Label: name + "\x1b[2J", Written: time.Now()}, Summary: &recordings.Summary{Errors: 2}}
	}
	screen(homeNews{recordings: []recordings.Summarized{past("b"), past("a")}}, keyNamed("down"), homeNews{recordings: []recordings.Summarized{past("c"), past("b"), past("a")}})
	for width := 1; width < 130; width += 7 {
		got := screen(tea.WindowSizeMsg{Width: width, Height: width / 3})
		for line := range strings.Lines(got) {
			if ansi.StringWidth(line) > width || strings.Count(got, "\n") >= max(1, cmp.Or(width/3, 24)) || strings.Contains(h.View(), "\x1b[2J") {
				t.Fatalf("at width %d:\n%s", width, got)
			}
		}
	}
	if screen(keyNamed("enter")); h.choice != (Choice{Recording: "a"}) {
		t.Errorf("chose %+v", h.choice)
	}
}
