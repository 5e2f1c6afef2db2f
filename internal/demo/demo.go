// Package demo holds a real conversation between our client and a built-in server, with a few faults to find.
package demo

import (
	"context"
	"errors"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/transport"
)

// Pace is a beat at which the conversation is easy to follow, and takes about six seconds.
const Pace = 400 * time.Millisecond

// advertised holds two of the faults: the media type is a draft's, and "alerts" is misspelt.
var advertised = rawjson.Object{
	{Key: protocol.UI, Value: `{"mimeTypes":["text/html+mcp"]}`},
	{Key: "com.example/units", Value: `{"systems":["metric"],"precision":1}`},
	{Key: "com.example/alrets", Value: `{}`},
}

// Header returns the header for the demo's capture.
func Header() capture.Header { return capture.Header{Transport: "stdio", Label: "weather"} }

// Run records the conversation, which takes about fifteen beats of pace.
// Unless pace is 0, it then stays connected until ctx ends. The end of ctx is no error.
func Run(ctx context.Context, recording *capture.Writer, pace time.Duration) error {
	server := &weather{beat: func() { wait(ctx, pace) }, pollInterval: pace}
	c, err := client.Connect(ctx, transport.Target{Serve: server.serve}, recording, client.Options{Extensions: advertised, Version: "demo"})
	if err == nil {
		if err = converse(ctx, c, server.beat); err == nil && pace > 0 {
			<-ctx.Done()
		}
		if closeErr := c.Close(); closeErr != nil {
			return closeErr
		}
	}
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		return nil
	}
	return err
}

func wait(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

func converse(ctx context.Context, c *client.Client, beat func()) error {
	beat()
	if err := c.Survey(ctx); err != nil {
		return err
	}
	for _, params := range []rawjson.Value{
		`{"name":"forecast","arguments":{"city":"Lisbon"},"_meta":{"progressToken":"forecast"}}`,
		`{"name":"report","arguments":{"city":"Lisbon"}}`,
		`{"name":"chart","arguments":{"city":"Lisbon"}}`,
	} {
		beat()
		beat()
		_, err := c.Call(ctx, protocol.CallTool, params)
		if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == protocol.CodeMissingCapability {
			beat()
			err = callAsTask(ctx, c, params, beat)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func callAsTask(ctx context.Context, c *client.Client, params rawjson.Value, beat func()) error {
	c.Advertise(advertised.With(protocol.Tasks, "{}"))
	defer c.Advertise(advertised)
	task, err := c.Call(ctx, protocol.CallTool, params)
	for err == nil && task.Get("status").Text() == "working" {
		beat()
		task, err = c.Call(ctx, protocol.GetTask, rawjson.Object{}.With("taskId", task.Get("taskId")).Value())
	}
	return err
}
