package rules

import (
	"fmt"
	"net/http"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var handshakeFailed = Rule{
	ID:       "handshake-failed",
	Severity: Warning,
	When:     "initialize is refused for a reason other than its version or its credentials. The client never connects.",
	Fix:      "Read the server's error and its log. A server that cannot read a capability must ignore it, not refuse the client.",
	Link:     legacySpec + "basic/lifecycle#initialization",
	start: stateless(check{review: func(c *decode.Connection, _ decode.Negotiation, report report) {
		if c.Handshake == nil || c.Agreed || refusedForItsVersion(c) {
			return
		}
		reply := c.Handshake.Reply
		if reply.Kind != decode.Error && reply.Kind != decode.Transport || unauthorized(reply.Status) {
			return
		}
		if c.Resumed && reply.Status >= http.StatusBadRequest {
			return // The client fell back to another transport.
		}
		s := sighting{at: reply.Place, side: server, message: fmt.Sprintf("The server refused initialize with %s, so this connection never opened.", refusal(reply))}
		if reply.Kind == decode.Transport {
			s.fix = "Check the URL: its path is often /mcp, or /sse for an older server. Then read the log of the server, and of any gateway before it."
		} else if reply.Code == protocol.CodeMethodNotFound {
			s.fix = "A server without initialize speaks only " + protocol.Modern + " or later. Upgrade the client, or have the server speak both eras."
		}
		report(s)
	}}),
}
