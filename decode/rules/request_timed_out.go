package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var requestTimedOut = Rule{
	ID:       "request-timed-out",
	Severity: Warning,
	When: "One side cancelled its request because of a timeout. " +
		"The finding says how long it waited, and when the answer came. " +
		"It is an error for initialize or an App's view, and a note if a retry worked.",
	Fix: "Make the work faster, send progress notifications, or run it as a task. " +
		"Or raise the client's timeout.",
	Link:        spec + "basic/patterns/cancellation",
	OnlyFailure: true,
	Timing:      true,
	generic:     true,
	start: eachFailure(func(m *decode.Message) (*decode.Call, occurrence) {
		call := timedOutCall(m)
		if call == nil || call.Lists() || call.Method == mcp.Discover || call.Streams() {
			return nil, occurrence{}
		}
		return call, describeTimeout(m.Conn, call)
	}),
}

func describeTimeout(c *decode.Connection, call *decode.Call) occurrence {
	o := occurrence{at: call.Location, side: call.From.Peer(), subject: call.Title()}
	o.message = fmt.Sprintf("The %s had not answered %s when the %s gave up after %s.",
		o.side, clip(call.Title()), call.From, words.Duration(call.Cancelled.After))
	switch {
	case call.From == server:
		o.severity = severityOfLack(c, client)
		o.fix = "Raise the server's timeout for this request, since the answer may need a person or a model. " +
			"A client that cannot answer must send an error."
		return o
	case call.Method == mcp.Initialize:
		o.severity = Error
		o.message += quoteStderr(lastStderr(c, 0))
		o.fix = fixForSilentStart(c)
		return o
	case waitsForClient(c, call):
		o.side = client
		o.severity = severityOfLack(c, client)
		o.message = fmt.Sprintf("The client gave up on %s after %s, but the server was waiting for "+
			"the client's answer to %s (#%d).", clip(call.Title()), words.Duration(call.Cancelled.After),
			clip(c.LastAskedBack.Method), c.LastAskedBack.Frame)
		o.fix = "Have the client answer the server's request, with an error if it cannot. " +
			"While a person is asked, stop the timeout of the call."
		return o
	case call.ReadsView():
		o.severity = Error
		o.fix = "Find what the handler of the view waits for. Until it answers, the host has nothing to show."
	case call.Progressed:
		o.message += " The server had sent progress."
		o.fix = "Have the client restart its timeout at each progress notification, or raise the timeout. " +
			"Or run the work as a task."
	}
	errors := errorsAfter(c, call.Frame)
	o.message += quoteStderr(errors)
	o.fix = cmp.Or(fixForStderr(c, errors), o.fix)
	return o
}

// waitsForClient reports whether the server has asked something during a call, and still has no answer.
func waitsForClient(c *decode.Connection, call *decode.Call) bool {
	asked := c.LastAskedBack
	return asked != nil && asked.Frame > call.Frame && !asked.Answered() && asked.Cancelled == nil
}

// listTimeout is the wait after which a cancelled list counts as timed out, whatever reason the client gives.
const listTimeout = 10 * time.Second

// usualTimeouts are the defaults of SDKs and hosts. A cancellation without a reason at such a time is no person's.
var usualTimeouts = []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute}

var timeoutReason = lazy.Regexp(`(?i)timed? ?-?out|deadline|did not answer`)

// timedOutCall returns the call that a message cancels because its time is up, or nil.
func timedOutCall(m *decode.Message) *decode.Call {
	call := m.CancelledCall()
	if call == nil || call.Dropped || m.Conn.AnswerWasGarbled(call) {
		return nil
	}
	cancelled := call.Cancelled
	atUsualTimeout := cancelled.Reason == "" && slices.Contains(usualTimeouts, cancelled.After.Round(time.Second))
	if atUsualTimeout || timeoutReason().MatchString(cancelled.Reason) || call.Lists() && cancelled.After >= listTimeout {
		return call
	}
	return nil
}
