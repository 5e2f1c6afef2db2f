package rules

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const maxRecent = 1_000

// recent is a map that keeps at least its latest maxRecent entries, and at most twice as many.
type recent[K comparable, V any] struct {
	newer, older map[K]V
	forgot       bool // an entry has been dropped
}

func (r *recent[K, V]) put(key K, value V) {
	if len(r.newer) >= maxRecent {
		r.forgot = r.older != nil
		oldest := r.older
		clear(oldest) // Its memory is used again.
		r.older = r.newer
		r.newer = oldest
	}
	if r.newer == nil {
		r.newer = map[K]V{}
	}
	r.newer[key] = value
}

// get returns the zero V for a key that is not there.
func (r *recent[K, V]) get(key K) V {
	if value, found := r.newer[key]; found {
		return value
	}
	return r.older[key]
}

// recordedFromStart reports whether the capture holds all that was said on a connection so far.
func recordedFromStart(c *decode.Connection) bool {
	return (c.Protocol.Handshake != nil || c.Protocol.Discover != nil) && !c.Damaged && c.Overflow == ""
}

// recentCalls remembers requests after they have ended, by their id or by their progress token.
type recentCalls struct {
	nameOf func(*decode.Call) rawjson.Value
	calls  recent[callName, *recentCall]
}

// callName is the same for 7 and "7", so that a name of the wrong type still finds its call.
type callName struct {
	from capture.Source
	name string
}

type recentCall struct {
	*decode.Call
	progress rawjson.Value // the last that was reported
}

func (r *recentCalls) observe(m *decode.Message) {
	if m.Kind != decode.Request {
		return
	}
	if name := r.nameOf(m.Call); name.Exists() {
		r.calls.put(callName{m.From, mcp.LooseIDKey(name)}, &recentCall{Call: m.Call})
	}
}

func (r *recentCalls) find(from capture.Source, name rawjson.Value) *recentCall {
	return r.calls.get(callName{from, mcp.LooseIDKey(name)})
}

// isOpen reports whether a call's sender still waits for the answer.
func isOpen(call *decode.Call) bool { return !call.Answered() && call.Cancelled == nil }

// isIdentifier reports whether a value can be an id or a token. Any other is a fault of the message's shape.
func isIdentifier(value rawjson.Value) bool {
	return value.IsString() || value.Kind() == rawjson.KindNumber
}
