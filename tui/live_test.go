package tui

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/tui/state"
)

func TestFollowsUntilTheUserMovesUp(t *testing.T) {
	t.Parallel()
	w := record(t)
	u := open(t, w.Path(), 160, 50).sees("● live", "Waiting for the first message")
	must(t, w.Append(call("1", "one"), call("2", "two")))
	u.catchUp().isOn("Exchanges", "two").sees("following").presses("up")
	must(t, w.Append(call("3", "three"), call("4", "four"), answer("1", `{"content":[],"late":true}`)))
	u.catchUp().isOn("Exchanges", "one").sees("↓ 2 new", "late: true").presses("G")
	must(t, w.Append(call("5", "five")))
	u.catchUp().isOn("Exchanges", "five").misses("new,").presses("2", "down")
	must(t, w.Append(call("6", "six")))
	u.catchUp().sees(`name: "five"`, "↓ 1 new")
}

func TestTimerRunsOnlyWhileACallIsPending(t *testing.T) {
	t.Parallel()
	w := record(t, call("1", "slow"))
	u := open(t, w.Path(), 80, 24)
	u.now = func() time.Time { return u.session.Header.Started.Add(u.env.State.Row(0).Time + 2500*time.Millisecond) }
	u.send(tick{}).isOn("Exchanges", "2.5s  pending")
	must(t, w.Append(answer("1", "{}")))
	u.catchUp().send(tick{})
	if u.ticks != 2 {
		t.Errorf("%d ticks were asked for, not one at the start and one after the first", u.ticks)
	}
}

func TestFilterKeepsUpWithRowsThatChange(t *testing.T) {
	t.Parallel()
	w := record(t, call("1", "one"), call("2", "two"))
	u := open(t, w.Path(), 80, 24).presses("/", "status:pending", "enter").sees("2 of 2 rows")
	must(t, w.Append(answer("1", "{}"), call("3", "three")))
	u.catchUp().sees("2 of 3 rows", "two", "three").misses(" one ")
}

func TestFilterInTheBackgroundIsDroppedWhenReplaced(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 160, 50).presses("/")
	_, slow := u.Update(keyNamed("method:list"))
	u.presses("ctrl+u", "from:stderr", "enter").run(slow)
	u.sees("1 of 6 rows").isOn("Exchanges", "index loaded")
}

func TestTroubleStaysInSight(t *testing.T) {
	t.Parallel()
	w := record(t, capture.Line(capture.Stderr, "up\n"))
	u := open(t, w.Path(), 80, 24).send(Notice{Text: "connecting…"}).presses("tab").sees("connecting…")
	u.send(Notice{Text: "the server exited", Failed: true}).sees("✗ the server exited").misses("connecting")
	u.presses("esc").misses("exited")
	must(t, errors.Join(w.Close(), os.Truncate(w.Path(), 10)))
	u.catchUp().presses("esc", "esc").sees("No longer following the file")
}

func TestProgressWhileIndexing(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 80, 24).misses("indexing")
	halfway := state.TakeSnapshot(t.Context(), u.session)
	halfway.Status.Progress = 0.5
	u.send(halfway).sees("indexing ━━━━━━────── 50%")
}

func TestRowsNumberedAnewDropTheJumpAndTheHistory(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 160, 50).presses("/", "from:stderr", "enter", "5", "enter").sees("Quito", "esc back")
	next := state.TakeSnapshot(t.Context(), u.session)
	next.Status.Generation++
	u.send(next).sees("1 of 6 rows", "index loaded").misses("Quito").misses("esc back")
}

func TestTheSelectionStaysOnItsFrameWhenRowsAreNumberedAnew(t *testing.T) {
	t.Parallel()
	w := record(t, call("1", "first"), call("2", "second"), call("3", "third"))
	u := open(t, w.Path(), 80, 24).presses("up").isOn("Exchanges", "second")
	whole := state.TakeSnapshot(t.Context(), u.session)
	whole.Status.Generation++
	begun := whole
	begun.Status.Frames = 1
	begun.Status.Rows = 1
	begun.Status.Progress = 0.3
	u.send(begun).isOn("Exchanges", "first").send(whole).isOn("Exchanges", "second")

	whole.Status.Generation++
	u.presses("home").send(whole).isOn("Exchanges", "first")
	whole.Status.Generation++
	u.presses("end").send(whole).isOn("Exchanges", "third").sees("following")
}
