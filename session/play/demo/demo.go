// Package demo holds a real conversation between our client and a built-in server, which has three faults to fix.
package demo

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/wait"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
)

// Pace is a pause with which the rows appear one by one, and the conversation takes about a second.
const Pace = 120 * time.Millisecond

// Fault is a mistake in the built-in server. Its value is the id of the rule that finds it.
type Fault string

// The server's faults.
const (
	MisspeltExtension Fault = "id-near-miss"
	WrongOutput       Fault = "tool-output-invalid"
	BlockedScript     Fault = "ui-load-blocked"
)

var advertised = rawjson.Object{
	{Key: mcp.Tasks, Value: `{}`},
	{Key: mcp.UI, Value: `{"mimeTypes":["` + mcp.AppMIME + `"]}`},
}

// Demo is a client of the built-in server.
type Demo struct {
	Client *client.Client
	pace   time.Duration

	mu    sync.Mutex
	fixed map[Fault]bool
}

// Header returns the header for the demo's capture.
func Header() capture.Header { return capture.Header{Transport: "stdio", Label: "weather"} }

// New returns a demo, for Play to connect. The end of ctx ends the server's pauses.
func New(ctx context.Context, recording *capture.Writer, pace time.Duration, answerer client.Answerer) *Demo {
	d := &Demo{pace: pace, fixed: map[Fault]bool{}}
	target := transport.Target{Serve: func(stdin io.Reader, stdout, stderr io.Writer) {
		server := weather{
			fixed:        d.fixedFaults(),
			pause:        func() { d.pause(ctx) },
			pollInterval: max(pace, time.Millisecond),
			stdout:       stdout,
			stderr:       stderr,
		}
		server.serve(stdin)
	}}
	d.Client = client.New(target, recording, client.Options{Version: "demo", Answerer: answerer})
	return d
}

// Run records the conversation with no pauses. The end of ctx is no error.
func Run(ctx context.Context, recording *capture.Writer) error {
	d := New(ctx, recording, 0, nil)
	err := d.Play(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		err = nil
	}
	return cmp.Or(d.Client.Close(), err)
}

// Fix takes a fault out of the server, from the server's next start.
func (d *Demo) Fix(fault Fault) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fixed[fault] = true
}

func (d *Demo) fixedFaults() map[Fault]bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.fixed)
}

// Play starts the server anew and holds the conversation. It leaves the client connected.
// It undoes a user's choice of extensions and of the protocol version, so that the requests are the same each time.
func (d *Demo) Play(ctx context.Context) error {
	d.Client.Advertise(advertised)
	if err := d.Client.SetProtocol(ctx, ""); err != nil {
		return err
	}
	if err := d.Client.Survey(ctx); err != nil {
		return err
	}
	for _, tool := range []string{"report", "chart", "forecast"} {
		d.pause(ctx)
		params := `{"name":` + rawjson.Quote(tool) + `,"arguments":{"city":"Lisbon"}}`
		if _, err := d.Client.Run(ctx, client.Request{Method: mcp.CallTool, Params: params}); err != nil {
			return err
		}
	}
	return nil
}

// pause waits, unless ctx ends first. The next request then reports that.
func (d *Demo) pause(ctx context.Context) { _ = wait.For(ctx, d.pace) }
