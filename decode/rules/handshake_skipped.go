package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

var handshakeSkipped = Rule{
	ID:       "handshake-skipped",
	Severity: Warning,
	When: "The client sends a request before initialize and notifications/initialized, and the server refuses it. " +
		"It is a note if notifications/initialized never comes and the server answers all the same.",
	Fix: "Send initialize, wait for its result, and send notifications/initialized before any other request. " +
		"Do that again after each reconnection, since the server may have restarted.",
	Link:            legacySpec + "basic/lifecycle#initialization",
	explainsFailure: true,
	start: func() check {
		var w handshakeWatch
		return check{message: w.observe, review: w.review}
	},
}

type handshakeWatch struct {
	initialized int          // the frame of notifications/initialized
	refused     bool         // a request was refused for coming before it
	served      *decode.Call // the first request that was answered without it
	newStream   int          // the frame that began an HTTP+SSE session, until initialize is sent in that session
}

var saysNotInitialized = lazy.Regexp(
	`(?i)not (been |yet )?initiali[sz]ed|(before|during session) initiali[sz]|initiali[sz]e first`)

func (w *handshakeWatch) observe(m *decode.Message, report report) {
	if m.Method == mcp.Initialized && w.initialized == 0 {
		w.initialized = m.Frame
	}
	if m.Record.HTTP != nil && m.Record.HTTP.Event == sse.Endpoint {
		w.newStream = m.Frame
	} else if m.Method == mcp.Initialize {
		w.newStream = 0
	}
	call := m.Call
	if !m.IsResponse() || m.From != server || call == nil || call.Era == mcp.EraModern || call.Opens() {
		return
	}
	if m.Conn.ClientIsOurs() || m.Conn.Damaged {
		return
	}
	// The Python SDK only calls such a request invalid.
	if w.newStream != 0 && w.newStream < call.Frame && m.Code() == mcp.CodeInvalidParams {
		w.refuse(call, fmt.Sprintf("%s on its new event stream (#%d)", mcp.Initialize, w.newStream), report)
		return
	}
	if w.initialized != 0 && w.initialized < call.Frame {
		return
	}
	if m.Kind == decode.Result && w.served == nil && m.Method != mcp.Ping && !m.Record.Bodiless {
		w.served = call
	}
	if m.Kind == decode.Error && refusedAsEarly(m) {
		w.refuse(call, missingStep(m.Conn, call), report)
	}
}

func (w *handshakeWatch) refuse(call *decode.Call, missing string, report report) {
	w.refused = true
	report(occurrence{
		at: call.Location, side: client,
		message: fmt.Sprintf("The client sent %s before %s, and the server refused it with %s.",
			clip(call.Title()), missing, refusal(call.Reply)),
	})
}

// refusedAsEarly goes by the server's words. The Python SDK has them only in its log.
func refusedAsEarly(m *decode.Message) bool {
	if m.Call.LostSession() {
		return false
	}
	said := append(lastStderr(m.Conn, m.Call.Frame), m.Call.Reply.Text)
	if m.Method == mcp.CallTool && m.Conn.Protocol.Handshake == nil && m.Code() == mcp.CodeInternalError {
		return false // In a capture that starts midway, the words may be about something that the tool uses.
	}
	return slices.ContainsFunc(said, saysNotInitialized().MatchString)
}

func missingStep(c *decode.Connection, call *decode.Call) string {
	if handshake := c.Protocol.Handshake; handshake != nil && handshake.Frame < call.Frame {
		return mcp.Initialized
	}
	return mcp.Initialize
}

func (w *handshakeWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	handshake := c.Protocol.Handshake
	if w.initialized != 0 || w.refused || w.served == nil || handshake == nil || w.served.Frame < handshake.Frame {
		return
	}
	report(occurrence{
		at: w.served.Location, side: client, severity: Note, subject: mcp.Initialized,
		message: fmt.Sprintf("The client sent %s and never sent %s. This server answered, but others refuse.",
			clip(w.served.Title()), mcp.Initialized),
		fix: "Send " + mcp.Initialized + " after the result of initialize.",
	})
}
