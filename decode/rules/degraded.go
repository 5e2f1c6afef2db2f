package rules

import (
	"cmp"
	"fmt"

	"github.com/mcparley/mcparley/decode"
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
				for i, mark := range m.Marks {
					id, receiver := mark.Extension.ID, m.From.Peer()
					repeated := i > 0 && m.Marks[i-1].Extension == mark.Extension && m.Marks[i-1].Offer
					if mark.Offer && !repeated && mark.Extension.Role(receiver).MustAdvertise && receiving(m).Lacks(id) {
						offers.add(sighting{at: mark.Place, side: receiver, extension: id,
							message: fmt.Sprintf("The %s offers %s, but the %s does not advertise %s and cannot use it.", m.From, mark.What, receiver, short(id))})
						noteFallback(m, id, fallbacks)
					}
				}
				if m.Conn.Tools[calledTool(m)].View != "" && receiving(m).Lacks(protocol.UI) {
					noteFallback(m, protocol.UI, fallbacks)
				}
			},
			review: func(c *decode.Connection, n decode.Negotiation, report report) {
				for s := range offers.all {
					extension := c.Catalog.Get(s.extension)
					s.message += " " + cmp.Or(fallbacks[s.extension], "No fallback was seen.")
					s.fix = howToAdvertise(s.side, extension, n.Era)
					if extension.Fallback != "" {
						s.fix += " Without it: " + extension.Fallback
					}
					report(s)
				}
			},
		}
	},
}

// receiving returns the capabilities of a message's receiver, or nil if they are unknown.
func receiving(m *decode.Message) *decode.Declaration {
	if m.From == client {
		return m.Conn.ServerIn(m.Conn.Era)
	}
	if call := cmp.Or(m.Call, m.Concerns); call != nil {
		return call.Client
	}
	if m.Conn.Era == protocol.EraLegacy && m.Conn.Handshake != nil {
		return m.Conn.Handshake.Client
	}
	return nil
}

// calledTool returns the tool whose final result a message brings, or "".
func calledTool(m *decode.Message) string {
	tool, _, _ := m.ToolResult()
	return tool
}

func noteFallback(m *decode.Message, id string, fallbacks map[string]string) {
	if tool, result, _ := m.ToolResult(); fallbacks[id] == "" && hasContent(result) {
		fallbacks[id] = fmt.Sprintf("A fallback was seen: %s returned ordinary content (#%d).", clip(tool), m.Frame)
	}
}
