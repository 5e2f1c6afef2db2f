package decode

import (
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
)

// exchange is an HTTP request whose response may still bring frames.
type exchange struct {
	number int
	entry  int
	calls  []*Call
	open   int  // how many of them wait
	leaves bool // it is a DELETE, whose reply is no part of the conversation
}

func (x *exchange) carry(call *Call) {
	call.web, x.calls = x, append(x.calls, call)
	x.open++
}

// waiting returns the exchange's own call with an id, or nil.
func (x *exchange) waiting(key callKey) *Call {
	for _, call := range x.calls {
		if call.key == key && call.web == x {
			return call
		}
	}
	return nil
}

// refusedBy reports whether an error answers the exchange as a whole, whatever id it gives.
func (x *exchange) refusedBy(m *Message) bool {
	return x.open > 0 && (len(x.calls) == 1 || m.Status() >= http.StatusBadRequest)
}

func (c *Connection) exchange(m *Message) *exchange {
	if m.Record.HTTP == nil || m.Record.HTTP.Exchange == 0 {
		return nil
	}
	number := m.Record.HTTP.Exchange
	if c.exchanges[number] == nil && m.From == capture.Client && !c.full(len(c.exchanges), maxPending, "open HTTP exchanges") {
		c.exchanges[number] = &exchange{number: number, entry: m.Entry, leaves: m.Record.HTTP.Method == http.MethodDelete}
	}
	return c.exchanges[number]
}

// readStatus files a bare status or a transport event under its HTTP request, whose calls it may end.
func (c *Connection) readStatus(m *Message, web *exchange) {
	m.Entry = web.entry
	switch {
	case m.Kind == Event, m.Status() >= http.StatusMultipleChoices: // After a redirect, the client sends its request anew.
		c.endExchange(m, web)
	case web.leaves: // Its body may follow.
	case web.open == 0, m.Status() == http.StatusAccepted: // After a 202, an answer comes on another stream.
		delete(c.exchanges, web.number)
	}
}

// endExchange ends every call that waits in an exchange. The message is filed under the first.
func (c *Connection) endExchange(m *Message, web *exchange) {
	delete(c.exchanges, web.number)
	for _, call := range slices.Backward(web.calls) {
		switch {
		case call.web != web:
		case m.Record.Event == capture.Cancel && call.Era == protocol.EraLegacy:
			// In that era a dropped stream cancels nothing, and may be resumed (Transports, "Resumability and Redelivery").
			m.Concerns, call.Cancelled, call.Dropped, call.web = call, new(m.Place), true, nil
		case m.Record.Event == capture.Fail && call.Era == protocol.EraLegacy: // It has failed, unless it is resumed.
			call.settle(m)
			call.Dropped, call.web = true, nil
		case m.Record.Event == capture.Cancel:
			m.Concerns, call.Cancelled = call, new(m.Place)
			c.forget(call)
		case m.Kind == Error:
			m.Method = call.Method
			c.end(m, call)
		default:
			c.end(m, call)
		}
	}
}
