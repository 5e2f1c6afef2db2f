package rules

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var httpError = Rule{
	ID:       "http-error",
	Severity: Note,
	When:     "A request got an HTTP error with no JSON-RPC response in it, one for an outage or a rate limit, or a redirect that the client did not follow, so the call was lost. The answer probably came from a gateway or a web framework.",
	Fix:      "Read the log of the server, and of any gateway before it. After a 404 on a legacy session, the client has to initialize again.",
	Link:     spec + "basic/transports/streamable-http#receiving-messages",
	start: func() check {
		var w lossWatch
		return check{message: w.observe, review: w.review}
	},
}

type lossWatch struct {
	losses    tally
	redirects []redirect // those that the client has not followed yet
}

type redirect struct {
	call *decode.Call
	loss sighting
}

// opening is the subject of a loss after which a client may fall back to the legacy era.
const opening = "opening"

func (w *lossWatch) observe(m *decode.Message, _ report) {
	if m.Kind == decode.Request {
		w.redirects = slices.DeleteFunc(w.redirects, func(r redirect) bool { return r.call.ID == m.ID && r.call.Method == m.Call.Method })
	}
	outage := m.Kind == decode.Error && unavailable(m.Status())
	if m.Kind != decode.Transport && !outage || m.Call == nil || m.Call == m.Conn.Handshake || unauthorized(m.Status()) {
		return
	}
	s := sighting{at: m.Place, side: server, subject: http.StatusText(m.Status()),
		message: fmt.Sprintf("%s was lost to %s.", clip(m.Call.Title()), refusal(m.Call.Reply))}
	if m.Call.Era == protocol.EraModern && !m.Conn.Agreed {
		s.subject = opening
	}
	if m.Status() >= http.StatusBadRequest {
		w.losses.add(s)
	} else if len(w.redirects) < maxPerRule {
		s.fix = "Give the client the URL that the server redirects to, which often differs only by a slash at its end."
		w.redirects = append(w.redirects, redirect{m.Call, s})
	}
}

func (w *lossWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	lost := slices.Collect(w.losses.all)
	for _, r := range w.redirects {
		lost = append(lost, r.loss)
	}
	for _, s := range lost {
		if fellBack := c.Handshake != nil || c.Resumed; s.subject != opening || !fellBack {
			report(s)
		}
	}
}
