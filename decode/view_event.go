package decode

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// The senders of a view's events. Neither is a side of the MCP connection.
const (
	FromView = capture.Source(capture.View)
	FromHost = capture.Source(capture.Host)
)

// PeerOf returns the receiver of a message, in an MCP connection or in a view's run.
func PeerOf(sender capture.Source) capture.Source {
	switch sender {
	case FromView:
		return FromHost
	case FromHost:
		return FromView
	}
	return sender.Peer()
}

// viewSender returns whom a view's event speaks for.
func viewSender(frame *capture.Frame) capture.Source {
	switch frame.Event {
	case capture.ViewConsole, capture.ViewException, capture.ViewViolation, capture.ViewLoadFail:
		return FromView
	case capture.ViewMessage:
		if capture.ViewParty(frame.Msg.Get("from").Text()) == capture.View {
			return FromView
		}
	}
	return FromHost
}

// ReadView returns the content of a view's event, and the message that it holds if it is a view-message.
// For any other frame, or a malformed one, both are nil.
// The event's own kind stays Event, so that nothing takes it for MCP traffic.
func (e *Envelope) ReadView() (payload capture.ViewPayload, posted *Envelope) {
	if !e.Record.Event.IsView() {
		return nil, nil
	}
	payload, err := e.Record.ViewPayload()
	if err != nil {
		return nil, nil
	}
	if e.Record.Event != capture.ViewMessage {
		return payload, nil
	}
	posted = &Envelope{Location: e.To("message"), Record: e.Record, From: e.From, Raw: e.Raw.Get("message")}
	if !posted.Raw.Exists() {
		return nil, nil
	}
	var parts mcp.Parts
	parts.Split(posted.Raw)
	posted.readMembers(&parts)
	return payload, posted
}

// observeView files a view's event under the latest run. It tells nothing about the MCP connection.
func (c *Connection) observeView(m *Message) {
	m.View, m.Posted = m.ReadView()
	c.Revision++
	c.Damaged = c.Damaged || m.View == nil
	if start, starts := m.View.(capture.StartPayload); starts {
		c.running = nil
		if !c.noteOverflow(len(c.Runs), maxRuns, "runs of views") {
			c.running = newViewRun(m, start)
			c.Runs = append(c.Runs, c.running)
		}
	}
	m.Run = c.running
	if m.Run != nil {
		m.Run.observe(m)
	}
	m.RootRow = m.Row
}
