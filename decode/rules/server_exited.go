package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// ServerExited is a server whose process failed.
var ServerExited = Rule{
	ID:       "server-exited",
	Severity: Warning,
	When: "The server's process failed and exited. The finding quotes its stderr. " +
		"It is an error if the server exited during a request, or before it answered anything. " +
		"It is a warning if the server exits by itself between requests, even with status 0. " +
		"It is a note if the failure may be only a reaction to the client's leaving. " +
		"It is not reported when a signal from the client stopped the server.",
	Fix:             "Fix the error that the server's stderr shows.",
	Link:            spec + "basic/transports/stdio#unexpected-termination",
	OnlyFailure:     true,
	replaces:        []*Rule{&transportFailed, &requestUnanswered},
	explainsFailure: true,
	start: onExit(func(c *decode.Connection, report report) {
		ending := c.Ending
		calls := callsInProgress(c)
		byItself := ending.Failed() || ending.By == server
		switch {
		case byItself && !onlyAfterTheClient(c, 0) && c.Examined.Responses == 0 &&
			!slices.ContainsFunc(calls, isOrdinaryCall):
			report(neverStarted(c))
		case byItself && len(calls) > 0:
			report(diedDuring(c, calls))
		case byItself && ending.By != client:
			report(diedIdle(c))
		case ending.Failed():
			report(failedAtTheEnd(c))
		}
	}),
}

func diedIdle(c *decode.Connection) occurrence {
	o := occurrence{message: fmt.Sprintf("The server %s, which ended the connection.", howItEnded(c.Ending))}
	o.message += lastFromClient(c)
	if c.Ending.Code == 0 {
		o.fix = "Keep the server running until its stdin closes. " +
			"Check that its main function waits for the transport, and that nothing calls exit."
	}
	return withStderr(c, 0, o)
}

// lastFromClient returns a sentence to append to a message, or "" if the client has sent nothing.
func lastFromClient(c *decode.Connection) string {
	const sentence = " The client's last message was %s (#%d)."
	if sent := c.LastNotified; sent != nil && (c.LastAsked == nil || sent.Frame > c.LastAsked.Frame) {
		return fmt.Sprintf(sentence, clip(sent.Title), sent.Frame)
	}
	if c.LastAsked != nil {
		return fmt.Sprintf(sentence, clip(c.LastAsked.Title()), c.LastAsked.Frame)
	}
	return ""
}

// failedAtTheEnd describes a failure after the client had left. A crash just after the last answer looks like this.
func failedAtTheEnd(c *decode.Connection) occurrence {
	afterFrame := 0
	if c.LastAsked != nil {
		afterFrame = c.LastAsked.Frame
	}
	o := occurrence{message: fmt.Sprintf("The server %s as the client disconnected.", howItEnded(c.Ending))}
	o.message += lastFromClient(c)
	// Status 1 is what most programs give for an error at the end of their input, and Windows for a stopped process.
	mayBeReaction := c.Ending.Code == 1 || c.Ending.Signal != "" ||
		slices.ContainsFunc(lastStderr(c, afterFrame), closedStream().MatchString)
	if mayBeReaction && onlyAfterTheClient(c, afterFrame) {
		o.severity = Note
		o.fix = "Exit with status 0 when stdin closes. Hosts log any other status as a crash."
	}
	return withStderr(c, afterFrame, o)
}

func isOrdinaryCall(call *decode.Call) bool { return !call.Opens() }

// callsInProgress returns the client's requests that the server was working on when it ended.
// A cancelled one counts if the cancellation was the last message, which the server may have died of.
func callsInProgress(c *decode.Connection) []*decode.Call {
	return slices.DeleteFunc(c.Pending(), func(call *decode.Call) bool {
		if call.Cancelled != nil {
			return call.Cancelled.Frame != c.LastMessage || !c.Ending.Failed() || c.Ending.By == client
		}
		return call.From != client || call.Streams() || call.Method == mcp.Discover && c.Agreed
	})
}

func neverStarted(c *decode.Connection) occurrence {
	o := occurrence{
		severity: Error,
		message:  fmt.Sprintf("The server %s before it answered anything.", howItEnded(c.Ending)),
		fix: "Run the server's command in a shell, and check that it starts and serves MCP on stdio. " +
			"A host may use a different PATH, working folder and environment.",
	}
	o.disproves = c.Protocol.Discover == nil // It dies without server/discover too.
	return withStderr(c, 0, o)
}

func diedDuring(c *decode.Connection, calls []*decode.Call) occurrence {
	last := calls[len(calls)-1]
	o := occurrence{severity: Error, subject: last.Title()}
	for _, call := range calls {
		o.related = append(o.related, int32(call.Row))
	}
	when := "during " + clip(last.Title())
	if last.Cancelled != nil {
		when = fmt.Sprintf("after %s for %s", mcp.Cancelled, clip(last.Title()))
	} else if len(calls) > 1 {
		when += fmt.Sprintf(" and %s", words.Count(len(calls)-1, "earlier request"))
	}
	if sent := c.LastNotified; last.Cancelled == nil && sent != nil && sent.Frame > last.Frame {
		when += ", after " + clip(sent.Title)
	}
	if onlyAfterTheClient(c, calls[0].Frame) {
		o.severity = Note
		when += ", after the client had disconnected"
	}
	o.message = fmt.Sprintf("The server %s %s.", howItEnded(c.Ending), when)
	o.fix = "Catch the error in the request's handler, and answer with an error instead of exiting."
	if last.Cancelled != nil {
		o.fix = "Handle " + mcp.Cancelled + ": stop the request's work, catch the error that this raises, " +
			"and keep running."
	}
	return withStderr(c, calls[0].Frame, o)
}

// withStderr completes an occurrence with what the server wrote after a frame.
// Crashes with different errors get different subjects.
func withStderr(c *decode.Connection, afterFrame int, o occurrence) occurrence {
	lines := lastStderr(c, afterFrame)
	cause := strings.Join(lines, "\n")
	if i := slices.IndexFunc(lines, errorLine().MatchString); i >= 0 {
		cause = lines[i]
	}
	o.at = c.Ending.Location
	o.side = server
	o.subject += howItEnded(c.Ending) + withoutDigits(cause)
	if len(lines) == 0 {
		o.subject += withoutStderr
	}
	o.message += quoteStderr(lines)
	if o.severity != Note {
		o.fix = cmp.Or(fixForStderr(c, lines), fixForEnding(c.Ending), o.fix)
	}
	if len(lines) == 0 && o.fix == "" {
		o.fix = "The server wrote nothing to stderr. Run its command in a shell to see why it exits."
	}
	return o
}
