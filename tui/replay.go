package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/redact"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/compare"
	"github.com/mcparley/mcparley/session/replay"
)

// Replayer runs a plan against a server, which the user gave as a URL or a command line. It tells how far it has got.
type Replayer func(ctx context.Context, plan *replay.Plan, server string, tell func(string)) (*compare.Comparison, error)

// replayView asks for a server, shows what would be sent to it, and once that is confirmed, what came of it.
type replayView struct {
	differences
	asked, confirmed bool
	server           string
	plan             *replay.Plan
	failure          error
	progress         atomic.Pointer[string]
	planning, run    loader[string]
}

func newReplay(a *app) pane { return &replayView{differences: differences{app: a, oursIsA: true}} }

func (r *replayView) sync() {
	if !r.asked && r.replayer != nil {
		r.asked = true
		r.ask(question{label: "replay against", text: recordedServer(r.session.Header), example: "a command or a URL", dropped: r.closeView,
			answered: func(server string) error {
				if r.server = strings.TrimSpace(server); r.server == "" {
					return errors.New("name a server")
				}
				return nil
			}})
	}
	source, server, terms, plan, replayer := r.session, r.server, r.timeline.filter.text, r.plan, r.replayer
	if server != "" && !r.indexing() {
		r.planning.load(r.app, server, func(context.Context) result {
			filter, _ := session.ParseFilter(terms) // The timeline has accepted it.
			plan, err := replay.NewPlan(source, replay.Options{Filter: filter})
			return func() { r.plan, r.failure = plan, err }
		})
	}
	if r.confirmed {
		r.run.load(r.app, server, func(ctx context.Context) result {
			comparison, err := replayer(ctx, plan, server, func(step string) { r.progress.Store(&step) })
			return func() { r.comparison, r.failure = comparison, err }
		})
	}
}

// recordedServer suggests the server that a capture names. The user sees it twice before anything is run.
func recordedServer(header capture.Header) string {
	if server := header.URL + shellquote.Join(header.Command...); !strings.Contains(strings.ReplaceAll(server, `\`, ""), redact.Mask) {
		return server
	}
	return ""
}

func (r *replayView) keys() []binding {
	hint := textIf(r.differs(), "evidence")
	if r.plan != nil && !r.confirmed {
		hint = "replay"
	}
	return []binding{{"enter", "start the replay; afterwards, go to the difference in this capture", hint, func() {
		r.goToEvidence()
		r.confirmed = r.plan != nil
	}}}
}

// close stops a replay that the user walks away from.
func (r *replayView) close() { r.run.stop() }

func (r *replayView) content(width int) content {
	switch {
	case r.replayer == nil:
		return r.advice(width, "A replay starts from a recording: quit, and run mcparley open.")
	case r.failure != nil:
		return page(r.bad.Hang(r.bullet(rules.Error), r.failure.Error(), width))
	case r.comparison != nil:
		return r.differences.content(width)
	case r.plan == nil:
		return r.advice(width, "Name a server to play this capture's client against. Nothing is run before you have seen what would be sent.")
	case r.confirmed:
		r.redraw(100 * time.Millisecond)
		step := "connecting"
		if latest := r.progress.Load(); latest != nil {
			step = *latest
		}
		return page(r.text.Hang(r.accent("Replaying  "), step, width))
	}
	lines := r.title.Hang(r.muted("Server  "), r.server, width)
	lines = append(append(lines, nil), r.text.Wrap(fmt.Sprintf("Enter starts or contacts that server, and makes %s that may have effects. The filter picks among them.",
		words.Count(len(r.plan.Effects), "call")), width)...)
	lines = append(lines, nil)
	for _, effect := range r.plan.Effects {
		lines = append(lines, r.warning(effect))
	}
	for _, skipped := range r.plan.Skipped {
		lines = append(lines, r.muted(skipped))
	}
	return page(lines)
}
