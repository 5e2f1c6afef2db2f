package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var limitReached = Rule{
	ID:       "limit-reached",
	Severity: Note,
	When:     "The traffic is past one of mcparley's limits. It is recorded in full, but part of it was not judged.",
	Fix:      "Read the frame itself. The limits are listed in docs/limits.md.",
	Link:     spec + "basic#messages",
	start: func() check {
		overflow := ""
		return check{message: func(m *decode.Message, report report) {
			if m.Kind == decode.Unreadable && m.Flaw == rawjson.ErrTooDeep.Error() {
				report(sighting{at: m.Place, subject: "depth", message: fmt.Sprintf("Record %d is %s, so it was not judged.", m.Frame, m.Flaw)})
			}
			if overflow == "" && m.Conn.Overflow != "" {
				overflow = m.Conn.Overflow
				report(sighting{at: m.Place, subject: overflow, message: fmt.Sprintf("From here on there are too many %s to keep track of them all.", overflow)})
			}
		}}
	},
}
