package drive

import (
	"context"
	"errors"
	"slices"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/apps"
	"github.com/mcparley/mcparley/tui/dialogs"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
)

const (
	selectAToolWithAView = "Select a tool that has a view, or a call of such a tool."
	stillStarting        = "A view is still starting. Press x to cancel it."
)

// appStarter runs the view of the tool or the call that the user is on.
type appStarter struct {
	env    pane.Env
	driver *Driver

	// While a run has yet to begin, or a headless one to end, these are its context and what cancels that.
	ctx    context.Context
	cancel context.CancelFunc
}

// viewOutcome is what became of a start: the address for the user's browser, or a finished headless run.
type viewOutcome struct {
	address string
	run     apps.Run
	err     error
}

func (a *appStarter) keys() []pane.Binding {
	hinted := a.isOnView()
	return []pane.Binding{
		pane.Bind("V", "run the view of the selected tool or call in your browser", "run view",
			func() { a.start(false) }).HintWhen(hinted),
		pane.Bind("H", "run that view in a hidden browser, and record its picture", "headless",
			func() { a.start(true) }).HintWhen(hinted),
	}
}

// isOnView reports, without reading the file, whether the user seems to be on something that has a view.
func (a *appStarter) isOnView() bool {
	if a.driver.browserInFront() {
		it, _ := a.driver.browser.selected()
		return it.key.method == mcp.CallTool && it.viewURI != ""
	}
	if a.env.State.Scope().Run != nil {
		return a.driver.Exists()
	}
	row, found := a.env.State.SelectedCall()
	return found && row.Method == mcp.CallTool && slices.Contains(row.Uses, mcp.UI)
}

func (a *appStarter) start(headless bool) {
	result := a.driver.calls.resultInFront()
	switch {
	case a.isStarting():
		a.env.Host.Flash(stillStarting)
	case a.driver.browserInFront():
		a.askArguments(headless)
	case result.showsCall() && result.row != nil:
		a.startRow(*result.row, headless)
	case result.showsCall():
		a.startLiveCall(result.call, headless)
	case a.env.State.Scope().Run != nil && a.driver.Exists():
		a.runAgain(headless)
	default:
		row, _ := a.env.State.SelectedCall()
		a.startRow(row, headless)
	}
}

func (a *appStarter) askArguments(headless bool) {
	if !a.isOnView() {
		a.env.Host.Flash(selectAToolWithAView)
		return
	}
	it, _ := a.driver.browser.selected()
	calls := a.driver.calls
	a.env.Navigator.Open("Arguments", dialogs.NewForm(a.env, dialogs.FormSpec{
		Caption: it.viewURI, Verb: "run the view", Schema: it.schema(), Values: calls.lastArguments(it),
		Intro: dialogs.Intro(a.env.Style, it.key.name, it.description),
		Submit: func(arguments rawjson.Value) {
			calls.keepArguments(it, arguments)
			calls.last = &liveCall{request: it.request(arguments)}
			a.run(apps.Call{Tool: it.key.name, Arguments: arguments}, headless)
		},
	}))
}

// startLiveCall gives the view the result that the user has, and never calls the tool again.
func (a *appStarter) startLiveCall(call *liveCall, headless bool) {
	params := call.request.Params
	switch {
	case call.request.Method != mcp.CallTool:
		a.env.Host.Flash(selectAToolWithAView)
	case call.reply == nil || !call.reply.result.Exists():
		a.env.Host.Flash("This call has no result to give to a view.")
	default:
		tool := params.Get("name").Text()
		a.run(apps.Call{Tool: tool, Arguments: params.Get("arguments"), Result: call.reply.result}, headless)
	}
}

func (a *appStarter) startRow(row session.Row, headless bool) {
	if row.Method != mcp.CallTool || row.Event.IsView() {
		a.env.Host.Flash(selectAToolWithAView)
		return
	}
	if !a.driver.Exists() {
		a.rerun(row, headless)
		return
	}
	source := a.env.State.Session()
	a.env.Host.Background(func() job.Apply {
		request, err := recordedRequest(source, row)
		call := &liveCall{request: request, reply: recordedReply(source, row.Index)}
		if err != nil {
			return func() { a.env.Host.Notify(a.cannotRun(err)) }
		}
		return func() { a.startLiveCall(call, headless) }
	})
}

// runAgain reads the latest view from the server again, and gives it the same input and result.
func (a *appStarter) runAgain(headless bool) {
	a.env.Host.Background(func() job.Apply {
		call := a.env.Views.LastCall()
		return func() { a.run(call, headless) }
	})
}

func (a *appStarter) run(call apps.Call, headless bool) {
	ctx, began := a.begin()
	if !began {
		return
	}
	a.env.Navigator.CloseAll()
	a.env.Navigator.FollowLatest()
	a.env.Host.Background(func() job.Apply {
		outcome := startView(ctx, a.env.Views, call, headless)
		return func() {
			switch {
			case outcome.err != nil:
				a.fail(outcome.err)
			case headless:
				a.end(headlessNotice(outcome.run))
			default:
				a.end(pane.ViewNotice(outcome.address, a.env.Host.OpenURL(outcome.address)))
			}
		}
	})
}

func (a *appStarter) isStarting() bool { return a.cancel != nil }

// begin returns the context of a new run, unless another is starting. Call end or fail afterwards.
func (a *appStarter) begin() (ctx context.Context, began bool) {
	if a.isStarting() {
		a.env.Host.Flash(stillStarting)
		return nil, false
	}
	a.ctx, a.cancel = context.WithCancel(a.env.Host.Context())
	a.env.Host.Notify(pane.Notice{Text: "Starting the view…"})
	return a.ctx, true
}

func (a *appStarter) end(notice pane.Notice) {
	a.cancel()
	a.cancel = nil
	a.env.Host.Notify(notice)
}

func (a *appStarter) fail(err error) {
	switch {
	case a.ctx.Err() != nil:
		a.end(pane.Notice{Text: "You cancelled the view's run."})
	case errors.Is(err, context.Canceled): // The server was restarted.
		a.end(pane.Notice{})
	default:
		a.end(a.cannotRun(err))
	}
}

func (a *appStarter) cannotRun(err error) pane.Notice {
	return pane.Notice{Text: "Cannot run the view: " + a.env.Hints.Text(err), Failed: true}
}

func startView(ctx context.Context, views pane.ViewRunner, call apps.Call, headless bool) (outcome viewOutcome) {
	if headless {
		outcome.run, outcome.err = views.RunHeadless(ctx, call)
	} else {
		outcome.address, outcome.err = views.Serve(ctx, call)
	}
	return outcome
}

func headlessNotice(run apps.Run) pane.Notice {
	text := "The view has run; Detail shows its picture."
	if run.Picture == nil {
		text = "The view was removed before it settled, so there is no picture."
	}
	return pane.Notice{Text: text + sandboxNote(run)}
}

func sandboxNote(run apps.Run) string { return style.TextIf(run.Unsandboxed, " "+apps.UnsandboxedNote) }
