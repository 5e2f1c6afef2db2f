package rules

import (
	"fmt"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var taskPollRate = Rule{
	ID:       "task-poll-rate",
	Severity: Note,
	When: "A task is polled more than twice as often as the server asked. " +
		"The server may start to refuse the polls.",
	Fix:    "Wait pollIntervalMs between polls.",
	Link:   tasksSpec + "#task-polling",
	Timing: true,
	start: func() check {
		polled := map[*decode.Task]time.Duration{}
		return check{task: func(m *decode.Message, report report) {
			if m.IsResponse() || m.Task.ID == "" || m.Conn.Overflow != "" || m.Resends != nil {
				return
			}
			last, again := polled[m.Task]
			if m.Method != mcp.GetTask {
				delete(polled, m.Task) // After giving input or being notified, it is natural to look at once.
				return
			}
			polled[m.Task] = m.Record.Time
			if gap := m.Record.Time - last; again && gap > 0 && gap < m.Task.Interval/2 {
				report(occurrence{
					at:        m.To("method"),
					side:      m.From,
					extension: taskExtension(m.Task),
					message: fmt.Sprintf("A task was polled again after %s, but the %s asks for %s between polls. "+
						"Later polls may be refused.",
						words.Duration(gap), m.From.Peer(), words.Duration(m.Task.Interval)),
				})
			}
		}}
	},
}
