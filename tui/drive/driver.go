// Package drive lets the user act as the client: browse, call, change what is advertised, and answer the server.
// It also holds the views of those things.
package drive

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session/arguments"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
)

// Driver is mcparley's own client, and what the user has done with it. It is the panes' pane.Client.
type Driver struct {
	env    pane.Env
	client *client.Client // nil on a recording

	state     client.State
	changes   int  // counts the client's changes, as a key for loaders
	connected bool // the first attempt to connect has ended

	calls      *caller
	requests   *requestQueue
	advertiser *advertiser
	browser    *browseView
	apps       *appStarter
	restarter  *restarter
	watching   bool
}

// Options say what a Driver drives. They are all zero on a recording.
type Options struct {
	Client    *client.Client
	Arguments *arguments.Store // may be nil
	Watching  bool             // FilesSaved will be called
	Sources   []string         // files of the server's code
}

// New returns a driver. It ignores env.Client.
func New(env pane.Env, options Options) *Driver {
	c := options.Client
	d := &Driver{client: c, watching: options.Watching}
	env.Client = d
	d.env = env
	d.calls = &caller{env: env, client: c, arguments: cmp.Or(options.Arguments, &arguments.Store{})}
	if !options.Watching {
		d.calls.sources = newSources(options.Sources)
	}
	d.restarter = &restarter{env: env, driver: d, repeater: &repeater{env: env, driver: d, allowed: map[itemKey]bool{}}}
	d.requests = &requestQueue{env: env, calls: d.calls}
	d.advertiser = &advertiser{env: env, driver: d}
	d.browser = newBrowseView(d)
	d.apps = &appStarter{env: env, driver: d}
	if c != nil {
		d.ClientChanged()
	}
	return d
}

// ClientChanged reads the client's state again.
func (d *Driver) ClientChanged() {
	d.state = d.client.State()
	d.changes++
	d.connected = d.connected || !d.connecting()
}

// Receive queues a request from the server.
func (d *Driver) Receive(request *ServerRequest) { d.requests.receive(request) }

// FilesSaved restarts the server, repeats the calls, and says what changed.
func (d *Driver) FilesSaved(files []string) { d.restarter.filesSaved(files) }

// Watching reports whether a save restarts the server.
func (d *Driver) Watching() bool { return d.watching }

// Sync opens and closes the dialogs of the server's requests, and reports on a restart. Call it after every event.
func (d *Driver) Sync(keyboardIdleFor time.Duration, promptOpen bool) {
	d.requests.sync(keyboardIdleFor, promptOpen)
	_, typing := d.env.Navigator.Front().(pane.TextInput)
	d.restarter.sync(!promptOpen && !typing && keyboardIdleFor >= minIdleToOpen)
}

// NeedsRefresh reports whether a timer is running, or a dialog is waiting for the user to stop typing.
func (d *Driver) NeedsRefresh() bool {
	return len(d.calls.running) > 0 || d.requests.dueToOpen() != nil || d.requests.dueToClose() ||
		d.restarter.repeater.isWaitingToAsk()
}

// Exists is false on a recording.
func (d *Driver) Exists() bool { return d.client != nil }

// State returns the client's state as of the last ClientChanged.
func (d *Driver) State() client.State { return d.state }

func (d *Driver) connecting() bool { return errors.Is(d.state.Err, client.ErrConnecting) }

// ConnectionError returns why the client has no connection, unless it is making one.
func (d *Driver) ConnectionError() error {
	if d.connecting() || errors.Is(d.state.Err, context.Canceled) {
		return nil
	}
	return d.state.Err
}

// Require makes a binding say why it does nothing, on a recording or before the first connection.
func (d *Driver) Require(b pane.Binding) pane.Binding {
	switch {
	case !d.Exists():
		b.Hint = ""
		b.Run = func() { d.env.Host.Flash("This is a recording. To call a server, run mcparley -- COMMAND, or a URL.") }
	case !d.connected:
		b.Run = func() { d.env.Host.Flash("Still connecting.") }
	}
	return b
}

// Run uses the client in the background, while the timeline follows. Only a failure is reported.
func (d *Driver) Run(operation func(context.Context, *client.Client) error) {
	ctx := d.env.Host.Context()
	d.env.Navigator.FollowLatest()
	d.env.Host.Background(func() job.Apply {
		err := operation(ctx, d.client)
		return func() {
			d.ClientChanged()
			interrupted := errors.Is(err, context.Canceled) || errors.Is(err, client.ErrConnecting)
			if err != nil && !interrupted && d.state.Err == nil { // A lost connection has its own banner.
				d.env.Host.Notify(pane.Notice{Text: d.env.Hints.Text(err), Failed: true})
			}
		}
	})
}

// Send starts a call, and opens the view of its result.
func (d *Driver) Send(request client.Request) { d.calls.send(&liveCall{request: request}) }

// AdvertisingKeys change what the client advertises of the selected extension.
func (d *Driver) AdvertisingKeys() []pane.Binding { return d.advertiser.keys() }

