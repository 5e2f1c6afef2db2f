package rules

import (
	"fmt"
	"net/http"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

const statusCloudflareTimeout = 524

var httpError = Rule{
	ID:       "http-error",
	Severity: Error,
	When: "A request failed at the HTTP level: " +
		"an error status without a JSON-RPC response, an outage, a rate limit, " +
		"a 200 or 204 with no body, or a 202 that no answer can follow. " +
		"It is a note if a retry worked. It is a warning if only server/discover fails, with a 5xx status.",
	Fix:         "Read the log of the server, and of any gateway in front of it.",
	Link:        spec + "basic/transports/streamable-http#receiving-messages",
	OnlyFailure: true,
	generic:     true,
	start: func() check {
		var w httpErrorWatch
		return check{http: w.observe, review: w.review}
	},
}

type httpErrorWatch struct {
	failures     failedCalls
	lostSessions failedCalls // sessionLost reports those that no retry made good
	// A client falls back to initialize after these. A legacy server is expected to refuse, but not to crash.
	openingRefusals, openingCrashes failedCalls
}

func (w *httpErrorWatch) observe(m *decode.Message, _ report) {
	call := m.Call
	status := m.Status()
	if call == nil || call.From != client || call.Unauthorized() {
		return
	}
	if call.LostSession() {
		w.lostSessions.add(call, occurrence{
			at: m.Location, side: server, subject: "session",
			message: fmt.Sprintf("The server no longer knew the session, and refused %s with %s.",
				clip(call.Title()), refusal(call.Reply)),
			fix: "If this happens often, keep sessions longer, and share them between the server's workers.",
		})
		return
	}
	if call.Method == mcp.Initialize || status/100 == 3 { // See handshakeFailed and redirectFailed.
		return
	}
	crashed := status >= http.StatusInternalServerError
	ofHTTP := m.Kind == decode.Error && (mcp.Unavailable(status) || crashed && call.Opens())
	if m.Kind != decode.Transport && !ofHTTP {
		return
	}
	o := occurrence{
		at: m.Location, side: server, subject: fmt.Sprint(status),
		message: fmt.Sprintf("The server answered %s with %s.", clip(call.Title()), refusal(call.Reply)),
	}
	opening := call.Era == mcp.EraModern && !m.Conn.Agreed && call.Opens()
	switch {
	case opening && crashed:
		w.openingCrashes.add(call, o)
	case opening || call.Era == mcp.EraModern && !m.Conn.Protocol.ServerModern && !crashed:
		w.openingRefusals.add(call, o)
	case status == http.StatusAccepted:
		o.message += " In protocol " + mcp.Modern + ", the answer must come in this HTTP response."
		o.fix = "Answer a request with 200 and its response. Status 202 is only for notifications."
		w.failures.add(call, o)
	case status/100 == 2:
		o.message += " The response has no body, so the client never gets an answer."
		o.fix = "Answer a request with 200, and with its JSON-RPC response as JSON or in an event stream. " +
			"Check that the HTTP handler does not return before the response is written."
		w.failures.add(call, o)
	case status == http.StatusGatewayTimeout || status == statusCloudflareTimeout:
		o.message += fmt.Sprintf(" A gateway stopped waiting after %s.", words.Duration(m.Record.Time-call.Time))
		o.fix = idleTimeoutFix
		w.failures.add(call, o)
	default:
		w.failures.add(call, o)
	}
}

func (w *httpErrorWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	for _, calls := range []func(func(occurrence) bool){
		w.failures.lost, w.failures.recovered, w.openingCrashes.recovered, w.lostSessions.recovered,
	} {
		for o := range calls {
			report(o)
		}
	}
	fellBack := c.Protocol.Handshake != nil || c.Superseded
	for o := range w.openingRefusals.lost {
		if !fellBack {
			report(o)
		}
	}
	for o := range w.openingCrashes.lost {
		if fellBack {
			o.severity = Warning
			o.message += " A client may treat this as an outage, and not try initialize."
			o.fix = "Answer an unknown method with HTTP 400 or 404, or with the error -32601."
		}
		if !fellBack || c.Agreed || c.Superseded {
			report(o)
		}
	}
}
