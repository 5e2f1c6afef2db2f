package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var rejectedThoughAdvertised = Rule{
	ID:       "rejected-though-advertised",
	Severity: Error,
	When: "A -32021 error asks only for capabilities that the request did declare. " +
		"The client has nothing to add, so the call can never succeed.",
	Fix: "Read the capabilities from each request's _meta, not from an earlier request or a session. " +
		"If there is a gateway, check that it forwards _meta.",
	Link:            metaSpec,
	replaces:        []*Rule{&OneSided},
	explainsFailure: true,
	start: stateless(check{refusal: func(m *decode.Message, report report) {
		demanded := m.Demanded()
		if !demanded.IsObject() || m.Call.Client == nil || !mcp.Covers(m.Call.Client.Capabilities, demanded) {
			return
		}
		o := occurrence{
			at:   m.InBody("data", "requiredCapabilities"),
			side: server,
			message: fmt.Sprintf("The server refused %s and asks for %s, but the request declared all of that. "+
				"No retry can succeed.", clip(m.Call.Title()), clip(demanded)),
		}
		for id := range demanded.Get("extensions").Members() {
			o.extension = id
			o.message = fmt.Sprintf("The server refused %s and asks for %s, but the request declared that extension. "+
				"No retry can succeed.", clip(m.Call.Title()), short(id))
		}
		report(o)
	}}),
}
