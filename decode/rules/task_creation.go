package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// The values of a tool's execution.taskSupport.
const (
	taskForbidden = "forbidden"
	taskOptional  = "optional"
	taskRequired  = "required"
)

// taskCapabilities gives the capability by which a side accepts each method as a task.
var taskCapabilities = map[string]rawjson.Pointer{
	mcp.CallTool: "/tasks/requests/tools/call",
	mcp.Sample:   "/tasks/requests/sampling/createMessage",
	mcp.Elicit:   "/tasks/requests/elicitation/create",
}

// taskTerms is what a request and its receiver had said about running it as a task.
type taskTerms struct {
	asked    bool   // the request has params.task
	declared bool   // the receiver declares tasks for the method
	support  string // the tool's taskSupport; empty if the tool was not listed
}

// eachTaskTerms is the start of a rule that judges the response to each request that could be a core task.
func eachTaskTerms(judge func(*decode.Message, taskTerms) occurrence) func() check {
	return func() check {
		var support recent[string, string]
		var asked, bodiless recent[*decode.Call, bool]
		return check{legacy: func(m *decode.Message, report report) {
			if m.Call == nil || !m.IsRPC() {
				return
			}
			if m.Method == mcp.ListTools {
				noteTaskSupport(m, &support)
			}
			capability := taskCapabilities[m.Method]
			switch {
			case capability == "":
				return
			case m.Kind == decode.Request && m.Record.Bodiless:
				bodiless.put(m.Call, true)
			case m.Kind == decode.Request && m.Body.Get("task").IsObject():
				asked.put(m.Call, true)
			case m.IsResponse() && !m.Record.Bodiless && !bodiless.get(m.Call) && !refusedUnread(m.Call):
				terms := taskTerms{asked: asked.get(m.Call), support: support.get(clip(m.Call.Name))}
				declaration := answererCapabilities(m)
				if declaration == nil || !terms.asked && terms.support != taskRequired && m.TaskReport == nil {
					return
				}
				terms.declared = declaration.Capabilities.At(capability).Exists()
				if o := judge(m, terms); o.message != "" {
					report(o)
				}
			}
		}}
	}
}

func noteTaskSupport(m *decode.Message, support *recent[string, string]) {
	declared := m.Conn.ServerDeclaration(mcp.EraLegacy)
	if declared == nil || !declared.Capabilities.At(taskCapabilities[mcp.CallTool]).Exists() {
		return
	}
	for _, tool := range m.ListedTools() {
		level := taskForbidden
		switch tool.Get("execution", "taskSupport").Text() {
		case taskOptional:
			level = taskOptional
		case taskRequired:
			level = taskRequired
		}
		support.put(strings.Clone(clip(tool.Get("name").Text())), level)
	}
}

func capabilityName(method string) string { return strings.Join(taskCapabilities[method].Keys(), ".") }

// failureText quotes an error or a tool's result with isError, and is empty for any other response.
func failureText(m *decode.Message) string {
	if m.Kind == decode.Error {
		return refusal(m.Call.Reply)
	}
	if m.Body.Get("isError").IsTrue() {
		return "isError and " + quote(m.Body.Get("content").Get("0", "text").Text())
	}
	return ""
}

var taskSupportIgnored = Rule{
	ID:       "task-support-ignored",
	Severity: Warning,
	When: "The client calls a tool as a task although the server or the tool does not accept tasks, " +
		"or calls a tool that requires a task without one. It is a note if the call works all the same.",
	Fix: "Send params.task only if the server declares tasks.requests.tools.call " +
		"and the tool's execution.taskSupport is optional or required.",
	Link:            legacySpec + "basic/utilities/tasks#tool-level-negotiation",
	explainsFailure: true,
	start:           eachTaskTerms(ignoredTaskSupport),
}

