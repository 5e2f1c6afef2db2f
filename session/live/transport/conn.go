package transport

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// answerTimeout is how long Close waits for answers to the server's requests to go out.
const answerTimeout = 500 * time.Millisecond

var errClosed = errors.New("the connection is closed")

// Recorder takes frames and numbers connections, as a capture.Writer does.
type Recorder interface {
	Append(frames ...capture.Frame) error
	NewConnection() int
}

// Dialer opens connections to one target, and numbers their HTTP exchanges within one capture.
type Dialer struct {
	Target  Target
	Capture Recorder
	// Clock is held while Target.Authorize has a request.
	Clock Clock

	launcher    atomic.Pointer[Launcher]
	newest      atomic.Int64 // the number of the latest connection
	exchanges   atomic.Int64
	authorizing sync.Once
	authorized  http.RoundTripper
}

// link is what differs between transports.
type link interface {
	// send records and transmits a message. If the message is a request, waiting is its call.
	send(ctx context.Context, text string, waiting *call) error
	// close ends the connection and records the ending.
	close()
}

// Conn is one connection: a server's process, or a session with an HTTP server. It is safe for concurrent use.
type Conn struct {
	dialer   *Dialer
	handler  Handler
	launcher *Launcher // nil unless the client acts as a host
	number   int
	link     link
	ctx      context.Context // its cause is why the connection ended
	fail     context.CancelCauseFunc
	calls    calls
	tail     outputTail
	closed   sync.Once

	answering      workGroup
	answerCtx      context.Context // ends when Close stops waiting for answers
	cancelAnswers  context.CancelFunc
	serverRequests sync.Map // of context.CancelFunc, for the server's open requests
}

// Reply is a server's response to a request.
type Reply struct {
	Message rawjson.Value
	Status  int // of the HTTP response that carried it, if any
}

// Dial opens the next connection. It starts a stdio server, but sends nothing.
func (d *Dialer) Dial(handler Handler) (*Conn, error) {
	c := &Conn{dialer: d, handler: handler, launcher: d.launcher.Load(), number: d.Capture.NewConnection()}
	d.newest.Store(int64(c.number))
	c.ctx, c.fail = context.WithCancelCause(context.Background())
	c.answerCtx, c.cancelAnswers = context.WithCancel(c.ctx)
	if c.launcher != nil {
		if err := c.record(c.launcher.event(d.Target)); err != nil {
			return nil, err
		}
	}
	open := openStdio
	if d.Target.URL != "" {
		open = openHTTP
	}
	if err := open(c); err != nil {
		return nil, errors.Join(c.Explain(err), c.record(capture.Frame{Event: capture.Fail, Text: c.Describe(err)}))
	}
	return c, nil
}

// Request sends a request and waits for its response. If ctx ends first, it gives up the request's HTTP stream.
func (c *Conn) Request(ctx context.Context, request rawjson.Value) (Reply, error) {
	return c.request(ctx, request.Get("id"), oneLine(request))
}

func (c *Conn) request(ctx context.Context, id rawjson.Value, text string) (Reply, error) {
	waiting := c.calls.add(id)
	defer c.calls.remove(waiting)
	err := c.send(ctx, text, waiting)
	if err == nil {
		err = c.await(ctx, waiting)
	}
	if waiting.answered() {
		return waiting.reply, nil
	}
	return Reply{}, err
}

func (c *Conn) await(ctx context.Context, waiting *call) error {
	select {
	case <-waiting.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.ctx.Done():
		return context.Cause(c.ctx)
	}
}

// Send sends a message that gets no response.
func (c *Conn) Send(ctx context.Context, message rawjson.Value) error {
	return c.send(ctx, oneLine(message), nil)
}

func oneLine(message rawjson.Value) string {
	return capture.Body(capture.Client, string(message)).Content()
}

// Raw sends text exactly as it is, as a line or a body. It waits for a response only if the text is a request.
func (c *Conn) Raw(ctx context.Context, text string) (Reply, error) {
	if message, _ := rawjson.Parse(text); message.Get("method").Exists() && message.Get("id").Exists() {
		return c.request(ctx, message.Get("id"), text)
	}
	return Reply{}, c.send(ctx, text, nil)
}

// Number is what the capture's frames of this connection have as Conn.
func (c *Conn) Number() int { return c.number }

// Life returns a context that ends with the connection. Its cause says why.
func (c *Conn) Life() context.Context { return c.ctx }

func (c *Conn) send(ctx context.Context, text string, waiting *call) error {
	if err := context.Cause(c.ctx); err != nil {
		return err
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return c.link.send(ctx, text, waiting)
}

// Close ends the server's process tree or the HTTP session, and records the ending. It fails only if recording has.
func (c *Conn) Close() error {
	c.closed.Do(func() {
		// A request that the user has left open is refused, so that the server is not left waiting.
		defer time.AfterFunc(answerTimeout/2, c.cancelAnswers).Stop()
		select {
		case <-c.answering.closeAndWait():
		case <-time.After(answerTimeout):
		}
		c.fail(errClosed)
		c.link.close()
	})
	return c.record()
}

// Abort fails the connection, and records why. It must still be closed.
func (c *Conn) Abort(cause error) {
	c.fail(cause)
	defer bug.Recover(c.fail) // The cause may be a panic in recording.
	c.RecordFailure(cause)
}

// RecordFailure records why the client gave something up, where no other frame shows that. The connection stays open.
func (c *Conn) RecordFailure(cause error) {
	_ = c.record(capture.Frame{Event: capture.Fail, Text: cause.Error()}) // Close reports a failure.
}

// record appends frames to the capture. A connection that cannot be recorded fails.
func (c *Conn) record(frames ...capture.Frame) error {
	for i := range frames {
		frames[i].Conn = c.number
	}
	err := c.dialer.Capture.Append(frames...)
	if err != nil {
		c.fail(err)
	}
	return err
}
