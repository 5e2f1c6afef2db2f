package pane

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/play/replay"
	"github.com/mcparley/mcparley/session/play/savedcalls"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
)

// Env is what a pane's constructor is given. A pane keeps the parts that it needs.
type Env struct {
	Style      *style.Styles
	State      *state.State
	Host       Host
	Navigator  Navigator
	Selector   Selector
	Client     Client
	Operations Operations         // nil if none can be started
	Views      ViewRunner         // nil on a recording
	Rerunner   Rerunner           // nil unless a recorded view can be run
	Calls      *savedcalls.Runner // nil without a file of saved calls
	Hints      hint.Wording       // show an error with Hints.Text
}

// AwaitingServer reports whether a live server has yet to answer, so that having no findings proves nothing.
func (e Env) AwaitingServer() bool {
	status := e.State.Status()
	return errors.Is(e.Client.State().Err, client.ErrConnecting) || status.Live && status.Messages < 2
}

// Host runs a pane's background work, and talks to the user for it.
type Host interface {
	job.Runner
	// Flash shows a message in the footer until the next key.
	Flash(text string)
	// Notify shows a message under the header until it is replaced or dismissed.
	Notify(Notice)
	// Ask asks for one line of text in the footer.
	Ask(Question)
	// Copy puts text on the clipboard, and tells the user what it was. The text is made in the background.
	Copy(what string, text func() string)
	// OpenURL opens the user's browser.
	OpenURL(address string) error
	// Exec gives the terminal to a program, and calls done on the update loop when the program has ended.
	Exec(program *exec.Cmd, done func(error))
}

// Navigator changes what is in front of the user.
type Navigator interface {
	// Front returns the top view, or else the pane that has the focus.
	Front() Pane
	// Subject says what the cursor of the focused pane is on, even while a view covers that pane.
	Subject() Subject
	// Open lays a view over what is in front.
	Open(title string, view Pane)
	// Close closes the top view.
	Close()
	// CloseAll closes every view.
	CloseAll()
	// FocusExchanges gives the focus to Exchanges.
	FocusExchanges()
	// FocusDetail gives the focus to Detail.
	FocusDetail()
	// Jump shows a location in Detail, whatever the filter. Esc comes back.
	Jump(to decode.Location)
	// FollowLatest ends any playback, and selects each new row as it comes.
	FollowLatest()
}

// Selector changes what is selected. state.Store says what each method does.
type Selector interface {
	StopFollowing()
	SelectPosition(position int)
	SelectRow(row int)
	SelectExtension(id string)
	SelectFinding(*rules.Finding)
	FilterNextServer()
	ToggleFold()
}

// Client is mcparley's own client, when the user calls a server.
type Client interface {
	// Exists is false on a recording.
	Exists() bool
	// State is the zero one on a recording.
	State() client.State
	// Require makes a binding say why it does nothing, on a recording or before the first connection.
	Require(Binding) Binding
	// Run uses the client in the background, while the timeline follows. Only a failure is reported.
	Run(operation func(context.Context, *client.Client) error)
	// Reconnect is Run for an operation that replaces the connection.
	Reconnect(operation func(context.Context, *client.Client) error)
	// Send starts a call, and opens the view of its result.
	Send(client.Request)
	// AdvertisingKeys change what the client advertises of the selected extension.
	AdvertisingKeys() []Binding
}

// Operations is the work that the program around the inspector does for it. Call it in the background.
type Operations interface {
	// Replay runs a plan against a server, which the user gave as a URL or a command line.
	Replay(ctx context.Context, plan *replay.Plan, server string, progress func(string)) (*diff.Comparison, error)
}

// Notice is a message under the header.
type Notice struct {
	Text   string // if empty, it only clears the one before
	Failed bool
}

// Question asks for one line in the footer. Each of its functions may be nil.
type Question struct {
	Label, Text, Example string
	Choices              []string // tab steps through them
	OnlyChoices          bool     // nothing else can be entered

	OnEdit   func(text string) error // after each change; an error shows beside the text
	OnAnswer func(text string) error // on enter; an error keeps the prompt open
	OnCancel func()                  // on esc
}

// ExpandHome expands a leading ~/ in an answer, since no shell has seen a path that is typed here.
func ExpandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if folder, err := os.UserHomeDir(); err == nil {
			return filepath.Join(folder, rest)
		}
	}
	return path
}
