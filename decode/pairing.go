package decode

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// callTracker pairs a connection's requests with their responses.
type callTracker struct {
	pending   pending
	exchanges map[int]*exchange // the open HTTP exchanges, by number
	tokens    map[callKey]*Call // the open calls, by progressToken
}

func newCallTracker() callTracker {
	return callTracker{
		pending:   newPending(),
		exchanges: map[int]*exchange{},
		tokens:    map[callKey]*Call{},
	}
}

// pair opens a call for a request. A message that ends a call gets that call and its row.
func (t *callTracker) pair(m *Message) {
	exch := t.exchange(m)
	if exch != nil && m.From == capture.Server {
		t.readResponseTo(exch, m)
	}
	switch {
	case m.Kind == Request:
		t.open(m, exch)
	case m.IsResponse():
		t.answer(m, exch)
	case m.Kind == Notification && m.Method == mcp.Cancelled:
		t.cancel(m)
	case exch != nil && m.From != capture.Client && isStatusOrEvent(m):
		t.readStatus(m, exch)
	}
}

func isStatusOrEvent(m *Message) bool {
	return m.Kind == Event || m.Kind == Transport && m.Record.HTTP.Event == ""
}

// readResponseTo takes in what an HTTP response means whatever its body is.
func (t *callTracker) readResponseTo(exch *exchange, m *Message) {
	if m.Kind == Noise && (!exch.expectsMessages(m.Conn.OnSSE) || exch.declinesStream(m)) {
		m.Kind = Transport
		m.Flaw = ""
	}
	if call := exch.answers; call != nil && invitesRetry(m.Status()) {
		// The server never read the client's response, so its request still waits for one.
		call.Reply = Reply{}
		t.pending.add(call)
		exch.answers = nil
	}
}

func (t *callTracker) open(m *Message, exch *exchange) {
	call := &Call{
		Location: m.Location, Time: m.Record.Time, From: m.From, ID: m.ID.Clone(), Method: boundedCopy(m.Method),
		Name: boundedCopy(m.Subject()), Era: m.Conn.Protocol.requestEra(m.Envelope, m.Conn.Agreed), rootRow: m.Row,
	}
	call.key = keyOf(m.From, call.ID)
	if call.Lists() && m.Body.Get("cursor").IsString() {
		call.Cursor = m.Body.Get("cursor").Clone()
	}
	if exch != nil {
		_, named := m.Record.HTTP.Header(mcp.HeaderSession)
		call.inSession = named || len(m.Record.HTTP.Headers) == 0 && m.Conn.Protocol.Accepted != nil
	}
	m.Call = call
	earlier := t.pending.first(call.key)
	if earlier != nil && (earlier.Cancelled != nil || earlier.Dropped || earlier.shadowed) {
		t.forget(earlier)
		earlier = t.pending.first(call.key)
	}
	if m.Conn.noteOverflow(t.pending.count, maxPending, "unanswered requests") {
		return
	}
	m.ReusesIDOf = earlier
	t.pending.add(call)
	if token := m.Meta.Get("progressToken"); token.Exists() {
		call.token = keyOf(m.From, token.Clone())
		m.ReusesTokenOf = t.tokens[call.token]
		t.tokens[call.token] = call
	}
	if exch != nil && m.From == capture.Client {
		exch.carry(call)
	}
}

func (t *callTracker) answer(m *Message, exch *exchange) {
	call := t.match(m, exch)
	shape, era := handshakeShape(m)
	switch {
	case call != nil && (shape == "" || shape == call.Method || m.Conn.ServerDeclaration(era) != nil):
		m.Method = call.Method
		t.end(m, call)
		if exch != nil && m.From == capture.Client {
			exch.answers = call
		}
	case shape != "":
		// Examples pasted from documentation leave requests out, and reuse ids freely.
		m.Method = shape
		if call != nil {
			call.shadowed = true
		}
	case m.Kind == Error && m.From == capture.Server && exch != nil && exch.refusedBy(m):
		t.endExchange(m, exch)
	}
}

// handshakeShape returns the method that a result's shape belongs to, if it is discover or initialize.
func handshakeShape(m *Message) (string, mcp.Era) {
	if m.Kind != Result || m.From != capture.Server || !m.Body.Get("capabilities").Exists() {
		return "", mcp.EraUnknown
	}
	switch {
	case m.Body.Get("supportedVersions").Exists():
		return mcp.Discover, mcp.EraModern
	case m.Body.Get("protocolVersion").Exists():
		return mcp.Initialize, mcp.EraLegacy
	}
	return "", mcp.EraUnknown
}

// match returns the call that a response's id names. Among several, that of its own HTTP exchange comes first.
func (t *callTracker) match(m *Message, exch *exchange) *Call {
	key := keyOf(m.From.Peer(), m.ID)
	call := t.pending.like(key)
	if call == nil || call.exch == exch || exch == nil || m.From != capture.Server {
		return call
	}
	if own := exch.waiting(key); own != nil || m.Kind == Error && exch.refusedBy(m) {
		return own
	}
	return call
}

func (t *callTracker) end(m *Message, call *Call) {
	if call.Dropped {
		call.Cancelled = nil
		call.Dropped = false
	}
	call.settle(m)
	t.forget(call)
}

// settle makes a message the call's reply.
func (c *Call) settle(m *Message) {
	m.Call = c
	m.Row = c.Row
	c.Reply = Reply{Location: m.Location, Kind: m.Kind, Code: m.Code(), Status: m.Status()}
	c.Reply.After = m.Record.Time - c.Time
	if m.Status()/100 == 3 {
		target, _ := m.Record.HTTP.Header("Location")
		c.Reply.Redirect = boundedCopy(target)
	}
	if m.Kind != Result {
		c.Reply.Text = boundedCopy(m.RefusalText())
	}
}

func (t *callTracker) forget(call *Call) {
	t.pending.remove(call)
	if call.token.id.Exists() && t.tokens[call.token] == call {
		delete(t.tokens, call.token)
	}
	if exch := call.exch; exch != nil {
		call.exch = nil
		exch.open--
		if exch.open == 0 {
			delete(t.exchanges, exch.number)
		}
	}
}

func (t *callTracker) cancel(m *Message) {
	id := m.Body.Get("requestId")
	call := t.pending.first(keyOf(m.From, id))
	// A modern server ends a subscription by cancelling the client's request.
	if theirs := t.pending.first(keyOf(capture.Client, id)); call == nil && theirs != nil && theirs.Streams() {
		call = theirs
	}
	if call != nil {
		call.cancelledBy(m)
		call.Dropped = false
	}
}
