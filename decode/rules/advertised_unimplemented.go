package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var advertisedUnimplemented = Rule{
	ID:       "advertised-unimplemented",
	Severity: Error,
	When: "A server advertises an extension, but answers one of its required methods with -32601. " +
		"Clients trust the advertisement, so their calls fail.",
	Fix:             "Implement the method, or stop advertising the extension.",
	Link:            negotiationSpec,
	explainsFailure: true,
	start: stateless(check{refusal: func(m *decode.Message, report report) {
		if m.Code() != mcp.CodeMethodNotFound || m.From != server {
			return
		}
		for _, use := range m.Call.Uses {
			extension := use.Extension
			method := use.Method
			advertisement := m.Conn.ServerDeclaration(m.Call.Era).Find(extension.ID)
			if method == nil || method.Optional || advertisement == nil || !method.EnabledBy(advertisement.Settings) {
				continue
			}
			declared := !extension.Client.MustAdvertise || m.Call.Client.Find(extension.ID) != nil
			if declared && extension.DefinedFor(m.Call.Era) {
				report(occurrence{
					at:                m.InBody("code"),
					side:              server,
					extension:         extension.ID,
					subject:           m.Method,
					fromExtensionSpec: true,
					message: fmt.Sprintf("The server advertises %s but answers %s with \"method not "+
						"found\". Clients that use the extension fail.", short(extension.ID), m.Method),
				})
			}
		}
	}}),
}
