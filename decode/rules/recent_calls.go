package rules

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// recentCalls remembers the latest maxRecent requests after they have ended, by their id or by their progress token.
// It is a ring and no map, since every request is added and few are looked for.
type recentCalls struct {
	nameOf func(*decode.Call) rawjson.Value
	ring   []recentCall
	added  int
}

type recentCall struct {
	*decode.Call
	name     string        // the same for 7 and "7", so that a name of the wrong type still finds its call
	progress rawjson.Value // the last that was reported
}

// add is a hook for requests.
func (r *recentCalls) add(m *decode.Message, _ report) {
	name := r.nameOf(m.Call)
	if !name.Exists() {
		return
	}
	if len(r.ring) < maxRecent {
		r.ring = append(r.ring, recentCall{})
	}
	r.ring[r.added%maxRecent] = recentCall{Call: m.Call, name: mcp.LooseIDKey(name)}
	r.added++
}

// find returns the latest call with a name, or nil.
func (r *recentCalls) find(from capture.Source, name rawjson.Value) *recentCall {
	key := mcp.LooseIDKey(name)
	for age := range r.ring {
		if call := &r.ring[(r.added-1-age)%maxRecent]; call.name == key && call.From == from {
			return call
		}
	}
	return nil
}

// forgot reports whether a call has been dropped.
func (r *recentCalls) forgot() bool { return r.added > maxRecent }

// isOpen reports whether a call's sender still waits for the answer.
func isOpen(call *decode.Call) bool { return !call.Answered() && call.Cancelled == nil }

// isIdentifier reports whether a value can be an id or a token. Any other is a fault of the message's shape.
func isIdentifier(value rawjson.Value) bool {
	return value.IsString() || value.Kind() == rawjson.KindNumber
}
