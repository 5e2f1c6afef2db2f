package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var degraded = Rule{
	ID:       "degraded",
	Severity: Warning,
	When: "One side offers a feature that the other side cannot use. " +
		"For example, the server lists a tool with a view to a client without ui. " +
		"The finding says whether a fallback was seen.",
	Fix: "Advertise the extension on the side that lacks it, " +
		"or offer the feature only to peers that advertise it.",
	Link:     negotiationSpec,
	replaces: []*Rule{&OneSided},
	start: func() check {
		var offers deferred
		seen := fallbacks{map[string]string{}, map[string]string{}}
		return check{
			message: func(m *decode.Message, _ report) {
				var offered []*catalog.Extension
				for _, use := range m.Uses {
					if !use.Offer || slices.Contains(offered, use.Extension) || !receiverLacks(m, use.Extension) {
						continue
					}
					id := use.Extension.ID
					receiver := m.From.Peer()
					offered = append(offered, use.Extension)
					offers.add(occurrence{
						at:        use.Location,
						side:      receiver,
						extension: id,
						message: fmt.Sprintf("The %s offers %s, but the %s does not advertise %s and cannot use it.",
							m.From, use.What, receiver, short(id)),
					})
					seen.note(m, id)
				}
				if tool, _, _ := m.ToolResult(); tool != "" && m.Conn.Tools[tool].View != "" &&
					receiverCapabilities(m).Lacks(mcp.UI) {
					seen.note(m, mcp.UI)
				}
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for o := range offers.all {
					extension := c.Catalog.Get(o.extension)
					o.message += " " + cmp.Or(seen.worked[o.extension], seen.failed[o.extension],
						"No fallback was seen.")
					o.severity = severityOfLack(c, o.side)
					o.fix = howToAdvertise(c, o.side, extension)
					if extension.Fallback != "" && o.severity != Note {
						o.fix += " Without the extension: " + extension.Fallback
					}
					report(o)
				}
			},
		}
	},
}

func receiverLacks(m *decode.Message, extension *catalog.Extension) bool {
	return extension.Requires(m.From.Peer(), m.Era()) && receiverCapabilities(m).Lacks(extension.ID)
}

// fallbacks holds a sentence for each extension, about the first call that worked or failed without the extension.
type fallbacks struct{ worked, failed map[string]string }

func (f fallbacks) note(m *decode.Message, id string) {
	tool, result, _ := m.ToolResult()
	if failed := result.Get("isError").IsTrue(); failed && f.failed[id] == "" {
		f.failed[id] = fmt.Sprintf("No fallback was seen: %s failed for this client (#%d).", clip(tool), m.Frame)
	} else if !failed && f.worked[id] == "" && hasContent(result) {
		f.worked[id] = fmt.Sprintf("A fallback was seen: %s returned ordinary content (#%d).", clip(tool), m.Frame)
	}
}
