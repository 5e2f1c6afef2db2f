package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

const idleTimeoutFix = "Raise the idle timeout of the gateway or load balancer in front of the server. " +
	"Or have the server open an event stream at once, and send progress or an SSE comment every 15 s."

// isUsualIdleTimeout reports whether a silence lasted as long as common gateways allow by default.
func isUsualIdleTimeout(silence time.Duration) bool {
	const maxDeviation = 1500 * time.Millisecond
	usual := []time.Duration{30, 60, 100, 120, 230, 240, 300, 350, 600}
	return slices.ContainsFunc(usual, func(seconds time.Duration) bool {
		return (silence - seconds*time.Second).Abs() <= maxDeviation
	})
}

var transportFailed = Rule{
	ID:       "transport-failed",
	Severity: Error,
	When: "The server could not be started or reached, " +
		"or a request failed on the network and no retry succeeded. " +
		"It is a warning if only a subscription was cut off.",
	Fix:             "Check the command or the URL, that the server is running, and any gateway in front of it.",
	Link:            spec + "basic/transports",
	OnlyFailure:     true,
	explainsFailure: true,
	start: func() check {
		var w transportWatch
		return check{message: w.observe, review: w.review}
	},
}

type transportWatch struct {
	requests recentRequests
	calls    failedCalls
	latest   *occurrence // a failure that cost no ordinary call, until something gets through
}

func (w *transportWatch) observe(m *decode.Message, _ report) {
	request := w.requests.observe(m)
	triesAgain := m.Kind == decode.Request && m.Method == mcp.Initialize
	if m.IsResponse() || m.Method == mcp.ListenAcknowledged || triesAgain {
		w.latest = nil
	}
	if m.Record.Event != capture.Fail || m.Call == nil && m.Record.HTTP != nil {
		return
	}
	cause := words.Clip(m.Record.Text, 3*maxQuoted)
	o := occurrence{
		at:      m.Location,
		side:    server,
		subject: cause,
		message: fmt.Sprintf("The connection failed: %s.", cause),
	}
	switch call := m.Call; {
	case call == nil || call.Opens():
		w.latest = &o
	case call.Streams():
		o.severity = Warning
		w.latest = &o
	default:
		o.message = fmt.Sprintf("%s got no answer, because the connection failed: %s.", clip(call.Title()), cause)
		if request != nil && isUsualIdleTimeout(request.silence) {
			o.message += fmt.Sprintf(" No message had come for %s, which is a common idle timeout of gateways.",
				words.Duration(request.silence))
			o.fix = idleTimeoutFix
		}
		w.calls.add(call, o)
	}
}

func (w *transportWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	for o := range w.calls.lost {
		report(o)
	}
	// If the client only stopped waiting for initialize, requestUnanswered reports that.
	waited := c.Ended() && c.Protocol.Handshake != nil && !c.Protocol.Handshake.Answered() &&
		answerIsOwed(c, c.Protocol.Handshake)
	if w.latest != nil && !c.Superseded && !waited {
		report(*w.latest)
	}
}
