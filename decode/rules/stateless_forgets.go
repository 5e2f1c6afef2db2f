package rules

import (
	"net/http"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var statelessForgets = Rule{
	ID:       "stateless-forgets",
	Severity: Note,
	When: "An HTTP server with protocol " + mcp.Legacy + " or earlier gave no session id, " +
		"so it probably does not remember the capabilities from initialize. " +
		"On later requests, the server then sees none of the client's extensions.",
	Fix:  "Use sessions, or support protocol " + mcp.Modern + ", where each request carries the capabilities.",
	Link: legacySpec + "basic/transports#session-management",
	start: func() check {
		sessionless := false
		return check{http: func(m *decode.Message, report report) {
			if m.From != server || m.Conn.Protocol.Handshake == nil ||
				m.Row != m.Conn.Protocol.Handshake.Row {
				return
			}
			// HTTP+SSE answers the POST with 202, and has its session in the URL.
			if head := m.Record.HTTP; len(head.Headers) > 0 {
				_, issued := head.Header(mcp.HeaderSession)
				sessionless = head.Status == http.StatusOK && !issued
			}
			if sessionless && m.Kind == decode.Result {
				report(occurrence{
					at:   m.InBody(),
					side: server,
					message: "The server gave no session id, " +
						"so it probably does not remember the client's capabilities from initialize.",
				})
			}
		}}
	},
}
