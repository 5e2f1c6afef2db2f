package demo

import (
	"fmt"
	"time"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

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
	fmt.Fprintln(w.stderr, "report-1: reading 30 years of observations")
	w.report = task{
		ID: "report-1", Status: "working", Message: stages[0], Created: now(), Updated: now(),
		TTL: time.Hour.Milliseconds(), PollInterval: w.pollInterval.Milliseconds(),
	}
	return rawjson.Marshal(w.report)
}

func (w *weather) pollReport() rawjson.Value {
	report := &w.report
	report.stage++
	report.Updated = now()
	if report.stage < len(stages) {
		report.Message = stages[report.stage]
	} else {
		report.Status, report.Message = "completed", ""
		_, report.Result = result(protocol.Complete, `{"content":[{"type":"text","text":"Dry summers, mild winters, and rain on about 80 days a year."}]}`)
	}
	return rawjson.Marshal(report)
}
