package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var capabilityRequired = Rule{
	ID:       "capability-required",
	Severity: Note,
	When: "The server refused a request with -32021, " +
		"because the request did not declare a core capability such as elicitation. " +
		"The server is right to do so, but this client cannot make the call.",
	Fix:             "Support the capability in the client, and declare it on the request.",
	Link:            metaSpec,
	explainsFailure: true,
	start: stateless(check{refusal: func(m *decode.Message, report report) {
		for name, demanded := range m.Demanded().Members() {
			demand := rawjson.Object{{Key: name, Value: demanded}}.Value()
			if name != "extensions" && (m.Call.Client == nil || !mcp.Covers(m.Call.Client.Capabilities, demand)) {
				report(occurrence{
					at:      m.InBody("data", "requiredCapabilities", name),
					side:    client,
					subject: name,
					message: fmt.Sprintf("The server refused %s because the request did not declare %s. "+
						"This is correct behaviour.", clip(m.Call.Title()), clip(demand.Compact())),
				})
			}
		}
	}}),
}
