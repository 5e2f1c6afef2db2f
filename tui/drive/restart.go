package drive

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcparley/mcparley/internal/lib/wait"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
)

// reconnectPauses give the server behind a URL time to restart, which something else has to do.
var reconnectPauses = []time.Duration{time.Second, time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second}

// restarter restarts the server, has the calls repeated after a save, and says what changed.
type restarter struct {
	env      pane.Env
	driver   *Driver
	repeater *repeater
	loops    loopGuard
	latest   *restart // nil before the first
}

// restart is one restart, with all that follows from it.
type restart struct {
	ctx    context.Context // ends when the next restart begins
	cancel context.CancelFunc
	files  []string // those that were saved; none if the user pressed the key
	before diff.Run

	running    bool
	failed     bool          // the server did not start
	end        *session.Mark // set while the session has yet to read all that the restart recorded
	remarks    []string
	comparison *diff.Comparison // nil until there is one
}

// background runs work, and drops what it returns if another restart has begun by then.
func (r *restart) background(host pane.Host, work func() job.Apply) {
	host.Background(func() job.Apply {
		apply := work()
		return func() {
			if r.ctx.Err() == nil {
				apply()
			}
		}
	})
}

func (t *restarter) filesSaved(files []string) {
	now := t.env.State.Now()
	if t.isBusy() {
		t.loops.noteActivity(now)
	}
	if t.loops.isLoop(files, now) {
		t.env.Host.Notify(pane.Notice{Failed: true, Text: nameFiles(files) + " changes each time the server runs, so " +
			"the restarts have stopped. Add the file to .gitignore, or give --watch a smaller folder."})
		return
	}
	t.start(files)
}

func (t *restarter) isBusy() bool {
	return t.latest != nil && t.latest.running || len(t.driver.calls.running) > 0
}

func (t *restarter) start(files []string) {
	d := t.driver
	r := &restart{files: files, before: t.currentRun(), running: true}
	r.ctx, r.cancel = context.WithCancel(t.env.Host.Context())
	if previous := t.latest; previous != nil {
		previous.cancel()
		if previous.comparison == nil { // The user has yet to hear of its changes.
			r.before = previous.before
		}
	}
	t.latest = r
	d.calls.serverStarted()
	t.env.Navigator.FollowLatest()
	t.env.Host.Notify(pane.Notice{Text: r.cause() + "Restarting…"})
	pauses := []time.Duration{0}
	if files != nil && t.env.State.Session().Header.URL != "" {
		pauses = reconnectPauses
	}
	viewIsIdle := !d.apps.isStarting() // See Driver.Reconnect.
	r.background(t.env.Host, func() job.Apply {
		if viewIsIdle && files == nil {
			_ = t.env.Views.Close() // A fault of the view's host must not stop a restart.
		} else if viewIsIdle {
			t.env.Views.Suspend()
		}
		err := connectAgain(r.ctx, d.client, pauses)
		return func() { t.connected(r, err) }
	})
}

// connectAgain makes one attempt after each pause, until the server answers.
func connectAgain(ctx context.Context, c *client.Client, pauses []time.Duration) (err error) {
	for _, pause := range pauses {
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
		if err = c.Restart(ctx); err == nil {
			return c.Survey(ctx)
		} else if errors.Is(err, context.Canceled) {
			break
		}
	}
	return err
}

func (t *restarter) connected(r *restart, err error) {
	t.driver.ClientChanged()
	if errors.Is(err, context.Canceled) { // The user has reconnected in another way.
		r.running = false
		return
	}
	r.failed = t.driver.state.Err != nil
	if err != nil && !r.failed {
		r.remarks = append(r.remarks, t.env.Hints.Text(err)+".")
	}
	if r.failed || r.files == nil {
		t.finish(r)
		return
	}
	t.env.Host.Notify(pane.Notice{Text: r.cause() + "Restarted."})
	t.repeater.repeat(r)
}

// finish has the changes reported once the session has read them.
func (t *restarter) finish(r *restart) {
	r.running = false
	r.end = new(t.env.State.Session().Mark())
	t.loops.noteActivity(t.env.State.Now())
}

func (t *restarter) sync(mayAsk bool) {
	r := t.latest
	if r == nil {
		return
	}
	source := t.env.State.Session()
	if r.end == nil {
		t.repeater.askIfDue(r, mayAsk)
		return
	}
	if frames, complete := source.FramesBefore(*r.end); !complete || frames > t.env.State.Status().Frames {
		return
	}
	r.end = nil
	before := r.before
	after := t.currentRun()
	if r.failed || after.Connection == before.Connection {
		after.Connection = 0
	}
	r.background(t.env.Host, func() job.Apply {
		comparison, err := diff.Restart(r.ctx, source, before, after)
		return func() { t.report(r, comparison, err) }
	})
}

func (t *restarter) report(r *restart, comparison *diff.Comparison, err error) {
	if err != nil {
		t.env.Host.Notify(pane.Notice{Text: "Cannot tell what changed: " + err.Error(), Failed: true})
		return
	}
	r.comparison = comparison
	if r.failed { // The banner of the connection has the cause, and needs the room.
		t.env.Host.Notify(pane.Notice{})
		return
	}
	t.env.Host.Notify(pane.Notice{Text: r.summary()})
}

// currentRun takes the connection that is open, or else the last that worked. A comparison may have opened others.
func (t *restarter) currentRun() diff.Run {
	summary := t.env.State.Summary()
	run := diff.Run{Findings: summary.Findings}
	for _, c := range slices.Backward(summary.Connections) {
		if c.Agreed && !c.Ended {
			run.Connection = c.Number
			break
		}
		if c.Agreed && run.Connection == 0 {
			run.Connection = c.Number
		}
	}
	return run
}
