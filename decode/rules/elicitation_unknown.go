package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var elicitationUnknown = Rule{
	ID:       "elicitation-unknown",
	Severity: Warning,
	When: "The server says that a URL elicitation is complete, but never gave this client its elicitationId. " +
		"The client ignores the notification, and does not go on by itself.",
	Fix:  "Send the elicitationId of the original request, and only to the client that got that request.",
	Link: legacySpec + "client/elicitation#completion-notifications-for-url-mode-elicitation",
	start: func() check {
		var given recent[string, bool]
		idsUnseen := false
		return check{message: func(m *decode.Message, report report) {
			if m.From != server {
				return
			}
			idsUnseen = idsUnseen || m.Record.Bodiless
			switch {
			case m.Kind == decode.Request && m.Method == mcp.Elicit:
				given.put(strings.Clone(clip(m.Body.Get("elicitationId").Text())), true)
			case m.Code() == mcp.CodeURLElicitationRequired:
				for _, elicitation := range m.Body.Get("data").Get("elicitations").Items() {
					given.put(strings.Clone(clip(elicitation.Get("elicitationId").Text())), true)
				}
			case m.Method == mcp.ElicitationComplete && m.Era() == mcp.EraLegacy:
				id := m.Body.Get("elicitationId").Text()
				if id != "" && !given.get(clip(id)) && recordedFromStart(m.Conn) && !idsUnseen && !given.forgot {
					report(occurrence{
						at: m.InBody("elicitationId"), side: server,
						message: fmt.Sprintf("The server says that the elicitation %s is complete, "+
							"but began no elicitation with that id.", quote(id)),
					})
				}
			}
		}}
	},
}
