package rules

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var notificationRefused = Rule{
	ID:       "notification-refused",
	Severity: Error,
	When: "The server answered notifications/initialized with an HTTP error, so official clients fail to connect. " +
		"It is a warning for a client's response or if the client connected again, and a note for another notification.",
	Fix:         "Answer notifications and responses with HTTP 202. Look for this error in the server's log.",
	Link:        legacyHTTPSpec + "#sending-messages-to-the-server",
	OnlyFailure: true,
	start: func() check {
		var w notificationWatch
		return check{http: w.observe, review: w.review}
	},
}

type notificationWatch struct {
	requests recentRequests
	refused  []occurrence // those that were not accepted later
}

func (w *notificationWatch) observe(m *decode.Message, _ report) {
	request := w.requests.answeredBy(m)
	if request == nil || !request.carriesMessage() || request.call != nil || request.at.Pointer != "" {
		return
	}
	title := request.title()
	if m.Status()/100 == 2 {
		w.refused = slices.DeleteFunc(w.refused, func(o occurrence) bool { return o.subject == title })
	}
	if m.Status() < http.StatusBadRequest || len(w.refused) >= maxPerRule {
		return
	}
	o := occurrence{
		at: m.Location, side: server, subject: title, severity: Warning,
		message: fmt.Sprintf("The server refused %s with %s.", title, describeStatus(m)),
	}
	if request.rpcMethod == mcp.Initialized {
		o.severity = Error
		o.message += " Official clients then fail to connect."
		if m.Status() == http.StatusNotFound || mentions(m, "session") || mentions(m, "not initialized") {
			o.message += " The server does not know the session that it has just opened."
			o.fix = severalWorkersFix
		}
	} else if request.kind == decode.Notification {
		o.severity = Note
	}
	if unauthorized(m.Status()) {
		o.fix = "Check that the client sends its credentials with every POST, and that the server accepts them."
	}
	w.refused = append(w.refused, o)
}

func (w *notificationWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	for _, o := range w.refused {
		if c.Superseded {
			o.severity = min(o.severity, Warning)
		}
		report(o)
	}
}
