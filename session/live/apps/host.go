package apps

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
)

var (
	errCancelled = errors.New("the user cancelled the call")
	errClosed    = errors.New("the host was closed")
)

// Host runs one call's view. It is safe for concurrent use.
type Host struct {
	options Options
	offer   offer
	runner  runner
	site    site

	ctx        context.Context // ends with Close, or with a failure of the host itself
	stop       context.CancelCauseFunc
	cancelCall context.CancelCauseFunc
	workers    sync.WaitGroup
	started    chan *view // holds the first view that nobody has taken

	conn atomic.Int64 // the MCP connection, which changes when the server restarts

	mu       sync.Mutex    // guards what follows, and every view
	tool     rawjson.Value // as last listed
	resource resource
	display  Display
	call     *callOutcome // nil while the tool runs
	page     *page        // nil while no browser shows the page
	view     *view        // nil while none is loaded
	loads    int
}

// runner describes the browser in which the view runs.
type runner struct {
	headless    bool
	unsandboxed bool
	spinTimeout time.Duration
}

// callOutcome is a result, or else why there is none.
type callOutcome struct {
	Result  rawjson.Value `json:"result,omitempty"`
	Failure string        `json:"failure,omitempty"` // for the user
	Reason  string        `json:"-"`                 // for the view
}

// Start reads the view, calls the tool, and serves the host's page on loopback until Close.
// The view loads when a browser opens URL. The context bounds only the reading.
func Start(ctx context.Context, options Options) (*Host, error) {
	return start(ctx, options, runner{spinTimeout: attendedSpinTimeout})
}

func start(ctx context.Context, options Options, runner runner) (*Host, error) {
	if err := options.Display.Check(); err != nil {
		return nil, err
	}
	read, err := readResource(ctx, options.Server, options.Tool)
	if err != nil {
		return nil, err
	}
	options.Arguments = cmp.Or(options.Arguments, "{}")
	h := &Host{options: options, offer: newOffer(options), runner: runner, resource: read, started: make(chan *view, 1)}
	h.tool = options.Tool
	h.conn.Store(int64(options.Conn))
	h.display = Display{Width: h.offer.width(), Mode: Inline}.with(options.Display)
	h.ctx, h.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	if err := (webServer{h}).serve(); err != nil {
		h.stop(err)
		return nil, err
	}
	h.callTool()
	return h, nil
}

// URL returns the address of the host's page. It holds the token, so it is for the user alone.
func (h *Host) URL() string { return h.site.pageOrigin + "/#" + h.site.token }

// Result returns the tool's result. It is absent while the tool runs, and if the call failed.
func (h *Host) Result() (result rawjson.Value) {
	h.locked(func() {
		if h.call != nil {
			result = h.call.Result
		}
	})
	return result
}

// CancelCall cancels the tool's call, if that is still running, and tells the view.
func (h *Host) CancelCall() { h.cancelCall(errCancelled) }

// Close tears the view down and stops serving. It returns the failure of the host itself, if there was one.
func (h *Host) Close() error {
	h.removeView(capture.EndClosed)
	h.stop(errClosed)
	h.locked(func() { h.setPage(nil) })
	h.workers.Wait()
	if err := context.Cause(h.ctx); !errors.Is(err, errClosed) {
		return err
	}
	return nil
}

func (h *Host) toolName() string { return h.options.Tool.Get("name").Text() }

func (h *Host) callTool() {
	ctx, cancel := context.WithCancelCause(h.ctx)
	h.cancelCall = cancel
	h.spawn(func() {
		outcome := h.outcomeOfCall(ctx)
		h.locked(func() {
			h.call = &outcome
			h.page.send(showOutcome, outcome)
			if h.view != nil {
				h.view.deliverOutcome()
			}
		})
	})
}

func (h *Host) outcomeOfCall(ctx context.Context) callOutcome {
	if h.options.Result.Exists() {
		return callOutcome{Result: h.options.Result}
	}
	params := rawjson.Object{}.With("name", rawjson.Quote(h.toolName())).With("arguments", h.options.Arguments)
	result, err := h.options.Server.Run(ctx, client.Request{Method: mcp.CallTool, Params: params.Value()})
	switch {
	case err == nil:
		return callOutcome{Result: result}
	case ctx.Err() != nil:
		return callOutcome{Failure: context.Cause(ctx).Error(), Reason: context.Cause(ctx).Error()}
	}
	return callOutcome{Failure: err.Error(), Reason: errorForView(err).Get("message").Text()}
}

// setPage lets go of the page that showed the view, if any, and takes another, which may be nil.
func (h *Host) setPage(next *page) {
	if h.view != nil {
		h.view.end(capture.EndPageGone, "")
	}
	if h.page != nil {
		h.page.close()
	}
	h.page = next
}

// removeView tears down the view, if there is one, and waits until it is gone.
func (h *Host) removeView(reason capture.EndReason) {
	var leaving *view
	h.locked(func() {
		leaving = h.view
		if leaving != nil {
			leaving.tearDown(reason)
		}
	})
	if leaving != nil {
		<-leaving.ctx.Done()
	}
}

// record leaves a failure to write for the recording's Close to report.
func (h *Host) record(payload capture.ViewPayload) {
	_ = h.options.Recording.Append(capture.ViewFrame(int(h.conn.Load()), payload))
}

func (h *Host) locked(work func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	work()
}

// spawn runs work that Close waits for. A panic in it stops the host.
func (h *Host) spawn(work func()) {
	h.workers.Go(func() {
		defer bug.Recover(h.stop)
		work()
	})
}
