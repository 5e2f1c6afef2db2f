package rules

import (
	"fmt"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// maxCancelLag is how long after the answer a cancellation may come and still have been sent before it arrived.
const maxCancelLag = 5 * time.Second

var cancelInvalid = Rule{
	ID:       "cancel-invalid",
	Severity: Note,
	When: "notifications/cancelled names initialize, a request that became a task, one that was answered more than " +
		"5 s before, or one that its sender never made. The receiver ignores the notification. " +
		"It is a warning if a request stays open: the id has the wrong JSON type, or names the other side's request.",
	Fix:    "Cancel only your own requests, by their exact id, while they are open.",
	Link:   spec + "basic/patterns/cancellation#behavior-requirements",
	Timing: true,
	start: func() check {
		requests := recentCalls{nameOf: func(call *decode.Call) rawjson.Value { return call.ID }}
		return check{request: requests.add, other: func(m *decode.Message, report report) {
			if m.Kind != decode.Notification || m.Method != mcp.Cancelled || !isIdentifier(m.Body.Get("requestId")) {
				return
			}
			if o := cancellationFault(m, &requests); o.message != "" {
				o.at = m.InBody("requestId")
				o.side = m.From
				report(o)
			}
		}}
	},
}

func cancellationFault(m *decode.Message, requests *recentCalls) occurrence {
	id := m.Body.Get("requestId")
	if own := requests.find(m.From, id); own != nil {
		return ownCancellationFault(m, own)
	}
	if m.About != nil || !recordedFromStart(m.Conn) || requests.forgot() {
		return occurrence{}
	}
	theirs := requests.find(m.From.Peer(), id)
	switch {
	case theirs != nil && theirs.Streams():
		return occurrence{}
	case theirs != nil && isOpen(theirs.Call):
		return occurrence{
			severity: Warning, subject: "direction",
			message: fmt.Sprintf("The %s cancelled %s, which is the %s's request. Only the sender of a request can "+
				"cancel it, so the %[3]s still waits.", m.From, clip(theirs.Title()), theirs.From),
			fix: "To give up a request that you received, answer it with an error.",
		}
	}
	return occurrence{
		subject: "unknown",
		message: fmt.Sprintf("The %s cancelled the request %s, but sent no request with that id.", m.From, clip(id)),
	}
}

func ownCancellationFault(m *decode.Message, call *recentCall) occurrence {
	id := m.Body.Get("requestId")
	lag := m.Record.Time - call.AnsweredAt()
	switch {
	case call.Method == mcp.Initialize:
		return occurrence{
			subject: call.Method,
			message: "The client cancelled initialize, which must never be cancelled.",
			fix:     "To give up on initialize, close the connection.",
		}
	case m.About != nil:
		return occurrence{}
	case isOpen(call.Call) && call.ID.Kind() != id.Kind():
		return occurrence{
			severity: Warning, subject: "type",
			message: fmt.Sprintf("The %s cancelled the request %s, a %s, but the id of %s is the %s %s. "+
				"The work may go on.", m.From, clip(id), id.Kind(), clip(call.Title()), call.ID.Kind(), clip(call.ID)),
			fix: "Give requestId the same JSON type as the request's id.",
		}
	case call.Task != nil && !call.Task.Ended() && !call.Task.Released:
		return occurrence{
			subject: "task",
			message: fmt.Sprintf("The %s sent notifications/cancelled for %s, which has become the task %s. "+
				"The task goes on.", m.From, clip(call.Title()), quote(call.Task.ID)),
			fix: "Cancel a task with tasks/cancel.",
		}
	case call.Reply.Kind == decode.Result && lag > maxCancelLag:
		return occurrence{
			subject: "answered",
			message: fmt.Sprintf("The %s cancelled %s %s after its answer (#%d).",
				m.From, clip(call.Title()), words.Duration(lag), call.Reply.Frame),
			fix: "When the answer comes, stop the request's timer and remove its abort listener.",
		}
	}
	return occurrence{}
}
