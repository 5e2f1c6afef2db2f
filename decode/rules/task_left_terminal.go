package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var taskLeftTerminal = Rule{
	ID:       "task-left-terminal",
	Severity: Warning,
	When: "A task changes status after it was completed, failed or cancelled. " +
		"Clients stop polling at these statuses, so they miss the change.",
	Fix: "Never change the status of a task that is completed, failed or cancelled. " +
		"Have the worker check the status before it writes a new one.",
	Link: tasksSpec + "#task-status",
	start: stateless(check{task: func(m *decode.Message, report report) {
		if m.TaskReport == nil {
			return
		}
		before := m.TaskReport.Previous
		task := m.Task
		if mcp.TaskEnded(before) && task.Status != before {
			report(occurrence{
				at:        m.TaskReport.To("status"),
				side:      m.From,
				extension: taskExtension(task),
				message: fmt.Sprintf("The task %s went from %s to %s. "+
					"A client that has stopped polling misses this change.", quote(task.ID), before, clip(task.Status)),
			})
		}
	}}),
}

// taskExtension keeps the core's tasks apart from the extension's.
func taskExtension(task *decode.Task) string {
	if task.Core {
		return ""
	}
	return mcp.Tasks
}
