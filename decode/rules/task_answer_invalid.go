package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var taskAnswerInvalid = Rule{
	ID:       "task-answer-invalid",
	Severity: Warning,
	When: "tasks/result is answered before the task has ended or contradicts its status, or tasks/cancel succeeds " +
		"and the task is not cancelled. It is a note if a message lacks related-task, " +
		"or if an unknown or ended task is not refused with -32602.",
	Fix:  "Hold the answer to tasks/result until the task has ended. Then send what the request itself would have got.",
	Link: legacySpec + "basic/utilities/tasks#result-retrieval",
	start: func() check {
		return check{legacy: new(taskAnswerCheck).observe}
	},
}

type taskAnswerCheck struct {
	results    recent[*decode.Task, decode.Location] // the answers to tasks/result
	needsInput *decode.Task                          // the latest that had that status
	lastCall   *decode.Call                          // the client's latest request that is not about a task
}

func (t *taskAnswerCheck) observe(m *decode.Message, report report) {
	if !m.IsRPC() || m.Record.Bodiless {
		return
	}
	if m.TaskReport != nil && m.TaskReport.Creates {
		t.results.put(m.Task, decode.Location{})
	}
	if m.TaskReport != nil && m.Task.Status == mcp.TaskInputRequired {
		t.needsInput = m.Task
	}
	if o := t.fault(m); o.message != "" {
		o.side = m.From
		report(o)
	}
}

func (t *taskAnswerCheck) fault(m *decode.Message) occurrence {
	switch {
	case m.Kind == decode.Request && m.Task == nil:
		return t.requestFault(m)
	case !m.IsResponse() || m.Call == nil || m.Task == nil:
		return occurrence{}
	case m.Kind == decode.Error && (m.Code() == mcp.CodeMethodNotFound || refusedUnread(m.Call)):
		return occurrence{}
	case m.Kind == decode.Error && m.Task.Status == "":
		return unknownTaskFault(m)
	case m.Method == mcp.TaskResult:
		t.results.put(m.Task, m.InBody())
		return taskResultFault(m)
	case m.Method == mcp.CancelTask:
		return taskCancelFault(m)
	}
	result := t.results.get(m.Task)
	if m.TaskReport == nil || m.Task.End != nil || result.Frame == 0 || m.Call.Frame < result.Frame {
		return occurrence{}
	}
	return occurrence{at: result, subject: "early", message: fmt.Sprintf(
		"The %s answered tasks/result before the task %s had ended. In #%d the task is still %s.",
		m.From, quote(m.Task.ID), m.Frame, clip(m.Task.Status))}
}

func (t *taskAnswerCheck) requestFault(m *decode.Message) occurrence {
	if m.From == client {
		t.lastCall = m.Call
		return occurrence{}
	}
	task := t.needsInput
	asksForInput := m.Method == mcp.Elicit || m.Method == mcp.Sample
	mayBeForCall := t.lastCall != nil && isOpen(t.lastCall)
	if !asksForInput || mayBeForCall || task == nil || task.Requester != client || task.Status != mcp.TaskInputRequired {
		return occurrence{}
	}
	return lacksRelatedTask(m.To("method"), m.Method, task)
}

func lacksRelatedTask(at decode.Location, what string, task *decode.Task) occurrence {
	return occurrence{
		at: at, severity: Note, subject: what,
		message: fmt.Sprintf("%s does not name its task %s in _meta.", what, quote(task.ID)),
		fix:     `Add "` + mcp.MetaRelatedTask + `": {"taskId": …} to _meta.`,
	}
}

func unknownTaskFault(m *decode.Message) occurrence {
	if m.Code() == mcp.CodeInvalidParams || m.Task.ID != m.Call.Name || !recordedFromStart(m.Conn) {
		return occurrence{}
	}
	return occurrence{
		at: m.InRefusal(), severity: Note, subject: "unknown",
		message: fmt.Sprintf("The %s answered %s with %s. It created no such task on this connection.",
			m.From, clip(m.Call.Title()), refusal(m.Call.Reply)),
		fix: "Refuse an unknown taskId with -32602.",
	}
}

func taskResultFault(m *decode.Message) occurrence {
	o := occurrence{at: m.InBody(), subject: "outcome"}
	task := m.Task
	switch {
	case m.Kind == decode.Error && task.Status == mcp.TaskCompleted && m.Code() != mcp.CodeInvalidParams:
		o.message = fmt.Sprintf("The task %s is completed, but the %s answered tasks/result with %s.",
			quote(task.ID), m.From, refusal(m.Call.Reply))
		o.fix = "Store the result before you set the status to completed. If the request failed, set it to failed."
	case m.Kind == decode.Error:
		return occurrence{}
	case task.Status == mcp.TaskFailed && failureText(m) == "":
		o.message = fmt.Sprintf("The task %s failed, but the %s answered tasks/result with a success.",
			quote(task.ID), m.From)
		o.fix = "For a failed task, answer tasks/result with the request's error, or with a tool's result with isError."
	case m.Meta.Get(mcp.MetaRelatedTask).Get("taskId").Text() == "":
		return lacksRelatedTask(m.InBody(), "The result of tasks/result", task)
	}
	return o
}

func taskCancelFault(m *decode.Message) occurrence {
	task := m.Task
	if task.EndedBefore(m.Call.Frame) && m.Code() != mcp.CodeInvalidParams {
		return occurrence{
			at: m.InBody(), severity: Note, subject: "ended",
			message: fmt.Sprintf("The task %s had ended (#%d), but the %s did not refuse tasks/cancel with -32602.",
				quote(task.ID), task.End.Frame, m.From),
			fix: "Refuse tasks/cancel with -32602 for a task that is completed, failed or cancelled.",
		}
	}
	status := m.Body.Get("status").Text()
	if m.Kind != decode.Result || status == mcp.TaskCancelled || !mcp.IsTaskStatus(status) {
		return occurrence{}
	}
	return occurrence{
		at: m.InBody("status"), subject: "not cancelled",
		message: fmt.Sprintf("The %s accepted tasks/cancel, but the task %s is %s in the answer.",
			m.From, quote(task.ID), status),
		fix: "Set the status to cancelled before you answer. If the task has ended, refuse with -32602.",
	}
}
