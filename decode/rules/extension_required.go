package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var extensionRequired = Rule{
	ID:       "extension-required",
	Severity: Warning,
	When: "The server refused a request with -32021, because the request did not declare an extension. " +
		"The server is right to do so. The call fails unless the client retries with the extension.",
	Fix:             "Declare the extension on the request.",
	Link:            metaSpec,
	replaces:        []*Rule{&degraded, &OneSided},
	explainsFailure: true,
	start: func() check {
		type attempt struct{ extension, call string }
		var refusals deferred
		retried := map[attempt]int{} // the frame of the retry's result; 0 while there is none
		return check{
			response: func(m *decode.Message, _ report) {
				for id, settings := range m.Demanded().Get("extensions").Members() {
					declared := m.Call.Client.Find(id)
					if declared != nil && mcp.Includes(declared.Settings, settings) {
						continue
					}
					lack := "did not declare " + short(id)
					if declared != nil {
						lack = fmt.Sprintf("declared %s without %s", short(id), clip(settings))
					}
					refusals.add(occurrence{
						at:        m.InBody("data", "requiredCapabilities", "extensions", id),
						side:      client,
						extension: id,
						subject:   m.Call.Title(),
						message: fmt.Sprintf("The server refused %s because the request %s. "+
							"This is correct behaviour.", clip(m.Call.Title()), lack),
					})
					refused := attempt{strings.Clone(id), m.Call.Title()}
					if retried[refused] == 0 && len(retried) < maxPerRule {
						retried[refused] = 0
					}
				}
				if m.Kind != decode.Result {
					return
				}
				for earlier, frame := range retried {
					if frame == 0 && m.Call.Client.Find(earlier.extension) != nil && earlier.call == m.Call.Title() {
						retried[earlier] = m.Frame
					}
				}
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for o := range refusals.all {
					if frame := retried[attempt{o.extension, o.subject}]; frame != 0 {
						o.message += fmt.Sprintf(" A retry with the extension succeeded (#%d).", frame)
						o.fix = "Nothing is broken. Declare the extension on the first request to save a round trip."
					} else {
						o.message += " No retry succeeded."
						o.fix = howToAdvertise(c, client, c.Catalog.Get(o.extension))
					}
					o.severity = severityOfLack(c, client)
					report(o)
				}
			},
		}
	},
}