// Keys work on every screen. Their hints depend on whether a view covers the panes.
func (d *Driver) Keys(viewOpen bool) []pane.Binding {
	onExchange := !viewOpen && d.env.Navigator.Subject() == pane.Exchange && d.env.State.Status().Rows > 0
	bind := func(key, help, hint string, run func()) pane.Binding {
		return d.Require(pane.Bind(key, help, hint, run))
	}
	keys := []pane.Binding{
		bind("i", "answer the request that the server is waiting on", "answer", d.requests.openNext).
			HintWhen(d.requests.waiting() != nil),
		d.cancelKey(),
		bind("R", "restart the server, or reconnect, and say what changed", "restart", func() { d.restarter.start(nil) }).
			Pin(),
		bind("U", "what the last restart changed", "", d.toggleChanges),
		bind("b", "browse tools, resources and prompts, and call them", "browse and call", d.toggleBrowser).
			HintWhen(!viewOpen),
		pane.Bind("o", "read the selected call's result; also in a recording", "result", d.calls.showRecorded).
			HintWhen(onExchange),
		bind("r", "edit your last call or the selected request, and send it again", "resend", d.calls.resend).
			HintWhen(onExchange || d.calls.resultInFront().showsCall()),
		bind("c", "send any method", "", d.calls.askMethod),
		bind("C", "send a raw line", "", func() { d.calls.editRawLine("") }),
		bind("B", "act as another host: reconnect as it does, in the environment that it gives", "", d.askHost),
		bind("L", "set the log level", "", d.askLogLevel),
	}
	return append(d.apps.keys(), keys...)
}

// cancelKey also works on a recording, where a recorded view can run.
func (d *Driver) cancelKey() pane.Binding {
	const help = "cancel the call on the screen; or else a headless run, or the latest call"
	if d.apps.isStarting() && !d.calls.watching() {
		return pane.Bind("x", help, "cancel", d.apps.cancel)
	}
	return d.Require(pane.Bind("x", help, "cancel", d.calls.cancel)).HintWhen(len(d.calls.running) > 0)
}

// ViewKeys returns the keys of the views Browse, Result and Changes, for the help.
func (d *Driver) ViewKeys() (browse, result, changes []pane.Binding) {
	return d.browser.Keys(), newResultView(d.env).Keys(), (&changesView{}).Keys()
}

func (d *Driver) browserInFront() bool { return d.env.Navigator.Front() == d.browser }

func (d *Driver) toggleBrowser() {
	wasInFront := d.browserInFront()
	d.env.Navigator.CloseAll()
	if !wasInFront {
		d.browser.setItems(listItems(d.client)) // At once, since the next keys may be waiting already.
		d.env.Navigator.Open("Browse", d.browser)
	}
}

func (d *Driver) toggleChanges() {
	if _, inFront := d.env.Navigator.Front().(*changesView); inFront {
		d.env.Navigator.Close()
	} else {
		d.env.Navigator.Open("Changes", &changesView{env: d.env, restarter: d.restarter})
	}
}

func (d *Driver) restart() { d.reconnect(d.state.Pin) }

// reconnect uses a protocol version, or the newest that works if that is "".
func (d *Driver) reconnect(version string) {
	d.Reconnect(func(ctx context.Context, c *client.Client) error {
		if err := c.SetProtocol(ctx, version); err != nil {
			return err
		}
		return c.Survey(ctx)
	})
}

// Reconnect is Run for an operation that replaces the connection.
func (d *Driver) Reconnect(operation func(context.Context, *client.Client) error) {
	d.env.Host.Notify(pane.Notice{})
	d.calls.serverStarted()
	endView := !d.apps.isStarting() // Closing would wait for a run that is starting, and the restart ends its requests.
	d.Run(func(ctx context.Context, c *client.Client) error {
		if endView {
			_ = d.env.Views.Close() // A view belongs to its connection. A fault of its host must not stop a restart.
		}
		return operation(ctx, c)
	})
}

func (d *Driver) askLogLevel() {
	const none = "none"
	d.env.Host.Ask(pane.Question{
		Label: "log level", Text: cmp.Or(d.state.LogLevel, none),
		Choices: append([]string{none}, client.LogLevels()...), OnlyChoices: true,
		OnAnswer: func(level string) error {
			message := "Asking for log messages of level " + level + " and above."
			if level == none {
				level = ""
				message = "Log messages are off. On " + decode.VersionsOf(mcp.EraLegacy) + ", press R to stop them."
			}
			d.env.Host.Flash(message)
			d.Run(func(ctx context.Context, c *client.Client) error { return c.SetLogLevel(ctx, level) })
			return nil
		},
	})
}

func (d *Driver) askProtocol() {
	const auto = "auto"
	d.env.Host.Ask(pane.Question{
		Label: "version", Text: cmp.Or(d.state.Pin, auto),
		Choices: append([]string{auto}, mcp.Versions...), OnlyChoices: true,
		OnAnswer: func(version string) error {
			if version == auto {
				version = ""
			}
			d.reconnect(version)
			return nil
		},
	})
}

// Activity returns a line for each thing that the client is busy with, unless a view shows that already.
func (d *Driver) Activity(width, maxCalls int) (lines []styled.Line) {
	s := d.env.Style
	add := func(line, hint styled.Line) {
		lines = append(lines, styled.Spread(styled.Join(styled.Space(1), line), hint, width-1))
	}
	if d.connecting() {
		add(s.Note(s.Glyphs.Note+" Connecting…"), nil)
	}
	if request := d.requests.waiting(); request != nil {
		asks := s.Warning(s.Glyphs.ToClient + " " + d.requests.serverLabel() + " asks:").On(s.Title)
		add(styled.Words(asks, s.Text(request.summary()), d.requests.status()), styled.Words(s.Title("i"), s.Muted("answer")))
	}
	if d.calls.inFront() != nil || d.requests.dialogInFront() {
		return lines
	}
	running := d.calls.running
	for _, c := range running[max(0, len(running)-maxCalls):] {
		add(styled.Words(s.Accent(s.Glyphs.ToServer), s.Dotted(s.Title(c.name()), c.timer(d.env), c.progress(s))), nil)
	}
	return lines
}
