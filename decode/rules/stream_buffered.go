package rules

import (
	"fmt"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

const (
	minBufferedWait    = 2 * time.Second
	maxBurstLength     = 100 * time.Millisecond
	minBufferedReports = 3 // of progress
)

var streamBuffered = Rule{
	ID:       "stream-buffered",
	Severity: Note,
	When: "After a long wait, a whole event stream arrived at once: the answer, " +
		"with several progress reports or with a request that the client had no time to answer. " +
		"Something probably buffers the stream.",
	Fix: `Flush after each event, and turn off buffering and compression for text/event-stream in any gateway. ` +
		`For nginx, send "X-Accel-Buffering: no".`,
	Link:   httpSpec + "#receiving-messages",
	Timing: true,
	start: func() check {
		var w burstWatch
		return check{http: w.observe}
	},
}

// burstWatch follows the latest run of messages on one stream.
type burstWatch struct {
	requests recentRequests
	stream   *httpRequest
	began    time.Duration
	reports  int
	question *decode.Call // the server's request
}

func (w *burstWatch) observe(m *decode.Message, report report) {
	request := w.requests.observe(m)
	if request == nil || request.call == nil || m.From != server || !m.IsRPC() {
		return
	}
	if request.silence >= minBufferedWait || request != w.stream {
		*w = burstWatch{requests: w.requests, stream: request, began: m.Record.Time}
	}
	if m.Kind == decode.Request {
		w.question = m.Call
	} else if m.Kind == decode.Notification && m.Method == mcp.Progress {
		w.reports++
	}
	length := m.Record.Time - w.began // 0 if the source gives one time to a whole response
	wait := w.began - request.call.Time
	if !m.IsResponse() || length <= 0 || length > maxBurstLength || wait < minBufferedWait {
		return
	}
	early := fmt.Sprintf("%d progress reports", w.reports)
	if w.question != nil && !w.question.Answered() {
		early = "the server's request " + clip(w.question.Method)
	} else if w.reports < minBufferedReports {
		return
	}
	report(occurrence{
		at: m.Location, side: server,
		message: fmt.Sprintf("After %s, the answer to %s arrived together with %s. "+
			"Something probably buffers the event stream.", words.Duration(wait), request.title(), early),
	})
}
