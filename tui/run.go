// Package tui is the inspector's root model. It lays out the panes, dispatches keys and runs the update loop.
// Package pane has the contract between the root and a pane, and registry.go lists the panes and views.
package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/arguments"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/play/replay"
	"github.com/mcparley/mcparley/session/play/savedcalls"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/drive"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
)

// minFrameInterval is the least time between two screens of a changing session.
const minFrameInterval = time.Second / 30

// Options adjusts the inspector.
type Options struct {
	Theme    themes.Theme
	Filter   string // as session.ParseFilter reads it
	Notices  <-chan Notice
	Play     bool          // start in playback
	Replayer Replayer      // without one, no replay can be started
	Rerunner pane.Rerunner // without one, no recorded view can be run
	Exporter Exporter      // nil if the session merges several recordings
	Hints    hint.Wording  // words the hints of errors

	// Client, if set, is the one that writes the session, for the user to drive.
	// The caller makes its first connection, and closes it.
	Client *client.Client
	// Answerer, if set, is the client's.
	Answerer *Answerer
	// Views runs the views of Apps through Client. It is needed if Client is set. The caller closes it.
	Views pane.ViewRunner
	// Calls, if set, are the saved calls. The caller makes their first run.
	Calls *savedcalls.Runner
	// Arguments, if set, fills in the forms, and gets what the user sends. The caller saves it.
	Arguments *arguments.Store
	// Saves, if set, yields the files of each save, which restarts Client's server.
	Saves <-chan []string
	// Sources are files of the server's code. Without Saves, a call says so if one has changed since the start.
	Sources []string
	// Guide, if set, creates what draws hints above the panes.
	Guide func(pane.Env) pane.Guide
}

// ViewNotice gives the address of a view's page. openErr is the failure to open the user's browser, if any.
func ViewNotice(address string, openErr error) Notice { return pane.ViewNotice(address, openErr) }

// Notice is a message from a live client. It stays in sight until the next replaces it or the user dismisses it.
type Notice = pane.Notice

// Rerun is what Options.Rerunner gives.
type Rerun = pane.Rerun

// Answerer is a client.Answerer that asks the user of the inspector whose Options have it.
type Answerer = drive.Answerer

// NewAnswerer returns an Answerer, for one client and one inspector.
func NewAnswerer() *Answerer { return drive.NewAnswerer() }

// Replayer is a function that implements pane.Operations.
type Replayer func(
	ctx context.Context, plan *replay.Plan, server string, progress func(string),
) (*diff.Comparison, error)

// Replay calls the function.
func (r Replayer) Replay(
	ctx context.Context, plan *replay.Plan, server string, progress func(string),
) (*diff.Comparison, error) {
	return r(ctx, plan, server, progress)
}

// Run shows a session, and follows it, until the user quits or ctx ends.
// A panic is shown where it happened while all else continues, and the first is returned at the end.
func Run(ctx context.Context, s *session.Session, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m, err := newModel(ctx, s, options)
	if err != nil {
		return err
	}
	followSession := func(ctx context.Context, send func(tea.Msg)) {
		for range s.Follow(ctx) {
			send(state.TakeSnapshot(ctx, s))
			time.Sleep(minFrameInterval)
		}
	}
	if err = runProgram(ctx, m, followSession, options.followClient); err == nil && m.host.firstPanic != nil {
		return m.host.firstPanic
	}
	return err
}

// followClient is the feed of a live client.
func (options Options) followClient(ctx context.Context, send func(tea.Msg)) {
	var changed <-chan struct{}
	var requests <-chan *drive.ServerRequest
	if options.Client != nil {
		changed = options.Client.Changed()
	}
	if options.Answerer != nil {
		requests = options.Answerer.Requests()
	}
	notices := options.Notices
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
			send(clientChanged{})
		case files := <-options.Saves:
			send(filesSaved(files))
		case request := <-requests:
			send(request)
		case notice, open := <-notices:
			if open {
				send(notice)
			} else {
				notices = nil
			}
		}
	}
}
