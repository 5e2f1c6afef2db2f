package rules

import (
	"fmt"
	"net/http"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var httpError = Rule{
	ID:       "http-error",
	Severity: Note,
	When:     "A request got an HTTP error with no JSON-RPC response in it, so the call was lost. The answer probably came from a gateway or a web framework.",
	Fix:      "Read the log of the server, and of any gateway before it. After a 404 on a legacy session, the client has to initialize again.",
	Link:     spec + "basic/transports/streamable-http#receiving-messages",
	start: func() check {
		const opening = "opening"
		var losses tally
		return check{
			message: func(m *decode.Message, _ report) {
				if m.Kind != decode.Transport || m.Call == nil || m.Call == m.Conn.Handshake || unauthorized(m.Status()) {
					return
				}
				s := sighting{at: m.Place, side: server, subject: http.StatusText(m.Status()),
					message: fmt.Sprintf("%s was lost to %s.", clip(m.Call.Title()), refusal(m.Call.Reply))}
				if m.Call.Era == protocol.EraModern && !m.Conn.Agreed {
					s.subject = opening
				}
				losses.add(s)
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for s := range losses.all {
					if fellBack := c.Handshake != nil || c.Resumed; s.subject != opening || !fellBack {
						report(s)
					}
				}
			},
		}
	},
}
