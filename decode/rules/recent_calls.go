package rules

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// recentCalls remembers requests after they have ended, by their id or by their progress token.
type recentCalls struct {
	nameOf func(*decode.Call) rawjson.Value
	// A name is the same for 7 and "7", so that one of the wrong type still finds its call.
	ofClient, ofServer recent[string, *recentCall]
}

type recentCall struct {
	*decode.Call
	progress rawjson.Value // the last that was reported
}

// add is a hook for requests.
func (r *recentCalls) add(m *decode.Message, _ report) {
	if name := r.nameOf(m.Call); name.Exists() {
		r.of(m.From).put(mcp.LooseIDKey(name), &recentCall{Call: m.Call})
	}
}

func (r *recentCalls) find(from capture.Source, name rawjson.Value) *recentCall {
	return r.of(from).get(mcp.LooseIDKey(name))
}

func (r *recentCalls) of(side capture.Source) *recent[string, *recentCall] {
	if side == client {
		return &r.ofClient
	}
	return &r.ofServer
}

// forgot reports whether a call has been dropped.
func (r *recentCalls) forgot() bool { return r.ofClient.forgot || r.ofServer.forgot }

// isOpen reports whether a call's sender still waits for the answer.
func isOpen(call *decode.Call) bool { return !call.Answered() && call.Cancelled == nil }

// isIdentifier reports whether a value can be an id or a token. Any other is a fault of the message's shape.
func isIdentifier(value rawjson.Value) bool {
	return value.IsString() || value.Kind() == rawjson.KindNumber
}
