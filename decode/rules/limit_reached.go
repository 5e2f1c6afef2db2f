package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

var limitReached = Rule{
	ID:       "limit-reached",
	Severity: Note,
	When:     "The traffic is past one of mcparley's limits. It is recorded in full, but part of it was not checked.",
	Fix:      "Read the frame itself. The limits are listed in docs/reference/limits.md.",
	Link:     spec + "basic#messages",
	start: func() check {
		overflow := ""
		return check{message: func(m *decode.Message, report report) {
			for _, a := range m.Advertises {
				if m.Conn.Catalog.Get(a.ID).Role(a.Side).Settings.TooCostly(a.Settings) {
					report(occurrence{
						at:        a.Location,
						extension: a.ID,
						message: fmt.Sprintf("The settings of %s were not checked, "+
							"because their schema is too complex.", short(a.ID)),
					})
				}
			}
			if m.PastLimit {
				report(occurrence{
					at:      m.Location,
					subject: m.Flaw,
					message: fmt.Sprintf("Record %d is %s, so it was not checked.", m.Frame, m.Flaw),
				})
			}
			if overflow == "" && m.Conn.Overflow != "" {
				overflow = m.Conn.Overflow
				report(occurrence{
					at:      m.Location,
					subject: overflow,
					message: fmt.Sprintf("There are too many %s. From here on, mcparley does not check them all.",
						overflow),
				})
			}
		}}
	},
}
