package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/transport"
)

// cancelLimit bounds the sending of a cancellation.
const cancelLimit = time.Second

// Error is a JSON-RPC error from the server.
type Error struct {
	Code    int
	Message string
	Data    rawjson.Value

	status int // of the HTTP response that carried it, if any
}

func (e *Error) Error() string { return fmt.Sprintf("%s (error %d)", e.Message, e.Code) }

// Call sends a request and returns its result, or an *Error if the server refuses it.
// Params is an object, or absent; what it has in _meta overrides the client's own entries.
// A call that times out, or whose context ends, is cancelled.
func (c *Client) Call(ctx context.Context, method string, params rawjson.Value) (rawjson.Value, error) {
	if params.Exists() {
		var err error
		if params, err = rawjson.Parse(string(params)); err != nil || !params.IsObject() {
			return "", fmt.Errorf("the parameters of %s must be a JSON object", method)
		}
	}
	s := c.session()
	result, err := c.call(ctx, s, method, params)
	if errors.Is(err, transport.ErrSessionExpired) {
		if s, err = c.renew(ctx, s); err != nil {
			return "", err
		}
		result, err = c.call(ctx, s, method, params)
	}
	if _, refused := errors.AsType[*Error](err); err != nil && !refused {
		err = s.conn.Explain(fmt.Errorf("%s failed: %w", method, err))
	}
	return result, err
}

func (c *Client) call(ctx context.Context, s *session, method string, params rawjson.Value) (rawjson.Value, error) {
	if err := context.Cause(ctx); err != nil {
		return "", err
	}
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	if s.modern {
		params = c.withMeta(params, s.version)
	}
	id := c.nextID()
	result, err := request(ctx, s.conn, id, method, params)
	// In modern HTTP, closing the request's stream was the cancellation.
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) && (!s.modern || c.dialer.Target.URL == "") {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelLimit)
		defer cancel()
		_ = s.conn.Send(ctx, cancellation(id, err)) // The call has failed already.
	}
	return result, err
}

func (c *Client) nextID() rawjson.Value { return rawjson.Marshal(c.lastID.Add(1)) }

func (c *Client) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return c.dialer.Clock.WithTimeout(ctx, c.options.Timeout, timeoutError(c.options.Timeout))
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("the server did not answer within %s; if it is only slow, raise --timeout", time.Duration(e))
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// request makes one round trip.
func request(ctx context.Context, conn *transport.Conn, id rawjson.Value, method string, params rawjson.Value) (rawjson.Value, error) {
	reply, err := conn.Request(ctx, message(id, method, params))
	if err != nil {
		return "", err
	}
	response := reply.Message.Object()
	if refusal := response.Get("error"); refusal.Exists() && refusal.Kind() != rawjson.KindNull {
		text := refusal.Get("message").Text()
		if !refusal.IsObject() {
			text = string(refusal)
		}
		return "", &Error{Code: refusal.Get("code").Int(), Message: text, Data: refusal.Get("data"), status: reply.Status}
	}
	return response.Get("result"), nil
}

// answer responds to a request from the server. The client declares no capability, so it owes only a ping.
func answer(_ context.Context, request rawjson.Value) rawjson.Value {
	response := envelope(request.Get("id"))
	if request.Get("method").Text() == protocol.Ping {
		return response.With("result", "{}").Value()
	}
	refusal := rawjson.Object{}.With("code", rawjson.Marshal(protocol.CodeMethodNotFound)).With("message", `"Method not found"`)
	return response.With("error", refusal.Value()).Value()
}
