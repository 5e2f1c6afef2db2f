package decode

import (
	"maps"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

type callKey struct {
	from capture.Source
	id   rawjson.Value
}

func keyOf(from capture.Source, id rawjson.Value) callKey {
	return callKey{from, mcp.IDKey(id)}
}

// retyped returns the key that an id would have as the other JSON type.
func (k callKey) retyped() callKey {
	if k.id.IsString() {
		return callKey{k.from, rawjson.Value(k.id.Text())}
	}
	return callKey{k.from, `"` + k.id + `"`}
}

// pending holds the calls that nothing has ended. Those that share an id form a ring, in order.
type pending struct {
	fromClient, fromServer map[rawjson.Value]*Call // the oldest with each id
	count                  int
}

func newPending() pending {
	return pending{fromClient: map[rawjson.Value]*Call{}, fromServer: map[rawjson.Value]*Call{}}
}

func (p *pending) oldest(from capture.Source) map[rawjson.Value]*Call {
	if from == capture.Client {
		return p.fromClient
	}
	return p.fromServer
}

func (p *pending) add(call *Call) {
	p.count++
	oldest := p.first(call.key)
	if oldest == nil {
		p.oldest(call.From)[call.key.id] = call
		call.earlier = call
		call.later = call
		return
	}
	call.earlier = oldest.earlier
	call.later = oldest
	call.earlier.later = call
	call.later.earlier = call
}

// first returns the oldest call that waits with an id, or nil.
func (p *pending) first(key callKey) *Call { return p.oldest(key.from)[key.id] }

// like is first, and also takes an id of the other JSON type.
func (p *pending) like(key callKey) *Call {
	if call := p.first(key); call != nil {
		return call
	}
	return p.first(key.retyped())
}

func (p *pending) remove(call *Call) {
	if call.later == nil {
		return
	}
	if call.later == call {
		delete(p.oldest(call.From), call.key.id)
	} else if p.first(call.key) == call {
		p.oldest(call.From)[call.key.id] = call.later
	}
	call.earlier.later = call.later
	call.later.earlier = call.earlier
	call.earlier = nil
	call.later = nil
	p.count--
}

// Pending returns the calls that nothing has ended, in order.
func (c *Connection) Pending() []*Call {
	var open []*Call
	p := &c.calls.pending
	for _, oldest := range slices.AppendSeq(slices.Collect(maps.Values(p.fromClient)), maps.Values(p.fromServer)) {
		for call := oldest; ; call = call.later {
			if !call.Answered() {
				open = append(open, call)
			}
			if call.later == oldest {
				break
			}
		}
	}
	slices.SortFunc(open, func(a, b *Call) int { return a.Row - b.Row })
	return open
}
