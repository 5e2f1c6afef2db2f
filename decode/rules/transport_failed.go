package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var transportFailed = Rule{
	ID:       "transport-failed",
	Severity: Warning,
	When:     "The server could not be started or reached, or a request was lost to the network, and nothing got through afterwards.",
	Fix:      "Check the command or the URL, that the server is running, and any gateway before it.",
	Link:     spec + "basic/transports",
	start: func() check {
		var failure *sighting
		return check{
			message: func(m *decode.Message, _ report) {
				switch {
				case m.IsResponse(), m.Method == protocol.Acknowledged:
					failure = nil
				case m.Record.Event == capture.Fail && (m.Call != nil || m.Record.HTTP == nil):
					failure = &sighting{at: m.Place, side: server, message: fmt.Sprintf("The connection failed: %s.", quote(m.Record.Text))}
				case m.Kind == decode.Request && m.Method == protocol.Initialize:
					failure = nil // The client is trying another way.
				}
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				if failure != nil && !c.Resumed {
					report(*failure)
				}
			},
		}
	},
}
