package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var taskCancelled = Rule{
	ID:       "task-cancelled",
	Severity: Note,
	When: "A task was cancelled though nobody asked for that, or mcparley stopped waiting for it. " +
		"Either may be right, but the call has no result.",
	Fix:         "Find why in the log of the side that ran the task. Give the reason in the task's statusMessage.",
	Link:        tasksSpec + "#task-status",
	OnlyFailure: true,
	Timing:      true,
	start: func() check {
		var asked recent[*decode.Task, bool] // tasks/cancel was sent for it
		return check{task: func(m *decode.Message, report report) {
			task := m.Task
			if task.Handle == nil {
				return
			}
			if m.Kind == decode.Request && m.Method == mcp.CancelTask {
				asked.put(task, true)
				if m.From == client && m.Conn.ClientIsOurs() && !task.Ended() {
					report(taskGivenUp(m))
				}
			}
			isNew := m.TaskReport != nil && m.TaskReport.Previous != mcp.TaskCancelled
			if isNew && task.Status == mcp.TaskCancelled && !asked.get(task) && !m.Conn.Damaged {
				report(cancelledUnasked(task))
			}
		}}
	},
}

func taskGivenUp(m *decode.Message) occurrence {
	return occurrence{
		at: m.Location, side: client, extension: taskExtension(m.Task), subject: "given up", item: m.Task.Tool(),
		message: fmt.Sprintf("mcparley cancelled the task %s while its status was %s, so the call has no result.",
			quote(m.Task.ID), clip(m.Task.Status)),
		fix: "If the task is only slow, raise --timeout. If it never ends, find what it waits for.",
	}
}

func cancelledUnasked(task *decode.Task) occurrence {
	o := occurrence{
		at: task.End.Location, side: task.Requester.Peer(), extension: taskExtension(task),
		subject: "unasked", item: task.Tool(),
	}
	o.message = fmt.Sprintf("The %s cancelled the task %s, with no tasks/cancel on this connection.",
		o.side, quote(task.ID))
	if task.End.Message != "" {
		o.message += fmt.Sprintf(" The reason is %s.", quote(task.End.Message))
	}
	return o
}
