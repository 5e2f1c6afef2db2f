package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// payloads are what a task carries in each status, once it has been created.
var payloads = map[string]string{
	mcp.TaskWorking: "", mcp.TaskCancelled: "",
	mcp.TaskInputRequired: "inputRequests", mcp.TaskCompleted: "result", mcp.TaskFailed: "error",
}

var taskMalformed = Rule{
	ID:       "task-malformed",
	Severity: Error,
	When: "In protocol " + mcp.Modern + ", a task lacks a field that its status requires, has the format of " +
		mcp.Legacy + ", or answers a method other than tools/call. The client cannot get the task's result.",
	Fix: "Send a flat task with taskId, status, createdAt, lastUpdatedAt and ttlMs. " +
		"In tasks/get, add result, error or inputRequests as the status requires.",
	Link: tasksSpec + "#task-status",
	judgesKeys: []string{
		"taskId", "status", "createdAt", "lastUpdatedAt", "ttlMs", "pollInterval", "result", "error",
	},
	start: stateless(check{task: func(m *decode.Message, report report) {
		if m.TaskReport == nil || m.From != server || m.Era() != mcp.EraModern || !m.Conn.Protocol.ServerModern {
			return
		}
		if m.Method == mcp.CancelTask && m.ResultType() != mcp.TaskHandle {
			return // An acknowledgement with extra fields is not a task.
		}
		if problem := taskProblem(m); problem != "" {
			report(occurrence{
				at:        m.TaskReport.Location,
				side:      server,
				extension: mcp.Tasks,
				subject:   problem,
				message: fmt.Sprintf("The task %s %s, so the client cannot get its result.",
					quote(m.Task.ID), problem),
			})
		}
	}}),
}

func taskProblem(m *decode.Message) string {
	state := m.TaskReport.State
	status := state.Get("status").Text()
	payload, known := payloads[status]
	switch {
	case m.TaskReport.Pointer == m.InBody("task").Pointer, state.Get("task").IsObject() && status == "":
		return "is nested under task, as in 2025-11-25"
	case !state.Get("ttlMs").Exists() && state.Get("ttl").Exists():
		return "has ttl, as in 2025-11-25, in place of ttlMs"
	case m.ResultType() == mcp.TaskHandle && m.Call != nil && m.Method != mcp.CallTool:
		return "answers " + clip(m.Method) + ` with resultType "task" (only tools/call may)`
	}
	var missing []string
	for _, name := range []string{"taskId", "status", "createdAt", "lastUpdatedAt", "ttlMs"} {
		if value := state.Get(name); !value.IsString() && (name != "ttlMs" || !value.Exists()) {
			missing = append(missing, name)
		}
	}
	switch {
	case missing != nil:
		return "lacks " + words.List(missing)
	case !known:
		return "has the unknown status " + quote(status)
	case payload != "" && !m.TaskReport.Creates && !state.Get(payload).IsObject():
		return fmt.Sprintf("is %s but has no %s", status, payload)
	}
	return ""
}
