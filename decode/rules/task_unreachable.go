package rules

import (
	"fmt"
	"path"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// maxHandleDelay is how long before its handle a task may have been created, which is when its ttl began.
const maxHandleDelay = time.Second

var taskUnreachable = Rule{
	ID:       "task-unreachable",
	Severity: Error,
	When: "A side creates a task, then refuses tasks/get for it with -32602 before the task has ended or expired. " +
		"Or, in " + mcp.Legacy + ", it answers -32601 to tasks/get or tasks/result for that task, " +
		"or to a tasks/cancel or tasks/list that it declares.",
	Fix: "Store the task before you answer with it, in a store that all the server's workers share. " +
		"Keep it until its ttl has run out.",
	Link:            legacySpec + "basic/utilities/tasks#getting-tasks",
	replaces:        []*Rule{&taskAbandoned},
	explainsFailure: true,
	start: func() check {
		var cancelled recent[*decode.Task, bool] // A cancelled task may be deleted at once.
		return check{
			request: func(m *decode.Message, _ report) {
				if m.Method == mcp.CancelTask {
					cancelled.put(m.Task, true)
				}
			},
			refusal: func(m *decode.Message, report report) {
				if refusedUnread(m.Call) {
					return
				}
				if m.Code() == mcp.CodeMethodNotFound && m.Call.Era == mcp.EraLegacy {
					reportMissingTaskMethod(m, report)
				} else if losesTask(m) && !cancelled.get(m.Task) {
					report(occurrence{
						at: m.InBody("code"), side: m.From, extension: taskExtension(m.Task), subject: "lost",
						message: fmt.Sprintf("The %s created the task %s (#%d), but answered tasks/get with %s "+
							"before the task had ended or expired. The result is lost.",
							m.From, quote(m.Task.ID), m.Task.Handle.Frame, refusal(m.Call.Reply)),
					})
				}
			},
		}
	},
}

func losesTask(m *decode.Message) bool {
	if m.Method != mcp.GetTask || m.Code() != mcp.CodeInvalidParams || !wasHandedOut(m.Task) || m.Task.Ended() {
		return false
	}
	return m.Task.Expires == 0 || m.Record.Time < m.Task.Expires-maxHandleDelay
}

func wasHandedOut(task *decode.Task) bool { return task != nil && task.Handle != nil }

func reportMissingTaskMethod(m *decode.Message, report report) {
	promise := ""
	switch m.Method {
	case mcp.GetTask, mcp.TaskResult:
		// The tasks/result of a failed task repeats the error of its request.
		if wasHandedOut(m.Task) && (m.Method == mcp.GetTask || m.Task.Status != mcp.TaskFailed) {
			promise = fmt.Sprintf("created the task %s (#%d)", quote(m.Task.ID), m.Task.Handle.Frame)
		}
	case mcp.CancelTask, mcp.ListTasks:
		name := path.Base(m.Method)
		if declared := answererCapabilities(m); declared != nil && declared.Capabilities.Get("tasks", name).IsObject() {
			promise = "declares tasks." + name
		}
	}
	if promise != "" {
		report(occurrence{
			at: m.InBody("code"), side: m.From, subject: m.Method,
			message: fmt.Sprintf("The %s %s, but answered %s with %s.", m.From, promise, m.Method, refusal(m.Call.Reply)),
			fix:     fmt.Sprintf("Implement %s, or stop offering tasks in the capabilities.", m.Method),
		})
	}
}

// answererCapabilities returns the capabilities of a response's sender, or nil if they are unknown.
func answererCapabilities(m *decode.Message) *decode.Declaration {
	if m.From == server {
		return m.Conn.ServerDeclaration(m.Call.Era)
	}
	return m.Call.Client
}
