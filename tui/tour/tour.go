// Package tour leads the user of the demo through its faults.
// It has no script: each hint follows from the faults that are left and from where the user is.
package tour

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/play/demo"
	"github.com/mcparley/mcparley/tui/pane"
)

const (
	fixKey  = "F"
	hideKey = "D"
)

// What can be in front of the user. The panes have these numbers on the screen.
const (
	viewOrPrompt    = 0
	detailPane      = 2
	negotiationPane = 3
	warningsPane    = 5
)

type tour struct {
	env  pane.Env
	demo *demo.Demo

	front          int
	hidden         bool
	sawNegotiation bool
	selectedNext   bool        // the cursor has been put on the next fault, and is the user's to move
	fixed          []*lesson   // in the order of their fixes
	playing        atomic.Bool // the conversation is being held again
}

// Of returns the constructor of a demo's tour, for tui.Options.
func Of(d *demo.Demo) func(pane.Env) pane.Guide {
	return func(env pane.Env) pane.Guide { return &tour{env: env, demo: d} }
}

func (t *tour) Sync(front int) {
	t.front = front
	t.sawNegotiation = t.sawNegotiation || front == negotiationPane
	next := t.firstOpen()
	if t.selectedNext || t.playing.Load() || next == nil {
		return
	}
	if finding, _ := t.findingOf(next); finding != nil {
		t.env.Selector.SelectFinding(finding)
		t.env.Selector.SelectExtension(finding.Extension)
		t.selectedNext = true
	}
}

func (t *tour) Keys() []pane.Binding {
	return []pane.Binding{
		pane.Bind(fixKey, "fix the fault in the demo's server, and repeat the calls", "", t.fix).
			When(t.current() != nil && !t.isBusy()),
		pane.Bind(hideKey, "dismiss the tour, or show it again", "tour", func() { t.hidden = !t.hidden }).
			HintWhen(t.hidden).Pin(),
	}
}

func (t *tour) isOpen(l *lesson) bool { return !slices.Contains(t.fixed, l) }

// firstOpen returns nil once all faults are fixed.
func (t *tour) firstOpen() *lesson {
	if i := slices.IndexFunc(lessons, t.isOpen); i >= 0 {
		return lessons[i]
	}
	return nil
}

// current returns the open fault whose finding is selected, or else the first open one.
func (t *tour) current() *lesson {
	selected, _ := t.env.State.SelectedFinding()
	for _, l := range lessons {
		if finding, _ := t.findingOf(l); finding != nil && finding == selected && t.isOpen(l) {
			return l
		}
	}
	return t.firstOpen()
}

// findingOf returns a fault's finding and its row in Warnings, or nil if the rules have not found the fault.
func (t *tour) findingOf(l *lesson) (finding *rules.Finding, row int) {
	findings := t.env.State.Summary().Findings
	row = slices.IndexFunc(findings, func(f rules.Finding) bool { return f.Rule.ID == string(l.fault) })
	if row < 0 {
		return nil, 0
	}
	return &findings[row], row
}

// isBusy reports whether the demo's own calls are under way. The first of them end once each fault has shown.
func (t *tour) isBusy() bool {
	notFound := func(l *lesson) bool {
		finding, _ := t.findingOf(l)
		return finding == nil
	}
	isFirstConnection := len(t.env.State.Summary().Connections) <= 1 && !t.env.State.LastConnection().Ended
	return t.playing.Load() || isFirstConnection && slices.ContainsFunc(lessons, notFound)
}

// fix only repeats the calls if the user restarted the server before the fault could show.
func (t *tour) fix() {
	l := t.current()
	if finding, _ := t.findingOf(l); finding != nil {
		t.demo.Fix(l.fault)
		t.fixed = append(t.fixed, l)
	}
	t.selectedNext = false
	t.playing.Store(true)
	t.env.Navigator.FocusExchanges()
	t.env.Client.Reconnect(func(ctx context.Context, _ *client.Client) error {
		defer t.playing.Store(false)
		return t.demo.Play(ctx)
	})
}
