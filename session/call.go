package session

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Call is how a request ended, after all its retries, rounds of input and polls.
type Call struct {
	Request Row   // the row that began the call; its Status, Outcome and Total are those of the whole call
	Rows    []int // all its rows, in order

	Result     rawjson.Value   // the final result; never a task's handle or a request for input
	Error      rawjson.Value   // the JSON-RPC error object that ended the call or its task
	HTTPStatus int             // 400 or more, if HTTP refused the call and sent no JSON-RPC error
	End        decode.Location // where the result, error or status is; else the request

	TaskID     rawjson.Value   // if the call became a task
	TaskHandle decode.Location // where the server created the task
	Working    bool            // the latest response says that the task is still working
	Bodiless   bool            // the capture lacks a body, so the result may be unknown

	LastRequest Row              // the latest request other than tasks/cancel: the first one, a retry or a poll
	LastMessage *decode.Envelope // the reply to LastRequest, or that request itself if there is none
}

// Call reads the call that a row belongs to. The row may be any of its rows, such as a poll.
func (s *Session) Call(index int) (Call, error) {
	call := Call{Request: s.Row(s.Row(index).RootRow), Rows: s.CallRows(index)}
	call.End = call.Request.Parts[0]
	if len(call.Rows) == 0 {
		return call, fmt.Errorf("there is no row %d", index)
	}
	for _, step := range call.Rows {
		row := s.Row(step)
		m, err := s.Message(row.Last())
		if err != nil {
			return call, err
		}
		call.read(row, m)
	}
	if call.Request.Status == Waiting {
		call.Result = ""
	}
	return call, nil
}

// read takes in the last message of one of the call's rows.
func (c *Call) read(row Row, m *decode.Envelope) {
	if c.LastMessage == nil || row.Kind == decode.Request && row.Method != mcp.CancelTask {
		c.LastRequest = row
		c.LastMessage = m
	}
	if m.IsResponse() {
		c.Working = cmp.Or(m.Body.Get("status"), m.Body.Get("task").Get("status")).Text() == mcp.TaskWorking
	}
	switch {
	case m.Record.Bodiless:
		c.Bodiless = true
	case row.Method == c.Request.Method || row.Method == mcp.TaskResult:
		c.readAnswer(m)
	default:
		c.readTaskUpdate(row, m)
	}
}

func (c *Call) readAnswer(m *decode.Envelope) {
	switch {
	case m.ResultType() == mcp.TaskHandle || m.Body.Get("task").Get("taskId").Exists():
		c.endWith("", "", c.End)
		c.TaskID = cmp.Or(m.Body.Get("taskId"), m.Body.Get("task").Get("taskId"), "null")
		c.TaskHandle = m.InBody()
	case m.Kind == decode.Result:
		c.endWith(m.Body.Value(), "", m.Location)
	case m.Kind == decode.Error:
		c.endWith("", m.Body.Value(), m.Location)
	case m.Kind == decode.Transport && m.Status() >= http.StatusBadRequest:
		c.endWith("", "", m.Location)
		c.HTTPStatus = m.Status()
	}
}

// readTaskUpdate takes in a poll, a notification or another step that is not the call's own method.
func (c *Call) readTaskUpdate(row Row, m *decode.Envelope) {
	if m.Kind == decode.Error {
		ended := c.Result.Exists() || c.Error.Exists()
		pollFailed := row.Method == mcp.GetTask && c.Request.Status == Failed && !ended
		if pollFailed || c.Request.Status == Waiting {
			c.endWith("", m.Body.Value(), m.Location)
		}
		return
	}
	result := m.Body.Get("result")
	failure := m.Body.Get("error")
	if c.TaskID.Exists() && (result.Exists() || failure.Exists()) {
		c.endWith(result, failure, m.InBody())
	}
}

func (c *Call) endWith(result, failure rawjson.Value, at decode.Location) {
	c.Result = result
	c.Error = failure
	c.HTTPStatus = 0
	c.End = at
}

// SenderGaveUp reports whether the sender cancelled the call, as opposed to a server that cancelled its own task.
func (c Call) SenderGaveUp() bool {
	return c.Request.Status == Cancelled && c.LastMessage.Body.Get("status").Text() != mcp.TaskCancelled
}

// Failure says why a call did not succeed, in the server's own words where there are any.
func (c Call) Failure() string {
	if c.Request.Status == Unanswered {
		return "the connection ended with no answer"
	}
	if c.SenderGaveUp() {
		return "the call was cancelled before it finished"
	}
	if c.LastMessage.Record.Event == capture.Fail {
		return cmp.Or(c.LastMessage.Record.Text, c.Request.Outcome)
	}
	return cmp.Or(c.Error.Get("message").Text(), c.Result.Get("content", "0", "text").Text(), c.Request.Outcome)
}
