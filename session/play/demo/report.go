package demo

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const reportText = "Dry summers, mild winters, and rain on about 80 days a year."

// stages are what the report has reached at its start, and at each poll before the last.
var stages = []string{"Queued", "Reading the archive", "Averaging", "Writing"}

// task is a task of the Tasks extension.
type task struct {
	ID           string        `json:"taskId"`
	Status       string        `json:"status"`
	Message      string        `json:"statusMessage,omitempty"`
	Created      time.Time     `json:"createdAt"`
	Updated      time.Time     `json:"lastUpdatedAt"`
	TTL          int64         `json:"ttlMs"`
	PollInterval int64         `json:"pollIntervalMs,omitempty"`
	Result       rawjson.Value `json:"result,omitempty"`

	stage int
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (w *weather) startReport() rawjson.Value {
	report := &task{
		ID:           fmt.Sprint("report-", len(w.reports)+1),
		Status:       mcp.TaskWorking,
		Message:      stages[0],
		Created:      now(),
		Updated:      now(),
		TTL:          time.Hour.Milliseconds(),
		PollInterval: w.pollInterval.Milliseconds(),
	}
	w.reports = append(w.reports, report)
	fmt.Fprintln(w.stderr, report.ID+": reading 30 years of observations")
	return rawjson.Marshal(report)
}

// reportWithoutTask keeps the client waiting until the report is done.
func (w *weather) reportWithoutTask(progressToken rawjson.Value) reply {
	steps := stages[1:]
	for i, step := range steps {
		if progressToken.Exists() {
			progress := fmt.Sprintf(`{"progressToken":%s,"progress":%d,"total":%d,"message":%s}`,
				progressToken, i+1, len(steps), rawjson.Quote(step))
			fmt.Fprintln(w.stdout, mcp.Notification(mcp.Progress, rawjson.Value(progress)))
		}
		w.pause()
	}
	return textResult(reportText)
}

// handleTask answers tasks/get or tasks/cancel.
func (w *weather) handleTask(method, id string) reply {
	index := slices.IndexFunc(w.reports, func(report *task) bool { return report.ID == id })
	if index < 0 {
		return refusal(mcp.CodeInvalidParams, "Unknown task", "")
	}
	report := w.reports[index]
	if report.Status == mcp.TaskWorking {
		report.advance(method == mcp.CancelTask)
	}
	if method == mcp.CancelTask {
		return result(mcp.Complete, "{}")
	}
	return result(mcp.Complete, rawjson.Marshal(report))
}

func (t *task) advance(cancel bool) {
	t.stage++
	t.Updated = now()
	t.Message = ""
	switch {
	case cancel:
		t.Status = mcp.TaskCancelled
	case t.stage < len(stages):
		t.Message = stages[t.stage]
	default:
		t.Status = mcp.TaskCompleted
		t.Result = textResult(reportText).result
	}
}
