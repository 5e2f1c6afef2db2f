package decode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Call is a request, and how it ended.
type Call struct {
	Place
	Time    time.Duration
	From    capture.Source
	ID      rawjson.Value
	Method  string
	Name    string // the tool, prompt, resource or task
	Era     protocol.Era
	Version string
	Client  *Declaration // the client's capabilities for this request; nil if unknown
	Marks   []Mark
	Story   int

	Cancelled *Place
	Reply     Reply

	key   callKey
	token callKey // its progressToken
	next  *Call   // a later request with the same id
}

// Reply is what ended a call: a response, an HTTP error or a failure of the transport. Its Frame is 0 until then.
type Reply struct {
	Place
	Kind   Kind
	Code   int
	Status int
	Text   string
}

// Answered reports whether anything has ended the call.
func (c *Call) Answered() bool { return c.Reply.Frame != 0 }

// Title names the call for a sentence.
func (c *Call) Title() string { return strings.TrimSpace(c.Method + " " + c.Name) }

type callKey struct {
	from capture.Source
	id   rawjson.Value
}

func keyOf(from capture.Source, id rawjson.Value) callKey {
	if strings.ContainsAny(string(id), `\.`) {
		id = id.Canonical()
	}
	return callKey{from, id}
}

// retyped returns the key that an id would have as the other JSON type.
func (k callKey) retyped() callKey {
	if k.id.IsString() {
		return callKey{k.from, rawjson.Value(k.id.Text())}
	}
	return callKey{k.from, `"` + k.id + `"`}
}

// exchange is an HTTP request whose response may still bring frames.
type exchange struct {
	entry int
	calls []*Call
}

type calls struct {
	pending   map[callKey]*Call
	exchanges map[int]*exchange
	waiting   int
}

// Pending returns the calls that nothing has ended, in order.
func (c *Connection) Pending() []*Call {
	var open []*Call
	for _, call := range c.pending {
		for ; call != nil; call = call.next {
			open = append(open, call)
		}
	}
	slices.SortFunc(open, func(a, b *Call) int { return a.Entry - b.Entry })
	return open
}

// pair opens a call for a request, and gives what ends one its call and its entry.
func (c *Connection) pair(m *Message) {
	web := c.exchange(m)
	switch {
	case m.Kind == Request:
		c.open(m, web)
	case m.IsResponse():
		c.answer(m, web)
	case m.Kind == Notification && m.Method == protocol.Cancelled:
		c.cancel(m)
	case web != nil && m.From != capture.Client && (m.Kind == Transport && m.Record.HTTP.Event == "" || m.Kind == Event):
		c.endExchange(m, web)
	}
}

func (c *Connection) exchange(m *Message) *exchange {
	if m.Record.HTTP == nil || m.Record.HTTP.Exchange == 0 {
		return nil
	}
	number := m.Record.HTTP.Exchange
	if c.exchanges[number] == nil && m.From == capture.Client && !c.full(len(c.exchanges), maxPending, "open HTTP exchanges") {
		c.exchanges[number] = &exchange{entry: m.Entry}
	}
	return c.exchanges[number]
}

func (c *Connection) open(m *Message, web *exchange) {
	call := &Call{
		Place: m.Place, Time: m.Record.Time, From: m.From, ID: m.ID.Clone(), Method: keep(m.Method),
		Name: keep(Subject(m)), Era: c.requestEra(m), Story: m.Entry,
	}
	call.key, m.Call = keyOf(m.From, call.ID), call
	if c.full(c.waiting, maxPending, "unanswered requests") {
		return
	}
	c.waiting++
	if web != nil && m.From == capture.Client {
		web.calls = append(web.calls, call)
	}
	earlier := c.pending[call.key]
	if earlier != nil && earlier.Cancelled != nil {
		c.forget(earlier)
		earlier = c.pending[call.key]
	}
	if m.Concerns = earlier; earlier == nil {
		c.pending[call.key] = call
	} else {
		call.next, earlier.next = earlier.next, call
	}
}

