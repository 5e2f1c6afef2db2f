package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// The rules about the errors that a host logged. logged_causes.go says which words mean what.
var (
	logLaunchFailed = Rule{
		ID:          "log-launch-failed",
		Severity:    Error,
		When:        "A host's log says that the host could not start the server's command." + whenConnectedLater,
		Fix:         "Give the full path of the command in the host's configuration.",
		Link:        spec + "basic/transports/stdio",
		OnlyFailure: true,
		replaces:    []*Rule{&requestUnanswered},
		start:       watchLog(launchFailed),
	}
	logHTTPFailed = Rule{
		ID:       "log-http-failed",
		Severity: Error,
		When: "A host's log says that the server could not be reached, or answered with an HTTP error. " +
			"It is a warning if only the optional GET stream was refused, or the user has not signed in. " +
			"A refusal that led to a sign-in or to the older transport is not reported." + whenConnectedLater,
		Fix:         "Run mcparley check with the server's URL, to see the whole exchange.",
		Link:        spec + "basic/transports/streamable-http",
		OnlyFailure: true,
		replaces:    []*Rule{&requestUnanswered},
		start:       watchLog(httpFailed),
	}
	logMessageRefused = Rule{
		ID:       "log-message-refused",
		Severity: Error,
		When:     "A host's log says that the host could not read a message, a tool or an event from the server.",
		Fix:      "Run mcparley check with the server's command or URL, to see the message and the value at fault.",
		Link:     spec + "basic#messages",
		start:    watchLog(messageRefused),
	}
	logTimedOut = Rule{
		ID:       "log-timed-out",
		Severity: Error,
		When: "A host's log says that the server did not answer in time. " +
			"It is a warning if the host is still waiting, or had connected before." + whenConnectedLater,
		Fix:         "Make the server answer sooner, or raise the host's timeout.",
		Link:        legacySpec + "basic/lifecycle#timeouts",
		OnlyFailure: true,
		replaces:    []*Rule{&requestUnanswered},
		start:       watchLog(timedOut),
	}
	logServerClosed = Rule{
		ID:       "log-server-closed",
		Severity: Error,
		When: "A host's log says that the server exited or closed the connection. The finding quotes its stderr. " +
			"It is a warning if the server had answered, and no request was waiting." + whenConnectedLater,
		Fix:         "Fix the error that the server's stderr shows.",
		Link:        spec + "basic/transports/stdio#unexpected-termination",
		OnlyFailure: true,
		replaces:    []*Rule{&requestUnanswered},
		start:       watchLog(serverClosed),
	}
	logHostError = Rule{
		ID:       "log-host-error",
		Severity: Warning,
		When: "A host's log has another error about the server, which the finding quotes. " +
			"It is a note if the host had connected, or connected later.",
		Fix:         "To see the messages behind this error, record the host with mcparley wrap NAME.",
		Link:        spec + "basic#error-responses",
		OnlyFailure: true,
		start:       watchLog(otherError),
	}
)

const whenConnectedLater = " It is a note if the host connected later."

// logWatch follows the errors that a host logged on one connection.
// A failure leaves a series of errors, of which only the one that says most is reported.
type logWatch struct {
	kind      causeKind
	connected bool
	current   *loggedError   // the best explanation of the failure since the server last answered
	others    []*loggedError // the first of each cause that is over, or that does not stop the connection
}

type loggedError struct {
	at       decode.Location
	cause    *loggedCause
	text     string
	during   string // the request that was waiting
	wasInUse bool   // the server had answered before
	isOver   bool   // the server answered later
}

func watchLog(kind causeKind) func() check {
	return func() check {
		w := logWatch{kind: kind}
		return check{response: w.observe, other: w.observe, review: w.review}
	}
}

func (w *logWatch) observe(m *decode.Message, _ report) {
	switch {
	case m.Record.Event == capture.LoggedError:
		w.add(m)
	case m.Record.Event == capture.Connected, m.Kind == decode.Result && m.From == server:
		w.connected = true
		if w.current != nil && !w.current.cause.isStep {
			w.current.isOver = true
			w.keep(w.current)
		}
		w.current = nil
	}
}

func (w *logWatch) add(m *decode.Message) {
	cause := causeOf(m.Record.Text)
	if cause == nil {
		return
	}
	e := &loggedError{at: m.Location, cause: cause, text: quoteLogged(m.Record.Text), wasInUse: w.connected}
	if cause.showsSilence() {
		e.during = waitingRequest(m.Conn)
	}
	if cause.standsAlone {
		w.keep(e)
		return
	}
	if w.current != nil && w.current.cause.endsAttempt && cause.kind == timedOut && !cause.isStep {
		w.keep(w.current)
		w.current = nil
	}
	if w.current == nil || cause.rank() < w.current.cause.rank() {
		w.current = e
	}
}

func (w *logWatch) keep(e *loggedError) {
	if !slices.ContainsFunc(w.others, func(kept *loggedError) bool { return kept.cause == e.cause }) {
		w.others = append(w.others, e)
	}
}

func waitingRequest(c *decode.Connection) string {
	for _, call := range slices.Backward(c.Pending()) {
		if call.From == client && !call.Streams() && (call.Cancelled == nil || call.Method == mcp.Initialize) {
			return clip(call.Title())
		}
	}
	return ""
}

func (w *logWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	for _, e := range w.others {
		if e.cause.kind == w.kind {
			report(e.occurrence(nil))
		}
	}
	e := w.current
	if e == nil || e.cause.kind != w.kind || w.isExplained(c, e) {
		return
	}
	var stderr []string
	if e.cause.showsSilence() {
		stderr = lastStderr(c, 0)
	}
	report(e.occurrence(stderr))
}

// isExplained reports whether another finding says more of an error that names no cause.
func (w *logWatch) isExplained(c *decode.Connection, e *loggedError) bool {
	crashed := c.Ended() && c.Ending.Failed()
	refused := c.Protocol.Handshake != nil && c.Protocol.Handshake.Reply.Kind == decode.Error
	unread := slices.ContainsFunc(w.others, func(other *loggedError) bool { return other.cause.kind == messageRefused })
	if e.cause.kind == otherError {
		return crashed || refused || unread
	}
	return e.cause.showsSilence() && (crashed || refused)
}

func (e *loggedError) occurrence(stderr []string) occurrence {
	o := occurrence{
		at: e.at, side: e.cause.side, severity: e.cause.severity, subject: e.cause.message,
		message: e.cause.message, fix: e.cause.fix,
	}
	if e.during != "" {
		o.message += fmt.Sprintf(" The host was waiting for %s.", e.during)
	}
	o.message += " The log says: " + e.text + "." + quoteStderr(stderr)
	o.subject += withoutDigits(strings.Join(stderr, ""))
	if e.cause.kind == serverClosed && len(stderr) == 0 {
		o.subject += withoutStderr
		o.fix = "The log has none of the server's stderr. Run mcparley check --server NAME to see why the server " +
			"exits. A host may use a different PATH, working folder and environment than your shell."
	}
	if e.cause.kind == launchFailed || e.cause.kind == otherError {
		o.subject += e.text
	}
	if e.wasInUse && e.during == "" && e.cause.severityInUse != 0 {
		o.severity = e.cause.severityInUse
	}
	if e.isOver {
		o.severity = Note
		o.subject += "over"
		o.message += " The server answered later."
		o.fix = "If this happens again, record the host with mcparley wrap NAME."
	}
	return o
}