func ignoredTaskSupport(m *decode.Message, terms taskTerms) occurrence {
	o := occurrence{at: m.Call.Location, side: client, item: m.Call.Name, severity: severityOfLack(m.Conn, client)}
	called := "The client called the tool " + clip(m.Call.Name)
	switch {
	case m.Method != mcp.CallTool:
		return occurrence{}
	case terms.asked && !terms.declared && m.TaskReport == nil:
		o.subject = "server"
		o.message = called + " as a task, but the server does not declare tasks.requests.tools.call."
	case terms.asked && terms.support == taskForbidden:
		o.subject = taskForbidden
		o.message = called + " as a task, but its execution.taskSupport does not allow that."
	case !terms.asked && terms.declared && terms.support == taskRequired && m.TaskReport == nil:
		o.subject = taskRequired
		o.message = called + ` without a task, but its execution.taskSupport is "required".`
		o.fix = `Send params.task with the call. For hosts without tasks, the server can set taskSupport to "optional".`
		if m.Conn.ClientIsOurs() {
			o.fix = howToAdvertiseInOurClient(m.Conn, m.Conn.Catalog.Get(mcp.Tasks))
		}
	default:
		return occurrence{}
	}
	failure := failureText(m)
	if failure == "" {
		o.severity = Note
		o.subject += " served"
		o.message += " The server ran the call all the same."
	} else {
		o.message += fmt.Sprintf(" The server answered with %s.", failure)
	}
	if terms.support == taskRequired && !terms.asked && m.Code() != mcp.CodeMethodNotFound {
		o.message += " The specification asks for the error -32601."
	}
	return o
}

var taskCreationInvalid = Rule{
	ID:       "task-creation-invalid",
	Severity: Error,
	When: "A request without params.task is answered with a task, a request with it gets a plain result from a side " +
		"that accepts tasks, or a new task has the id of an earlier one. The requester cannot get the right result. " +
		"It is a note if the capability is not declared, or the task does not begin as working.",
	Fix:  "Answer with a task exactly when the request has params.task and you declare tasks for its method.",
	Link: legacySpec + "basic/utilities/tasks#creating-tasks",
	start: eachTaskTerms(func(m *decode.Message, terms taskTerms) occurrence {
		o := missingHandle(m, terms)
		if m.TaskReport != nil && m.ResultType() != mcp.TaskHandle {
			o = handleFault(m, terms)
		}
		o.side = m.From
		o.item = m.Call.Title()
		return o
	}),
}

func missingHandle(m *decode.Message, terms taskTerms) occurrence {
	toolAccepts := terms.support == taskOptional || terms.support == taskRequired
	accepts := terms.declared && (m.Method != mcp.CallTool || toolAccepts)
	if !terms.asked || !accepts || m.TaskReport != nil || m.Body.Get("task").Exists() || failureText(m) != "" {
		return occurrence{}
	}
	return occurrence{
		at: m.InBody(), subject: "plain",
		message: fmt.Sprintf("%s asked for a task, which the %s accepts, but the result has no task.",
			clip(m.Call.Title()), m.From),
	}
}

func handleFault(m *decode.Message, terms taskTerms) occurrence {
	o := occurrence{at: m.TaskReport.Location}
	answered := fmt.Sprintf("The %s answered %s with the task %s", m.From, clip(m.Call.Title()), quote(m.Task.ID))
	status := m.TaskReport.State.Get("status").Text()
	switch {
	case !terms.asked && m.Body.Get("content").Len() > 0:
		return occurrence{} // It is a tool's result with data of its own under that name.
	case !terms.asked:
		o.subject = "unasked"
		o.message = answered + ", but the request has no params.task. The result is never collected."
	case m.TaskReport.ReusesID:
		o.subject = "id"
		o.message = answered + ", but an earlier task has that id."
		o.fix = "Give each task a new id that cannot be guessed."
	case !terms.declared:
		o.severity = Note
		o.subject = "undeclared"
		o.message = fmt.Sprintf("%s, but does not declare %s.", answered, capabilityName(m.Method))
		o.fix = "Declare that capability in initialize, or ignore params.task and answer with the result itself."
	case status != mcp.TaskWorking && mcp.IsTaskStatus(status):
		o.severity = Note
		o.subject = "status"
		o.message = fmt.Sprintf("%s, whose status is %s. A task must begin as working.", answered, status)
		o.fix = "Answer with the status working, and give the later status in tasks/get."
	}
	return o
}
