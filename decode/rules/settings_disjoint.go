package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var settingsDisjoint = Rule{
	ID:       "settings-disjoint",
	Severity: Warning,
	When:     "Both sides give a non-empty list under the same setting, and the lists share no value. The extension is negotiated, but the sides may have nothing in common to use it with.",
	Fix:      "Add one of the peer's values to either list.",
	Link:     negotiationSpec,
	start: stateless(check{review: func(c *decode.Connection, n decode.Negotiation, report report) {
		for _, d := range c.Counted() {
			for _, mine := range d.Advertisements {
				theirs := n.Server.Find(mine.ID)
				if theirs == nil {
					continue
				}
				for _, difference := range rawjson.Diff(mine.Settings, theirs.Settings) {
					if disjoint(difference.Left, difference.Right) {
						name := clip(difference.Pointer[1:])
						report(sighting{at: mine.Join(difference.Pointer), side: client, extension: mine.ID, subject: name,
							message: fmt.Sprintf("For %s, the client's %s is %s and the server's is %s, so they have no value in common to work with.",
								short(mine.ID), name, clip(difference.Left), clip(difference.Right))})
					}
				}
			}
		}
	}}),
}

func disjoint(left, right rawjson.Value) bool {
	values := map[rawjson.Value]bool{}
	for _, item := range left.Items() {
		values[item.Canonical()] = true
	}
	for _, item := range right.Items() {
		if values[item.Canonical()] {
			return false
		}
	}
	return len(values) > 0 && right.IsArray() && right.Len() > 0
}
