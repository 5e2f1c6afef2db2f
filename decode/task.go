package decode

import (
	"cmp"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// The statuses of a task.
const (
	TaskWorking       = "working"
	TaskInputRequired = "input_required"
	TaskCompleted     = "completed"
	TaskFailed        = "failed"
	TaskCancelled     = "cancelled"
)

// Task is work that outlives the request which began it.
type Task struct {
	ID        string
	Core      bool   // of the 2025-11-25 design, which shares only names with the extension
	Handle    *Place // nil if it began out of sight
	Requester capture.Source
	Tool      string
	Client    *Declaration // the capabilities of the request that began it
	Story     int
	Status    string
	Interval  time.Duration // how often the server wants to be polled
	Released  bool          // the requester cancelled it, fetched its result or was told that it is gone
}

// Ended reports whether the task's status is terminal.
func (t *Task) Ended() bool { return Terminal(t.Status) }

// Terminal reports whether a task may never leave a status.
func Terminal(status string) bool {
	return status == TaskCompleted || status == TaskFailed || status == TaskCancelled
}

// Report is a task's state as one message gives it.
type Report struct {
	Place
	State    rawjson.Object
	Previous string // the status before
	Creates  bool
}

func (c *Connection) followTask(m *Message) {
	report := taskReport(m)
	id := ""
	switch {
	case report != nil:
		id = report.State.Get("taskId").Text()
		if id == "" && !report.Creates && m.Call != nil {
			id = m.Call.Name
		}
	case m.Call != nil && isTaskMethod(m.Method):
		id = m.Call.Name
	case m.Meta.Get(protocol.MetaRelatedTask).Exists():
		id = m.Meta.Get(protocol.MetaRelatedTask, "taskId").Text()
	default:
		return
	}
	task := c.task(keep(id), m)
	m.Task, m.TaskReport = task, report
	if report != nil {
		task.update(m)
	}
	m.Story = task.Story
	task.Released = task.Released || m.Method == protocol.CancelTask || m.IsResponse() && m.Method == protocol.TaskResult ||
		m.Method == protocol.GetTask && m.Code() == protocol.CodeInvalidParams
}

func isTaskMethod(method string) bool {
	return method == protocol.GetTask || method == protocol.UpdateTask || method == protocol.CancelTask || method == protocol.TaskResult
}

func taskReport(m *Message) *Report {
	switch {
	case m.Record.Bodiless:
	case m.Kind == Notification && (m.Method == protocol.TaskChanged || m.Method == protocol.TaskStatus),
		m.Kind == Result && m.Method == protocol.GetTask,
		m.Kind == Result && m.Method == protocol.CancelTask && m.Body.Get("status").Exists():
		return &Report{Place: m.InBody(), State: m.Body}
	case m.Kind == Result && m.Body.Get("task").IsObject() && m.Body.Get("task", "taskId").Exists():
		return &Report{Place: m.InBody("task"), State: m.Body.Get("task").Object(), Creates: true}
	case m.ResultType() == protocol.TaskHandle:
		return &Report{Place: m.InBody(), State: m.Body, Creates: true}
	}
	return nil
}

func (c *Connection) task(id string, m *Message) *Task {
	task := c.tasks[id]
	if task == nil {
		task = &Task{ID: id, Story: m.Story, Core: c.Era != protocol.EraModern}
		if id != "" && !c.full(len(c.Tasks), maxTasks, "tasks") {
			c.tasks[id] = task
			c.Tasks = append(c.Tasks, task)
		}
	}
	return task
}

func (t *Task) update(m *Message) {
	report := m.TaskReport
	status := keep(report.State.Get("status").Text())
	if report.Creates {
		if t.Handle != nil { // The server has given the id to a new task.
			t.Status, t.Released = "", false
		}
		handle := report.Place
		t.Handle, t.Story, t.Requester = &handle, m.Story, m.From.Peer()
		if m.Method == protocol.CallTool {
			t.Tool, t.Client = m.Call.Name, m.Call.Client
		}
		status = cmp.Or(t.Status, status) // A notification may overtake the handle.
	}
	report.Previous, t.Status = t.Status, cmp.Or(status, t.Status)
	if interval := cmp.Or(report.State.Get("pollIntervalMs"), report.State.Get("pollInterval")).Int(); interval > 0 {
		t.Interval = time.Duration(interval) * time.Millisecond
	}
}
