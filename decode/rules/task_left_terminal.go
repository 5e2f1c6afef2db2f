package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var taskLeftTerminal = Rule{
	ID:       "task-left-terminal",
	Severity: Warning,
	When:     "A task changes status after it was completed, failed or cancelled. Clients stop polling at the first of these, and never see what follows.",
	Fix:      "Make terminal statuses final: have the worker check the status before it writes one.",
	Link:     tasksSpec + "#task-status",
	start: func() check {
		endedAt := map[*decode.Task]int{}
		return check{message: func(m *decode.Message, report report) {
			if m.TaskReport == nil || m.Task.ID == "" {
				return
			}
			before, task := m.TaskReport.Previous, m.Task
			crossed := m.Call != nil && m.Call.Frame < endedAt[task] // The poll was under way when the news came.
			if decode.Terminal(before) && task.Status != before && !crossed {
				report(sighting{at: m.TaskReport.To("status"), side: m.From, extension: taskExtension(task),
					message: fmt.Sprintf("The task %s went from %s to %s; a client that stopped polling never sees that.", quote(task.ID), before, clip(task.Status))})
			}
			if task.Ended() && endedAt[task] == 0 {
				endedAt[task] = m.Frame
			}
		}}
	},
}

// taskExtension keeps the core's tasks apart from the extension's.
func taskExtension(task *decode.Task) string {
	if task.Core {
		return ""
	}
	return protocol.Tasks
}
