package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var rejectionMalformed = Rule{
	ID:       "rejection-malformed",
	Severity: Error,
	When: "A -32021 error has no requiredCapabilities object. " +
		"Or a request uses an extension without declaring it, and the server refuses with a code other than -32021. " +
		"The client cannot tell what to declare, so it cannot retry.",
	Fix: `Refuse with -32021, and name what is missing in data: {"requiredCapabilities": {"extensions": ` +
		`{"ID": {}}}}.`,
	Link:            metaSpec,
	explainsFailure: true,
	start: stateless(check{refusal: func(m *decode.Message, report report) {
		if m.From != server || m.Call.Era != mcp.EraModern || m.Record.Bodiless {
			return
		}
		if demanded := m.Demanded(); demanded.IsObject() {
			if extensions := demanded.Get("extensions"); extensions.IsArray() || extensions.IsString() {
				report(occurrence{
					at:   m.InBody("data", "requiredCapabilities", "extensions"),
					side: server,
					message: fmt.Sprintf("The server refused %s, "+
						"but requiredCapabilities.extensions is not an object. The client cannot tell what to declare.",
						clip(m.Call.Title())),
				})
			}
			return
		}
		if m.Code() == mcp.CodeMissingCapability {
			report(occurrence{
				at:   m.InBody(),
				side: server,
				message: fmt.Sprintf("The server refused %s with -32021 but no requiredCapabilities object, "+
					"so the client cannot tell what to declare.", clip(m.Call.Title())),
			})
			return
		}
		if m.Code() == 0 || refusedUnread(m.Call) {
			return
		}
		for _, use := range m.Call.Uses {
			id := use.Extension.ID
			used := use.Method != nil || m.Method == mcp.Listen
			lacking := use.Extension.Client.MustAdvertise && m.Call.Client.Lacks(id)
			if used && lacking && m.Conn.ServerDeclaration(m.Call.Era).Find(id) != nil {
				report(occurrence{
					at:                m.InBody("code"),
					side:              server,
					extension:         id,
					fromExtensionSpec: true,
					message: fmt.Sprintf("%s did not declare %s, and the server refused with %d instead of -32021. "+
						"The client cannot tell what to declare.",
						m.Method, short(id), m.Code()),
				})
			}
		}
	}}),
}
