package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

var oneSided = Rule{
	ID:       "one-sided",
	Severity: Note,
	When:     "An extension is off because one side lacks it, and nothing was seen to be lost. The other side falls back to the core protocol.",
	Fix:      "If you want the extension, advertise it on the side that lacks it.",
	Link:     negotiationSpec,
	start: stateless(check{review: func(_ *decode.Connection, n decode.Negotiation, report report) {
		for _, a := range n.Extensions {
			var only *decode.Advertisement
			switch {
			case a.Effect != decode.Off || !a.Extension.DefinedFor(n.Era):
			case a.Client == decode.Absent && a.Extension.Client.MustAdvertise:
				only = a.ByServer
			case a.Server == decode.Absent && (a.Extension.Server.MustAdvertise || a.Usage.ByServer == nil):
				only = a.ByClient
			}
			if only != nil {
				lacking := only.Side.Peer()
				report(sighting{at: only.Place, side: lacking, extension: only.ID,
					message: fmt.Sprintf("Only the %s advertises %s, so it is off; nothing was seen to be lost.", only.Side, short(only.ID)),
					fix:     fmt.Sprintf("If the %s should have it: %s", lacking, howToAdvertise(lacking, a.Extension, n.Era))})
			}
		}
	}}),
}
