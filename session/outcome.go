package session

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

const maxLabel = 200 // bytes of a peer's text that a row shows

// title returns what a row is called. The text of a line is not indexed; Row reads it again.
func title(m *decode.Envelope) (method, name string) {
	if payload, posted := m.ReadView(); payload != nil {
		method, name = viewTitle(payload, posted)
		return words.Clip(method, maxLabel), words.Clip(name, maxLabel)
	}
	if call, found := m.Record.SavedCall(); found {
		return "saved call", words.Clip(call.Name, maxLabel)
	}
	switch m.Kind {
	case decode.Request, decode.Notification:
		return words.Clip(m.Method, maxLabel), words.Clip(m.Subject(), maxLabel)
	case decode.Result, decode.Error:
		return cmp.Or(m.Method, "response"), "id " + words.Clip(cmp.Or(string(m.ID), "null"), maxLabel)
	case decode.Stderr:
		return "stderr", ""
	case decode.Noise:
		return "not JSON-RPC", ""
	case decode.Unreadable:
		return "unreadable", ""
	case decode.Event:
		return cmp.Or(string(m.Record.Event), "unknown record"), words.Clip(m.Record.Content(), maxLabel)
	}
	switch details := m.Record.HTTP; {
	case details == nil:
		return "blank line", ""
	case details.OAuth != "":
		return "OAuth", words.Clip(details.OAuth, maxLabel)
	case details.Event != "":
		return "SSE " + words.Clip(details.Event, maxLabel), words.Clip(m.Record.Content(), maxLabel)
	default:
		return cmp.Or(details.Method, "HTTP"), ""
	}
}

// outcome is what one message, or a whole call, came to.
type outcome struct {
	status     Status
	text       string // a few words, such as "3 tools"
	httpStatus int    // if the text is only that
}

func outcomeOf(m *decode.Message) outcome {
	if m.View != nil {
		o := viewOutcome(m)
		o.text = words.Clip(o.text, maxLabel)
		return o
	}
	switch m.Kind {
	case decode.Request:
		return outcome{status: Pending}
	case decode.Result:
		return resultOutcome(m)
	case decode.Error:
		return outcome{status: Failed, text: "error " + words.Clip(string(m.Body.Get("code")), maxLabel)}
	case decode.Notification:
		return outcome{text: notificationText(m)}
	case decode.Event:
		return eventOutcome(m.Record)
	case decode.Noise:
		return outcome{status: Failed}
	}
	return httpOutcome(m)
}

func httpOutcome(m *decode.Message) outcome {
	code := m.Status()
	if code == 0 || m.Record.HTTP.Event != "" {
		return outcome{}
	}
	o := outcome{text: fmt.Sprint("HTTP ", code), httpStatus: code}
	lawfulRefusal := code == http.StatusMethodNotAllowed && m.Call == nil // A server may refuse GET and DELETE.
	if code >= http.StatusBadRequest && !lawfulRefusal {
		o.status = Failed
	}
	return o
}

func resultOutcome(m *decode.Message) outcome {
	if report := m.TaskReport; report != nil {
		o := taskOutcome(m)
		if !report.Creates {
			o.status = OK // The poll itself went well.
		}
		return o
	}
	if m.ResultType() == mcp.InputRequired {
		return outcome{status: Waiting, text: "needs input"}
	}
	if _, result, _ := m.ToolResult(); result != nil {
		switch {
		case result.Get("isError").IsTrue():
			return outcome{status: Failed, text: "tool error"}
		case !strings.Contains(string(result.Get("content")), "{"): // Each block is an object.
			return outcome{status: OK, text: "empty"}
		}
	}
	if listing, lists := mcp.ListingOf(m.Method); lists && !m.Record.Bodiless {
		return outcome{status: OK, text: words.Count(m.Body.Get(listing.Key).Len(), listing.Noun)}
	}
	return outcome{status: OK, text: "ok"}
}

var taskCancelled = outcome{status: Cancelled, text: "task cancelled"}

func taskOutcome(m *decode.Message) outcome {
	switch status := m.Task.Status; {
	case status == mcp.TaskFailed || m.TaskReport.State.Get("result").Get("isError").IsTrue():
		return outcome{status: Failed, text: "task failed"}
	case status == mcp.TaskCompleted:
		return outcome{status: OK, text: "task done"}
	case status == mcp.TaskCancelled:
		return taskCancelled
	case status == mcp.TaskInputRequired:
		return outcome{status: Waiting, text: "task asks"}
	}
	return outcome{status: Waiting, text: "task working"}
}

func notificationText(m *decode.Message) string {
	switch {
	case m.TaskReport != nil:
		return taskOutcome(m).text
	case m.Method == mcp.Log:
		return words.Clip(m.Body.Get("level").Text(), maxLabel)
	case m.Method == mcp.Progress && m.Body.Get("progress").Kind() == rawjson.KindNumber:
		fraction := string(m.Body.Get("progress") + "/" + m.Body.Get("total"))
		return words.Clip(strings.TrimSuffix(fraction, "/"), maxLabel)
	}
	return ""
}

func eventOutcome(f *capture.Frame) outcome {
	switch saved, isSaved := f.SavedCall(); {
	case isSaved && saved.Passed():
		return outcome{text: "passed"}
	case isSaved:
		return outcome{text: "failed"}
	case f.Event == capture.Fail:
		return outcome{status: Failed, text: "failed"}
	case f.Event != capture.Exit:
		return outcome{}
	case decode.WasStopped(f):
		return outcome{text: "stopped"}
	case f.Code != 0:
		return outcome{status: Failed, text: cmp.Or(words.Clip(f.Signal, maxLabel), fmt.Sprint("code ", f.Code))}
	}
	return outcome{text: "code 0"}
}

// callOutcome returns the outcome of a whole call after one of its later messages, if that message changes it.
func callOutcome(m *decode.Message, before Status, own outcome) (_ outcome, changed bool) {
	switch {
	case m.TaskReport != nil:
		return taskOutcome(m), true
	case m.Resends != nil && before == Failed && m.Task == nil:
		return outcome{status: Waiting, text: "sent again"}, true
	case before != Waiting || !m.IsResponse():
		return outcome{}, false
	case m.Method == mcp.CancelTask && m.Kind == decode.Result:
		return taskCancelled, true
	case m.Method == mcp.GetTask && m.Kind == decode.Error:
		return outcome{status: Failed, text: "poll failed"}, true
	}
	return own, m.Task == nil || m.Method == mcp.TaskResult
}
