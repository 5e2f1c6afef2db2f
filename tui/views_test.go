package tui

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/play/probe"
	"github.com/mcparley/mcparley/session/play/replay"
)

func TestPlaybackShowsEachPaneAsOfThePlayhead(t *testing.T) {
	t.Parallel()
	const handshake = `{"protocolVersion":"2025-11-25","capabilities":{"extensions":{"com.example/a":{}}}}`
	u := open(t, testcapture.File(t, `
		> "id":1,"method":"initialize","params":`+handshake+`
		< "id":1,"result":`+handshake+`
		> "id":2,"method":"tools/list"
		{"from":"server","text":"noise"}
		< "id":2,"result":{"tools":[]}`), 140, 40)
	now := time.Now()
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
	u.presses("d", "nowhere.jsonl", "enter").sees("there is no such file").
		presses("ctrl+u", ".", "enter").sees("is a folder").presses("esc").sees("Exchanges")
	u.presses("d", other, "enter").sees("1 difference", "chart /description", `"plots"`, `"draws"`)
	u.presses("enter").isOn("Detail", "draws")
}

func TestAReplayRunsOnlyOnceConfirmed(t *testing.T) {
	t.Parallel()
	recording := testserver.Record(t, capture.Header{})
	url := testserver.URL(t)
	c, err := client.Connect(t.Context(), transport.Target{URL: url}, recording, client.Options{})
	must(t, err)
	_, err = c.Call(t.Context(), mcp.CallTool, `{"name":"add","arguments":{"a":1}}`)
	must(t, cmp.Or(err, c.Close()))
	u := open(t, recording.Path(), 100, 30)
	runs := 0
	u.replayer = func(ctx context.Context, plan *replay.Plan, server string, _ func(string)) (*diff.Comparison, error) {
		runs++
		replayed := testserver.Record(t, capture.Header{})
		return plan.Run(ctx, transport.Target{URL: server}, replayed, client.Options{}, func(replay.Progress) {})
	}
	u.presses("P", url, "enter").sees(url, `tools/call add {"a":1}`)
	if runs != 0 {
		t.Fatal("it ran unconfirmed")
	}
	u.presses("enter").sees("no differences; 1 call compared")
}

func TestAFailedReplayCanBeMended(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 100, 30)
	servers := ""
	u.session.Header.Command = []string{"old", "server"}
	u.replayer = func(_ context.Context, _ *replay.Plan, server string, _ func(string)) (*diff.Comparison, error) {
		servers += server + ";"
		return nil, errors.New("it would not start")
	}
	u.presses("P").sees("tab old server").presses("new", "enter", "enter").sees("it would not start", "enter try again")
	u.presses("enter", "er", "enter", "enter", "enter", "tab", "enter", "enter")
	if servers != "new;newer;old server;" {
		t.Errorf("it ran %q", servers)
	}
}

func TestLeavingAReplayStopsIt(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"esc", "tab", "3", "/", "T"} {
		u := open(t, atlas, 100, 30)
		u.replayer = func(ctx context.Context, _ *replay.Plan, _ string, _ func(string)) (*diff.Comparison, error) {
			if ctx.Err() == nil {
				t.Errorf("after %s, the replay goes on", key)
			}
			return nil, ctx.Err()
		}
		_, running := u.presses("P", "server", "enter").Update(keyNamed("enter"))
		u.presses(key).run(running)
	}
}

func TestTheMatrixIsReadFromAProbesCapture(t *testing.T) {
	t.Parallel()
	open(t, atlas, 100, 30).presses("M").sees("has no probe results")
	u := open(t, probed(t), 80, 24).presses("M").sees("M for the probe results").
		presses("M").sees("without tasks", "falls back", "answered inline")
	u.presses("enter").sees("built inline")
}

func TestTheMatrixOpensOnAnEraThatWasReached(t *testing.T) {
	t.Parallel()
	u := open(t, probed(t, testserver.LegacyOnly), 120, 40).sees("no extensions · 2025-11-25 or earlier")
	u.presses("left").sees("no extensions · 2026-07-28")
	if strings.Count(u.plainScreen(), "It refused server/discover") != 1 {
		t.Errorf("the reason is not given just once:\n%s", u.plainScreen())
	}
}

// probed returns a probe's recording of the Go SDK's server.
func probed(t *testing.T, modes ...testserver.Mode) string {
	recording := testserver.Record(t, capture.Header{})
	must(t, probe.Run(t.Context(), transport.Target{URL: testserver.URL(t, append(modes, testserver.Interactive)...)},
		recording,
		probe.Options{Catalog: catalog.Builtin(), Calls: []probe.Call{{Tool: "build", Arguments: "{}"}},
			OnScenario: func(string) {}}))
	return recording.Path()
}
