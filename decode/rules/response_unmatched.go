package rules

import (
	"fmt"
	"net/http"

	"github.com/mcparley/mcparley/decode"
)

var responseUnmatched = Rule{
	ID:       "response-unmatched",
	Severity: Warning,
	When: "The id of a response matches no open request. " +
		"The receiver drops the response, and the request that it was meant for keeps waiting. " +
		"An error without an id is a note. An unknown id is reported only if the capture has the start of the connection.",
	Fix: "Answer each request once, with its own id, and never answer a notification. " +
		"Do not parse a large id as a float, which changes it.",
	Link: spec + "basic#responses",
	start: stateless(check{other: func(m *decode.Message, report report) {
		if !isUnmatched(m) {
			return
		}
		if m.Kind == decode.Error && !m.HasID() && m.Flaw == "" {
			report(occurrence{
				at: m.InBody(), side: m.From, severity: Note, subject: "no id",
				message: fmt.Sprintf("The %s sent the error %s without an id, so the error ends no request.",
					m.From, errorOf(m)),
				fix: "Find the message before it that could not be read. " +
					"If that message was valid, answer with its id.",
			})
		}
		c := m.Conn
		sawAll := (c.Protocol.Discover != nil || c.Protocol.Handshake != nil) && !c.Damaged && c.Overflow == ""
		if sawAll && m.HasID() {
			report(occurrence{
				at:   m.To("id"),
				side: m.From,
				message: fmt.Sprintf("The %s sent a response with the id %s, but no open request has that id. "+
					"The response is dropped.", m.From, clip(m.ID)),
			})
		}
	}}),
}

func isUnmatched(m *decode.Message) bool {
	return m.IsResponse() && m.Call == nil && m.Method == "" && m.Notification == nil &&
		m.Status() < http.StatusBadRequest
}

// errorOf quotes an error response.
func errorOf(m *decode.Message) string {
	return fmt.Sprintf("%d %s", m.Code(), quote(m.Body.Get("message").Text()))
}
