package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var taskUnlisted = Rule{
	ID:       "task-unlisted",
	Severity: Warning,
	When: "tasks/list leaves out a task that tasks/get still returns, so the requester cannot find it again. " +
		"It is a note if tasks/list refuses an unknown cursor with a code other than -32602.",
	Fix:  "List every task that the requester can get. If there are more pages, send nextCursor.",
	Link: legacySpec + "basic/utilities/tasks#task-listing",
	start: func() check {
		ofClient := &taskListing{}
		ofServer := &taskListing{}
		return check{legacy: func(m *decode.Message, report report) {
			if m.Call == nil || m.Method != mcp.ListTasks && m.Method != mcp.GetTask {
				return
			}
			if m.Call.From == client {
				ofClient.observe(m, report)
			} else {
				ofServer.observe(m, report)
			}
		}}
	},
}

// taskListing is one side's latest pass through the pages of tasks/list.
type taskListing struct {
	first   *decode.Call // the request for the first page; nil if a page was not recorded
	last    *decode.Location
	ids     recent[string, bool]
	cursors recent[string, bool]
	stray   *decode.Call // the latest request with a cursor that no page gave
}

func (l *taskListing) observe(m *decode.Message, report report) {
	switch {
	case m.Method == mcp.GetTask:
		if m.TaskReport != nil && l.leavesOut(m.Task) {
			report(occurrence{at: *l.last, side: m.From, message: fmt.Sprintf(
				"tasks/list leaves out the task %s, which tasks/get still returns (#%d).", quote(m.Task.ID), m.Frame)})
		}
	case m.Record.Bodiless || m.Record.Redacted:
		l.first = nil
	case m.Kind == decode.Request:
		l.noteRequest(m)
	case m.Kind == decode.Result:
		l.notePage(m)
	case m.Call == l.stray && m.Code() != mcp.CodeInvalidParams && m.Code() != mcp.CodeMethodNotFound:
		if !refusedUnread(m.Call) && recordedFromStart(m.Conn) {
			report(occurrence{
				at: m.InRefusal(), severity: Note, side: m.From, subject: "cursor",
				message: fmt.Sprintf("The %s answered an unknown cursor of tasks/list with %s.", m.From, refusal(m.Call.Reply)),
				fix:     "Refuse an unknown cursor with -32602.",
			})
		}
	}
}

func (l *taskListing) noteRequest(m *decode.Message) {
	cursor := m.Body.Get("cursor").Text()
	if cursor == "" {
		*l = taskListing{first: m.Call, cursors: l.cursors}
	} else if !l.cursors.get(clip(cursor)) {
		l.stray = m.Call
		l.first = nil
	}
}

func (l *taskListing) notePage(m *decode.Message) {
	for _, task := range m.Body.Get("tasks").Items() {
		l.ids.put(strings.Clone(clip(task.Get("taskId").Text())), true)
	}
	if next := mcp.NextCursor(m.Body); next.Exists() {
		l.cursors.put(strings.Clone(clip(next.Text())), true)
	} else if l.first != nil && l.first.Answered() {
		l.last = new(m.InBody())
	}
}

func (l *taskListing) leavesOut(task *decode.Task) bool {
	isWhole := l.first != nil && l.last != nil && !l.ids.forgot
	return isWhole && wasHandedOut(task) && task.Handle.Frame < l.first.Frame && !l.ids.get(clip(task.ID))
}
