package tui

import (
	"context"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
)

// faulty is a pane that panics in one place.
type faulty struct {
	host  pane.Host
	where string
	job   job.Loader[int]
}

func (f *faulty) at(place string) {
	if f.where == place {
		panic("faulty " + place + "\x1b[2J")
	}
}

func (f *faulty) Sync(pane.Frame) {
	f.at("sync")
	f.job.Load(f.host, 1, func(context.Context) job.Apply {
		f.at("work")
		return func() { f.at("apply") }
	})
}

func (f *faulty) Content(pane.Frame) pane.Content {
	f.at("content")
	return pane.Content{Rows: 2, Row: func(int) styled.Line {
		f.at("row")
		return nil
	}}
}

func (f *faulty) Pick(int) { f.at("pick") }

func (f *faulty) Keys() []pane.Binding {
	f.at("keys")
	return []pane.Binding{{Keys: "Z", Run: func() { f.at("action") }}}
}

func TestAPanicStaysInItsPane(t *testing.T) {
	t.Parallel()
	for _, where := range []string{"sync", "work", "apply", "content", "row", "pick", "keys", "action"} {
		t.Run(where, func(t *testing.T) {
			w := record(t, call("1", "one"))
			u := open(t, w.Path(), 200, 50).presses("5")
			u.expectsBugs = true
			u.navigator.frontBox().Pane = &faulty{host: u.host, where: where}
			u.send(tick{}).presses("Z", "down", "home").sees("stopped this pane", "faulty "+where).checkFit()
			must(t, w.Append(call("2", "later")))
			u.catchUp().sees("later").presses("y").hasCopied("panic_test.go")
			u.presses("enter").misses("stopped this pane")

			u.navigator.Open("Faulty", &faulty{host: u.host, where: where})
			u.send(tick{}).presses("Z", "down", "home").sees("faulty " + where)
			u.presses("esc").sees("Exchanges").checkFit()
		})
	}
}

func TestAPanicOutsideThePanesIsANotice(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 80, 24)
	u.expectsBugs = true
	var loader job.Loader[int]
	loader.Load(u.host, 1, func(context.Context) job.Apply { panic("shared work") })
	u.send(tick{}).sees("A bug in mcparley", "shared work", "Exchanges")
	u.presses("esc").misses("A bug")
	if loader.Busy() {
		t.Error("the loader is stuck")
	}
	feed(func(context.Context, func(tea.Msg)) { panic("following") }).run(t.Context(), u.handle)
	u.sees("A bug in mcparley", "following", "Exchanges")

	withoutSummary := state.Snapshot{Status: u.env.State.Status()} // The header cannot be drawn from it.
	withoutSummary.Status.Generation++
	u.send(withoutSummary).sees("A bug in mcparley", "ctrl+c quits").checkFit()
	if !u.presses("ctrl+c").quit {
		t.Error("ctrl+c did not quit")
	}
}

func TestTheClientOutlivesAPanic(t *testing.T) {
	u := connect(t, testserver.ModernOnly)
	u.expectsBugs = true
	u.navigator.slots[4].box.Pane = &faulty{host: u.host, where: "work"}
	u.presses("5").awaits("stopped this pane").calls("add").seesEnded("add")
}
