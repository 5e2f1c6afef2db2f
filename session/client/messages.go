package client

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

func envelope(id rawjson.Value) rawjson.Object {
	return rawjson.Object{}.With("jsonrpc", `"2.0"`).With("id", id)
}

// message returns a request, or a notification if id is absent.
func message(id rawjson.Value, method string, params rawjson.Value) rawjson.Value {
	return envelope(id).With("method", rawjson.Quote(method)).With("params", params).Value()
}

func single(key string, value rawjson.Value) rawjson.Value {
	return rawjson.Object{}.With(key, value).Value()
}

func cancellation(id rawjson.Value, cause error) rawjson.Value {
	reason := "The user cancelled the request."
	if errors.Is(cause, context.DeadlineExceeded) {
		reason = "The request timed out."
	}
	return message("", protocol.Cancelled, rawjson.Object{}.With("requestId", id).With("reason", rawjson.Quote(reason)).Value())
}

func (c *Client) info() rawjson.Value {
	return rawjson.Object{}.With("name", `"mcparley"`).With("version", rawjson.Quote(cmp.Or(c.options.Version, "unknown"))).Value()
}

func (c *Client) capabilities() rawjson.Value {
	if extensions := *c.extensions.Load(); len(extensions) > 0 {
		return single("extensions", extensions.Value())
	}
	return "{}"
}

// withMeta adds what every modern request carries.
func (c *Client) withMeta(params rawjson.Value, version string) rawjson.Value {
	meta := rawjson.Object{}.
		With(protocol.MetaVersion, rawjson.Quote(version)).
		With(protocol.MetaClientInfo, c.info()).
		With(protocol.MetaCapabilities, c.capabilities())
	for key, value := range params.Get("_meta").Members() {
		meta = meta.With(key, value)
	}
	return params.Object().With("_meta", meta.Value()).Value()
}

func (c *Client) initializeParams(version string) rawjson.Value {
	return rawjson.Object{}.
		With("protocolVersion", rawjson.Quote(version)).
		With("capabilities", c.capabilities()).
		With("clientInfo", c.info()).
		Value()
}
