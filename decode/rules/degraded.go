package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
)

var degraded = Rule{
	ID:       "degraded",
	Severity: Warning,
	When:     "A feature was offered and the other side cannot use it, as when a tool with a view is listed to a client without ui. The finding says whether a fallback was seen.",
	Fix:      "Advertise the extension on the side that lacks it, or offer the feature only to peers that do.",
	Link:     negotiationSpec,
	replaces: []*Rule{&oneSided},
	start: func() check {
		var offers tally
		fallbacks := map[string]string{}
		return check{
			message: func(m *decode.Message, _ report) {
				var offered []*catalog.Extension
				for _, mark := range m.Marks {
					if !mark.Offer || slices.Contains(offered, mark.Extension) || !receiverLacks(m, mark.Extension) {
						continue
					}
					id, receiver := mark.Extension.ID, m.From.Peer()
					offered = append(offered, mark.Extension)
					offers.add(sighting{at: mark.Place, side: receiver, extension: id,
						message: fmt.Sprintf("The %s offers %s, but the %s does not advertise %s and cannot use it.", m.From, mark.What, receiver, short(id))})
					noteFallback(m, id, fallbacks)
				}
				if tool, _, _ := m.ToolResult(); m.Conn.Tools[tool].View != "" && receiving(m).Lacks(protocol.UI) {
					noteFallback(m, protocol.UI, fallbacks)
				}
			},
			review: func(c *decode.Connection, n decode.Negotiation, report report) {
				for s := range offers.all {
					extension := c.Catalog.Get(s.extension)
					s.message += " " + cmp.Or(fallbacks[s.extension], "No fallback was seen.")
					s.fix = howToAdvertise(s.side, extension, n.Era)
					if extension.Fallback != "" {
						s.fix += " Until then, expect this: " + extension.Fallback
					}
					report(s)
				}
			},
		}
	},
}

func receiverLacks(m *decode.Message, extension *catalog.Extension) bool {
	return extension.Requires(m.From.Peer(), m.Era()) && receiving(m).Lacks(extension.ID)
}

func noteFallback(m *decode.Message, id string, fallbacks map[string]string) {
	if tool, result, _ := m.ToolResult(); fallbacks[id] == "" && hasContent(result) {
		fallbacks[id] = fmt.Sprintf("A fallback was seen: %s returned ordinary content (#%d).", clip(tool), m.Frame)
	}
}
