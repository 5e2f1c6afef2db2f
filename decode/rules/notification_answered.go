package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

var notificationAnswered = Rule{
	ID:       "notification-answered",
	Severity: Warning,
	When: "One side sends a response to a notification. " +
		"The response belongs to no request, so a strict peer shows an error or ends the session.",
	Fix:  "Send nothing for a message that has no id, even if its method is unknown.",
	Link: spec + "basic#notifications",
	start: stateless(check{other: func(m *decode.Message, report report) {
		if m.Notification == nil {
			return
		}
		answer := "a result"
		if m.Kind == decode.Error {
			answer = "the error " + errorOf(m)
		}
		report(occurrence{
			at: m.Location, side: m.From, item: m.Notification.Title,
			message: fmt.Sprintf("The %s answered %s (#%d) with %s, but a notification gets no response. "+
				"A strict %s shows an error or ends the session.",
				m.From, clip(m.Notification.Title), m.Notification.Frame, answer, m.From.Peer()),
		})
	}}),
}
