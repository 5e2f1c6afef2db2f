package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var askedUndeclared = Rule{
	ID:       "asked-undeclared",
	Severity: Note,
	When: "The client asks for something that the server did not declare, " +
		"or that the protocol version does not have, and the server refuses. " +
		"The refusal is right, but some hosts show it as a failure of the server.",
	Fix:             "In the client, check the server's capabilities and the protocol version before asking.",
	Link:            legacySpec + "basic/lifecycle#operation",
	explainsFailure: true,
	start: stateless(check{refusal: func(m *decode.Message, report report) {
		if m.Code() != mcp.CodeMethodNotFound || m.From != server || m.Call.Opens() || m.Conn.ClientIsOurs() {
			return
		}
		o := occurrence{at: m.Call.To("method"), side: client, item: m.Method}
		if feature, undeclared := undeclaredFeature(m); undeclared {
			o.message = fmt.Sprintf("The client asked for %s, but the server's capabilities lack %s. "+
				"The server answered %s.", m.Method, feature.name(), errorOf(m))
			report(o)
		} else if isOfOtherEra(m.Call) {
			o.subject = "version"
			o.message = fmt.Sprintf("The client asked for %s, which protocol %s does not have. The server answered %s.",
				m.Method, m.Call.Version, errorOf(m))
			report(o)
		}
	}}),
}

// isOfOtherEra reports whether a call's method is one of the core's that its own version lacks.
func isOfOtherEra(call *decode.Call) bool {
	if !slices.Contains(mcp.Versions, call.Version) || len(call.Uses) > 0 {
		return false
	}
	has := func(version string) bool { return shapes.RoleOf(call.Method, version) == shapes.Request }
	return !has(call.Version) && (has(mcp.Legacy) || has(mcp.Modern))
}
