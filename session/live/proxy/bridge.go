package proxy

import (
	"bufio"
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/process"
	"github.com/mcparley/mcparley/session/live/transport"
)

// maxPending bounds the host's messages that wait for their turn, and its requests that wait for an answer.
const maxPending = 1024

// bridge is a proxy between a stdio host and an HTTP server.
type bridge struct {
	proxy   Proxy
	conn    *transport.Conn
	log     *frameLog
	ctx     context.Context
	end     context.CancelCauseFunc
	queue   chan *hostMessage
	running sync.WaitGroup
	tools   toolHeaders

	mu     sync.Mutex
	open   map[string]*hostMessage // by the ids of their requests
	modern bool                    // the host's latest request used 2026-07-28 or later

	writing sync.Mutex
	host    *bufio.Writer
}

// Bridge offers the server at the target's URL on the given streams, until stdin or ctx ends.
// It fails if the server's session is lost, since a stdio host can get a new one only by a restart.
func (p Proxy) Bridge(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	log := &frameLog{record: p.Record}
	defer log.end()
	b := &bridge{proxy: p, queue: make(chan *hostMessage, maxPending), open: map[string]*hostMessage{}}
	b.host = bufio.NewWriterSize(stdout, bufferSize)
	b.log = log
	b.ctx, b.end = context.WithCancelCause(context.WithoutCancel(ctx))
	defer b.end(nil)
	dialer := &transport.Dialer{Target: p.Target, Capture: rewritingLog{log, p.Rewrite}}
	var err error
	if b.conn, err = dialer.Dial(transport.Handler{Relay: b.deliver, ParamHeaders: b.tools.headersFor}); err != nil {
		return err
	}
	go b.read(stdin)
	b.running.Go(b.dispatch)
	select {
	case <-ctx.Done():
		b.end(nil)
	case <-b.ctx.Done():
	case <-b.conn.Life().Done():
		b.end(context.Cause(b.conn.Life()))
	}
	// A host that is not reading must not delay the exit.
	closing, closed := context.WithTimeout(context.Background(), flushTimeout)
	go func() {
		defer closed()
		b.running.Wait()
		_ = b.conn.Close() // Only recording can fail, and ours does not.
	}()
	<-closing.Done()
	cause := context.Cause(b.ctx)
	if cause != b.ctx.Err() { //nolint:errorlint // Only our own ending has no cause.
		return b.conn.Explain(cause)
	}
	return nil
}

// rewritingLog records the server's messages as the host will get them.
type rewritingLog struct {
	log     *frameLog
	rewrite Rewrite
}

// NewConnection returns 0, since a bridge has one connection.
func (rewritingLog) NewConnection() int { return 0 }

func (r rewritingLog) Append(frames ...capture.Frame) error {
	for i := range frames {
		if frames[i].From == capture.Server {
			r.rewrite.apply(&frames[i])
		}
	}
	r.log.add(frames...)
	return nil
}

func (b *bridge) read(stdin io.Reader) {
	defer close(b.queue)
	var framer process.Framer
	buffer := make([]byte, process.ReadSize)
	for b.ctx.Err() == nil {
		n, err := stdin.Read(buffer)
		for line := range strings.Lines(framer.Complete(buffer[:n])) {
			b.enqueue(line)
		}
		if framer.Pending() > b.proxy.limit() {
			b.end(errEndlessLine)
		} else if err != nil {
			b.enqueue(framer.Take())
			time.AfterFunc(hostExitTimeout, func() { b.end(nil) })
			return
		}
	}
}

// enqueue queues a line from the host, unless it cannot wait.
func (b *bridge) enqueue(line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	frame := parse(capture.Body, capture.Client, line)
	if frame.Damage != "" {
		frame.Text = line
	}
	m := b.newHostMessage(frame)
	if outcomeOf(m.frame.Msg) != "" {
		go b.send(m) // The server may need this response before it ends what the queue waits for.
		return
	}
	if m.method == mcp.Cancelled && b.cancel(m) {
		return
	}
	if !b.admit(m) {
		for _, id := range m.ids {
			b.write(internalError(id, tooManyPending))
		}
		m.cancel()
		return
	}
	select {
	case b.queue <- m:
	case <-b.ctx.Done():
	}
}

// dispatch runs requests side by side. A handshake or a notification goes alone, so that nothing overtakes it.
func (b *bridge) dispatch() {
	var answered sync.WaitGroup
	for {
		var m *hostMessage
		select {
		case m = <-b.queue:
		case <-b.ctx.Done():
			answered.Wait()
			return
		}
		switch {
		case m == nil: // The host has left, and may still read its answers.
			answered.Wait()
			b.end(nil)
			return
		case len(m.ids) == 0 || m.method == mcp.Initialize:
			b.send(m)
		case m.method == mcp.Listen:
			b.running.Go(func() { b.send(m) })
		default:
			answered.Go(func() { b.send(m) })
		}
	}
}

// deliver gives the host a message from the server.
func (b *bridge) deliver(message rawjson.Value) {
	frame := capture.Frame{From: capture.Server, Msg: message}
	b.proxy.Rewrite.apply(&frame)
	if !frame.Msg.IsArray() {
		if message := b.matchResponse(frame.Msg); message.Exists() {
			b.write(message)
		}
		return
	}
	var batch []string
	for _, item := range frame.Msg.Items() {
		if message := b.matchResponse(item); message.Exists() {
			batch = append(batch, string(message))
		}
	}
	if len(batch) > 0 {
		b.write(rawjson.Value("[" + strings.Join(batch, ",") + "]"))
	}
}

func (b *bridge) write(message rawjson.Value) {
	b.writing.Lock()
	defer b.writing.Unlock()
	_, _ = b.host.WriteString(string(message)) // Flush reports a failure.
	_ = b.host.WriteByte('\n')
	if b.host.Flush() != nil {
		b.end(nil)
	}
}