// Subject returns the tool, prompt, resource or task that a message names.
func Subject(m *Message) string {
	return cmp.Or(m.Body.Get("name").Text(), m.Body.Get("uri").Text(), m.Body.Get("taskId").Text())
}

func (c *Connection) answer(m *Message, web *exchange) {
	call := c.match(m, web)
	m.Method = handshakeShape(m)
	if call == nil || m.Method != "" && m.Method != call.Method && len(c.servers) == 0 {
		return // Examples pasted from documentation reuse ids freely.
	}
	m.Method = call.Method
	c.end(m, call)
	if web != nil && !slices.ContainsFunc(web.calls, func(call *Call) bool { return !call.Answered() }) {
		delete(c.exchanges, m.Record.HTTP.Exchange)
	}
}

// handshakeShape returns the method that a result's shape belongs to, if it is discover or initialize.
func handshakeShape(m *Message) string {
	switch {
	case m.Kind != Result || m.From != capture.Server || !m.Body.Get("capabilities").Exists():
	case m.Body.Get("supportedVersions").Exists():
		return protocol.Discover
	case m.Body.Get("protocolVersion").Exists():
		return protocol.Initialize
	}
	return ""
}

func (c *Connection) match(m *Message, web *exchange) *Call {
	key := keyOf(m.From.Peer(), m.ID)
	if web != nil && m.From == capture.Server {
		for _, call := range web.calls {
			if call.key == key && !call.Answered() {
				return call
			}
		}
		// An HTTP error answers its own request, whatever id it gives.
		if len(web.calls) == 1 && m.Kind == Error && !web.calls[0].Answered() {
			return web.calls[0]
		}
	}
	if !m.ID.Exists() || m.ID.Kind() == rawjson.KindNull {
		return nil
	}
	return cmp.Or(c.pending[key], c.pending[key.retyped()])
}

func (c *Connection) end(m *Message, call *Call) {
	m.Call, m.Entry = call, call.Entry
	call.Reply = Reply{Place: m.Place, Kind: m.Kind, Code: m.Code()}
	if m.Kind != Result {
		call.Reply.Text = keep(cmp.Or(m.Body.Get("message").Text(), m.Record.Content()))
	}
	if m.Record.HTTP != nil {
		call.Reply.Status = m.Record.HTTP.Status
	}
	c.forget(call)
}

func (c *Connection) forget(call *Call) {
	first := c.pending[call.key]
	switch {
	case first == call && call.next == nil:
		delete(c.pending, call.key)
	case first == call:
		c.pending[call.key] = call.next
	default:
		for first != nil && first.next != call {
			first = first.next
		}
		if first == nil {
			return
		}
		first.next = call.next
	}
	c.waiting--
	delete(c.tokens, call.token)
}

func (c *Connection) cancel(m *Message) {
	id := m.Body.Get("requestId")
	// A modern server ends a subscription by cancelling the client's request.
	if m.Concerns = cmp.Or(c.pending[keyOf(m.From, id)], c.pending[keyOf(capture.Client, id)]); m.Concerns != nil {
		at := m.Place
		m.Concerns.Cancelled = &at
	}
}

// endExchange files a bare status or a transport event under its HTTP request, whose calls it may end.
func (c *Connection) endExchange(m *Message, web *exchange) {
	m.Entry = web.entry
	status := m.Record.HTTP.Status
	if m.Kind == Transport && status < 400 && len(web.calls) > 0 {
		if status == 202 {
			delete(c.exchanges, m.Record.HTTP.Exchange) // HTTP+SSE answers on its stream.
		}
		return
	}
	delete(c.exchanges, m.Record.HTTP.Exchange)
	for _, call := range slices.Backward(web.calls) {
		switch at := m.Place; {
		case call.Answered():
		case m.Record.Event == capture.Cancel:
			m.Concerns, call.Cancelled = call, &at
			c.forget(call)
		default:
			c.end(m, call)
		}
	}
}
