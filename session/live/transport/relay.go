package transport

import (
	"context"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

type originalKey struct{}

// Relay sends another client's message or batch to an HTTP server, and waits until the requests in it, which have the
// given ids, are answered. Handler.Relay gets the answers, except an error that refuses the whole: that is returned.
func (c *Conn) Relay(ctx context.Context, frame capture.Frame, ids []rawjson.Value) (refusal Reply, err error) {
	ctx = context.WithValue(ctx, originalKey{}, frame.Original)
	if len(ids) == 0 {
		return Reply{}, c.send(ctx, frame.Content(), nil)
	}
	whole := &call{done: make(chan struct{})}
	for _, id := range ids {
		part := c.calls.add(id)
		defer c.calls.remove(part)
		whole.parts = append(whole.parts, part)
	}
	err = c.send(ctx, frame.Content(), whole)
	if whole.answered() && whole.reply.Message.Get("error").Exists() && whole.hasOpenParts() {
		return whole.reply, nil
	}
	for _, part := range whole.parts {
		if err == nil {
			err = c.await(ctx, part)
		}
	}
	if !whole.hasOpenParts() {
		return Reply{}, nil
	}
	return Reply{}, err
}

func (c *call) hasOpenParts() bool {
	return slices.ContainsFunc(c.parts, func(part *call) bool { return !part.answered() })
}

// relay passes a message on to the other client. It drops the body of an HTTP error that answers no request.
func (c *Conn) relay(reply Reply, owner *call) {
	first := reply.Message
	if first.IsArray() {
		first = first.Get("0")
	}
	envelope := first.Object()
	refused := reply.Status >= http.StatusBadRequest
	id := envelope.Get("id")
	identified := id.Exists() && id.Kind() != rawjson.KindNull
	isError := reply.Message.IsObject() && envelope.Get("error").Get("code").Exists()
	isResponse := identified && (envelope.Get("result").Exists() || envelope.Get("error").Exists())
	switch {
	case owner != nil && isError && (len(owner.parts) == 1 || refused || !identified):
		owner.resolve(reply)
		return
	case owner == nil && refused, !isResponse && !envelope.Get("method").Exists():
		return
	}
	// The calls are looked up first, since the other client may use an id again as soon as it has the response.
	answers := c.answersIn(reply.Message)
	c.handler.Relay(reply.Message)
	for waiting, message := range answers {
		waiting.resolve(Reply{message, reply.Status})
	}
	if owner != nil && !owner.hasOpenParts() {
		owner.resolve(reply)
	}
}

// answersIn returns the calls that a message or batch answers, each with its response.
func (c *Conn) answersIn(body rawjson.Value) map[*call]rawjson.Value {
	answers := map[*call]rawjson.Value{}
	for message := range mcp.Messages(body) {
		envelope := message.Object()
		if !envelope.Get("id").Exists() || envelope.Get("method").Exists() {
			continue
		}
		if waiting := c.calls.find(envelope.Get("id")); waiting != nil {
			answers[waiting] = message
		}
	}
	return answers
}
