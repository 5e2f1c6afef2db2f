package savedcalls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
)

// DefaultTaskTimeout bounds the task of a call unless the user gives a timeout.
const DefaultTaskTimeout = 2 * time.Minute

// Options say how to read and run a file.
type Options struct {
	Environment []string      // NAME=value settings, for ${NAME}
	TaskTimeout time.Duration // 0 means DefaultTaskTimeout
	MayBeEmpty  bool          // the file need not exist or hold a call, since Save can add the first
}

// Runner runs the calls of one file. It is safe for concurrent use.
type Runner struct {
	path      string
	options   Options
	turn      *semaphore.Weighted // held through a RunAll
	running   atomic.Pointer[runningCall]
	recording *capture.Writer

	mu        sync.Mutex
	calls     []Call
	variables variables
}

// Open reads a file. The error for a slip, or for a variable that is not set, names the line.
func Open(path string, options Options) (*Runner, error) {
	r := &Runner{
		path: path, options: options, turn: semaphore.NewWeighted(1), variables: parseVariables(options.Environment),
	}
	text, err := r.read()
	if err != nil {
		return nil, err
	}
	if r.calls, err = parse(path, text, r.variables); err != nil {
		return nil, err
	}
	if r.calls == nil && !options.MayBeEmpty {
		return nil, fmt.Errorf("%s has no calls; under the line calls:, add one such as \"- tool: add\"", path)
	}
	return r, nil
}

func (r *Runner) read() (string, error) {
	text, err := files.Read(r.path)
	if errors.Is(err, fs.ErrNotExist) && r.options.MayBeEmpty {
		return "", nil
	}
	return text, err
}

// Attach must be called once, before any call runs, with the capture that the client writes.
// It returns the Answerer for that client, which passes to other what no saved call answers. Other may be nil.
func (r *Runner) Attach(recording *capture.Writer, other client.Answerer) client.Answerer {
	r.recording = recording
	return answerer{runner: r, other: other}
}

// Path returns the file's path, as it was given.
func (r *Runner) Path() string { return r.path }

// Calls returns the calls as they were last read. The caller must not change them.
func (r *Runner) Calls() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls
}

// Running returns the name of the call that is under way, or "".
func (r *Runner) Running() string {
	if call := r.running.Load(); call != nil {
		return call.Name
	}
	return ""
}

// Reload reads the file again. After an error, Calls stays as it was.
func (r *Runner) Reload() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	text, err := r.read()
	if err != nil {
		return err
	}
	// A variable that is not set fails only its own call, since a running program cannot be given another.
	calls, err := parse(r.path, text, nil)
	if err == nil {
		r.calls = calls
	}
	return err
}

// RunAll reads the file again, and runs its calls in order on a connected client. It waits for an earlier RunAll.
// If a call ends the server, the next call starts it again.
// An unmet expectation is no error. A slip in the file is, and so is a Restart or Close of the client meanwhile,
// which gives context.Canceled.
func (r *Runner) RunAll(ctx context.Context, c *client.Client) (verdicts []capture.SavedCall, err error) {
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.turn.Release(1)
	if err := r.Reload(); err != nil {
		return nil, err
	}
	mayRestart := true
	for _, call := range r.Calls() {
		if lost := c.State().Err; lost != nil && !interrupted(lost) && mayRestart {
			mayRestart = c.Restart(ctx) == nil
			_ = c.Survey(ctx) // The rules judge a result by its tool's definition. A list that fails is a finding.
		}
		outcome, err := r.Run(ctx, c, call)
		if err != nil {
			return verdicts, err
		}
		verdicts = append(verdicts, outcome.Verdict)
	}
	return verdicts, nil
}

func interrupted(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, client.ErrConnecting)
}

// Outcome is how one call ended.
type Outcome struct {
	Verdict capture.SavedCall
	Result  rawjson.Value // as client.Run returns it
	Failure error         // likewise
}

// Run runs one call to its end, and records the verdict. Only one call may run at a time.
// It fails only if the call is interrupted, or the verdict cannot be recorded.
func (r *Runner) Run(ctx context.Context, c *client.Client, call Call) (Outcome, error) {
	conn, connected := c.ConnectionNumber()
	if !connected {
		conn = r.recording.Connections() - 1 // the attempt that failed
	}
	var outcome Outcome
	expanded, err := r.expand(call)
	outcome.Failure = err
	if err == nil {
		outcome.Result, outcome.Failure = r.send(ctx, c, expanded)
	}
	if ctx.Err() != nil || interrupted(outcome.Failure) {
		return outcome, cmp.Or(ctx.Err(), context.Canceled)
	}
	outcome.Verdict = capture.SavedCall{
		File: r.path, Line: call.Line, Number: call.Number, Name: call.Name, Tool: call.Tool, Fails: call.Fails,
		Unmet: judge(call, expanded, outcome.Result, outcome.Failure),
	}
	frame := outcome.Verdict.Frame()
	frame.Conn = conn
	return outcome, r.recording.Append(frame)
}

// expand gives a call the values of its variables, and has the recording mask those values.
func (r *Runner) expand(call Call) (Call, error) {
	r.mu.Lock()
	e := expander{variables: maps.Clone(r.variables)}
	r.mu.Unlock()
	expanded, err := e.call(call)
	for _, secret := range e.secrets {
		r.recording.LearnSecrets([]string{"SECRET=" + secret})
	}
	return expanded, err
}

func (r *Runner) send(ctx context.Context, c *client.Client, call Call) (rawjson.Value, error) {
	r.running.Store(&runningCall{Call: call})
	defer r.running.Store(nil)
	return c.Run(ctx, client.Request{
		Method:    mcp.CallTool,
		Params:    rawjson.Object{}.With("name", rawjson.Quote(call.Tool)).With("arguments", call.Arguments).Value(),
		TaskLimit: cmp.Or(r.options.TaskTimeout, DefaultTaskTimeout),
	})
}
