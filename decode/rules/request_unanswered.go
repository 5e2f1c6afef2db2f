package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var requestUnanswered = Rule{
	ID:       "request-unanswered",
	Severity: Warning,
	When:     "The conversation ended with a request neither answered nor cancelled. A subscription does not count, nor a probe that was followed by a good initialize, nor what a server asks after its client has left or before it crashes.",
	Fix:      "Answer every request, with an error if need be, and flush the output after each message.",
	Link:     spec + "basic#responses",
	start: func() check {
		crashed := false
		return check{
			message: func(m *decode.Message, _ report) {
				crashed = crashed || m.Record.Event == capture.Exit && m.Record.Code != 0 && !m.Record.Stopped
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				if !c.Ended || c.Damaged {
					return
				}
				for _, call := range c.Pending() {
					outgrown := call.Method == protocol.Discover && (c.Accepted != nil || c.Resumed)
					unanswerable := call.From == server && (crashed || c.Deserted > 0 && call.Time >= c.Deserted)
					if call.Cancelled == nil && !call.Streams() && !outgrown && !unanswerable {
						report(sighting{at: call.Place, side: call.From.Peer(), subject: call.Method,
							message: fmt.Sprintf("The %s never answered %s, so the %s was left waiting.", call.From.Peer(), clip(call.Title()), call.From)})
					}
				}
			},
		}
	},
}
