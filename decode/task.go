package decode

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Task is work that outlives the request which began it.
type Task struct {
	ID        string
	Core      bool           // of the 2025-11-25 design, which shares only names with the extension
	Handle    *Location      // the result that created it; nil if that was not recorded
	Requester capture.Source // the side that has to collect it
	Client    *Declaration   // the capabilities of the request that began it
	Status    string
	Interval  time.Duration // how often the server wants to be polled
	// the requester cancelled it, fetched its result, took it to a later connection or was told that it is gone
	Released bool
	Expires  time.Duration // when its ttl runs out; 0 if it has no limit, or its handle was not recorded
	End      *TaskEnd      // nil until it has had a terminal status

	tool    string
	created time.Duration
	rootRow int // see Message.RootRow
}

// TaskEnd is the report that first gave a task a terminal status.
type TaskEnd struct {
	Location
	Time    time.Duration
	Message string // the error's message, or else the statusMessage
}

// taskKey tells apart the two sides' tasks: under 2025-11-25 each side gives out ids of its own.
type taskKey struct {
	requester capture.Source
	id        string
}

// Ended reports whether the task's status is terminal.
func (t *Task) Ended() bool { return mcp.TaskEnded(t.Status) }

// Tool returns the tool whose call began the task, or "" if that is not known.
func (t *Task) Tool() string { return t.tool }

// EndedBefore reports whether the task was seen to end before a frame.
func (t *Task) EndedBefore(frame int) bool { return t.End != nil && t.End.Frame < frame }

// TaskReport is a task's state as one message gives it.
type TaskReport struct {
	Location
	State    rawjson.Object // the task's members
	Previous string         // the status before
	Creates  bool           // the message is the task's handle
	ReusesID bool           // the handle has the id of an earlier task
}

// Tasks follows the tasks of one connection.
type Tasks struct {
	All []*Task // in the order in which they were first seen

	byKey map[taskKey]*Task
}

func (t *Tasks) observe(m *Message) {
	if !m.IsRPC() {
		return
	}
	report := taskReport(m)
	id := ""
	requester := m.From.Peer()
	if m.Call != nil {
		requester = m.Call.From
	}
	switch {
	case report != nil:
		id = report.State.Get("taskId").Text()
		if id == "" && !report.Creates && m.Call != nil {
			id = m.Call.Name
		}
	case m.Call != nil && isTaskMethod(m.Method):
		id = m.Call.Name
	case m.Meta.Get(mcp.MetaRelatedTask).Exists():
		id = m.Meta.Get(mcp.MetaRelatedTask).Get("taskId").Text()
		requester = capture.Client // Either side's messages may name either side's task.
		if t.byKey[taskKey{capture.Client, id}] == nil && t.byKey[taskKey{capture.Server, id}] != nil {
			requester = capture.Server
		}
	default:
		return
	}
	task := t.findOrAdd(taskKey{requester, boundedCopy(id)}, m)
	m.Task = task
	m.TaskReport = report
	if report != nil {
		task.update(m)
	}
	m.RootRow = task.rootRow
	task.Released = task.Released || releases(m)
}

func releases(m *Message) bool {
	switch m.Method {
	case mcp.CancelTask:
		return true
	case mcp.TaskResult:
		return m.IsResponse()
	}
	return m.Method == mcp.GetTask && m.Code() == mcp.CodeInvalidParams
}

func isTaskMethod(method string) bool {
	return method == mcp.GetTask || method == mcp.UpdateTask || method == mcp.CancelTask || method == mcp.TaskResult
}

func taskReport(m *Message) *TaskReport {
	if m.Record.Bodiless || m.Body == nil {
		return nil
	}
	switch {
	case m.Kind == Notification && (m.Method == mcp.TaskChanged || m.Method == mcp.TaskStatus),
		m.Kind == Result && m.Method == mcp.GetTask,
		m.Kind == Result && m.Method == mcp.CancelTask && m.Body.Get("status").Exists():
		return &TaskReport{Location: m.InBody(), State: m.Body}
	case m.Kind == Result && m.Body.Get("task").Get("taskId").Exists() && mayYieldTask(m):
		return &TaskReport{Location: m.InBody("task"), State: m.Body.Get("task").Object(), Creates: true}
	case m.ResultType() == mcp.TaskHandle:
		return &TaskReport{Location: m.InBody(), State: m.Body, Creates: true}
	}
	return nil
}

// mayYieldTask tells a nested handle from the like-named data of some other method.
func mayYieldTask(m *Message) bool {
	return slices.Contains([]string{"", mcp.CallTool, mcp.Sample, mcp.Elicit}, m.Method) ||
		m.ResultType() == mcp.TaskHandle
}

func (t *Tasks) findOrAdd(key taskKey, m *Message) *Task {
	if task := t.byKey[key]; task != nil {
		return task
	}
	task := &Task{ID: key.id, Requester: key.requester, rootRow: m.RootRow, Core: m.Era() != mcp.EraModern}
	if key.id != "" && !m.Conn.noteOverflow(len(t.All), maxTasks, "tasks") {
		t.byKey[key] = task
		t.All = append(t.All, task)
		if m.Kind == Request {
			task.takeOver(m.Conn)
		}
	}
	return task
}

// takeOver continues a task that began on a connection before c, if one did.
func (t *Task) takeOver(c *Connection) {
	for earlier := range c.predecessors {
		if begun := earlier.Tasks.byKey[taskKey{t.Requester, t.ID}]; begun != nil {
			t.tool = begun.tool
			t.Client = begun.Client
			begun.Released = true
			earlier.Revision++
			return
		}
	}
}

func (t *Task) update(m *Message) {
	report := m.TaskReport
	status := boundedCopy(report.State.Get("status").Text())
	if report.Creates {
		if t.Handle != nil { // The server has given the id to a new task.
			t.Status = ""
			t.Released = false
			t.End = nil
			report.ReusesID = true
		}
		t.created = m.Record.Time
		t.Handle = new(report.Location)
		t.rootRow = m.RootRow
		if m.Call != nil {
			m.Call.Task = t
		}
		if m.Method == mcp.CallTool {
			t.tool = m.Call.Name
			t.Client = m.Call.Client
		}
		status = cmp.Or(t.Status, status) // A notification may overtake the handle.
	}
	if m.Call != nil && t.End != nil && m.Call.Frame < t.End.Frame && !mcp.TaskEnded(status) {
		status = "" // The poll was sent before the notification that ended the task.
	}
	report.Previous = t.Status
	t.Status = cmp.Or(status, t.Status)
	if t.Ended() && t.End == nil {
		t.End = &TaskEnd{Location: report.To("status"), Time: m.Record.Time}
	}
	if t.Ended() && t.End.Message == "" {
		said := cmp.Or(report.State.Get("error").Get("message").Text(), report.State.Get("statusMessage").Text())
		t.End.Message = boundedCopy(said)
	}
	t.readTimes(report.State)
}

func (t *Task) readTimes(state rawjson.Object) {
	if ttl := cmp.Or(state.Get("ttlMs"), state.Get("ttl")).Int(); ttl > 0 && t.Handle != nil {
		t.Expires = t.created + time.Duration(ttl)*time.Millisecond
	}
	if interval := cmp.Or(state.Get("pollIntervalMs"), state.Get("pollInterval")).Int(); interval > 0 {
		t.Interval = time.Duration(interval) * time.Millisecond
	}
}
