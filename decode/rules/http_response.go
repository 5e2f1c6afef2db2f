package rules

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

var httpResponseInvalid = Rule{
	ID:       "http-response-invalid",
	Severity: Note,
	When: "An HTTP response has another status than the transport requires: 202 for a notification, " +
		"200 for a request, a stream or 405 for a GET, 404 for an unknown method, " +
		"and 400 for a bad version, header or _meta, or a missing capability. " +
		"It is a warning if a session id is not visible ASCII, and an error if an answer has a wrong Content-Type.",
	Fix:  "Answer with the status and the headers that the transport requires.",
	Link: httpSpec + "#sending-messages",
	start: func() check {
		var requests recentRequests
		return check{http: func(m *decode.Message, report report) {
			request := requests.answeredBy(m)
			if request == nil || m.Conn.OnSSE {
				return
			}
			for _, judge := range responseChecks {
				if o := judge(request, m); o.message != "" {
					o.at = m.Location
					o.side = server
					report(o)
				}
			}
		}}
	},
}

// responseChecks each return an occurrence with a message if the start of a response breaks their requirement.
var responseChecks = []func(*httpRequest, *decode.Message) occurrence{
	checkAcknowledgement, checkAnswer, checkErrorStatus, checkListening, checkSessionID, checkVersionHeader,
}

func checkAcknowledgement(r *httpRequest, m *decode.Message) (o occurrence) {
	if !r.carriesMessage() || r.call != nil || r.at.Pointer != "" || m.Status()/100 != 2 {
		return o
	}
	switch {
	case m.Kind == decode.Error:
		o.fix = "Refuse a notification or a response with an HTTP error status, such as 400."
	case m.Status() != http.StatusAccepted || m.Record.Content() != "":
		o.fix = "Answer a notification or a response with HTTP 202 and no body. " +
			"Some clients try to parse any other answer, or open their GET stream only after 202."
	default:
		return o
	}
	o.subject = "acknowledgement"
	o.message = fmt.Sprintf("The server answered %s with %s.", r.title(), describeStatus(m))
	return o
}

func checkAnswer(r *httpRequest, m *decode.Message) (o occurrence) {
	mediaType, typed := m.Record.HTTP.Header("Content-Type")
	_, dated := m.Record.HTTP.Header("Date") // which shows that all headers were recorded
	switch {
	case r.call == nil:
		return o
	case m.Status() == http.StatusAccepted && r.call.Era == mcp.EraLegacy && m.Conn.Protocol.Handshake != nil:
		o.subject = "202"
		o.message = fmt.Sprintf("The server answered the request %s with HTTP 202.", r.title())
		o.fix = "Answer a request with 200, and its response in the body. Status 202 is only for notifications."
	case m.Kind == decode.Result && (typed || dated) && !isMessageType(m.Record.HTTP.MediaType()):
		o.subject = "Content-Type"
		o.severity = Error
		o.message = fmt.Sprintf("The server answered %s with the Content-Type %s. Official clients refuse that.",
			r.title(), cmp.Or(clip(mediaType), "missing"))
		o.fix = `Send "Content-Type: application/json", or text/event-stream for a stream.`
	}
	return o
}

func isMessageType(mediaType string) bool {
	return mediaType == jsonMediaType || mediaType == sse.MediaType
}

func checkErrorStatus(r *httpRequest, m *decode.Message) (o occurrence) {
	if m.Kind != decode.Error || r.call == nil || !m.Conn.Protocol.ServerModern {
		return o
	}
	want := 0
	switch code := m.Code(); {
	case code == mcp.CodeInvalidParams && r.call.Client == nil && r.header(mcp.HeaderMethod) != "":
		want = http.StatusBadRequest
	case r.call.Era != mcp.EraModern:
		return o
	case code == mcp.CodeMethodNotFound:
		want = http.StatusNotFound
	case code == mcp.CodeMissingCapability, code == mcp.CodeHeaderMismatch, code == mcp.CodeUnsupportedVersion:
		want = http.StatusBadRequest
	}
	if want != 0 && m.Status() != want {
		o.subject = fmt.Sprint(m.Code())
		o.message = fmt.Sprintf("The server refused %s with the error %d under HTTP %d.", r.title(), m.Code(), m.Status())
		o.fix = fmt.Sprintf("Send this error with HTTP %d. Gateways and clients decide by the status.", want)
	}
	return o
}

func checkListening(r *httpRequest, m *decode.Message) (o occurrence) {
	if !r.listens() || m.Conn.Protocol.Accepted == nil || r.header("Last-Event-Id") != "" {
		return o
	}
	status := m.Status()
	mediaType := m.Record.HTTP.MediaType()
	noStream := status/100 == 2 && mediaType != sse.MediaType && len(m.Record.HTTP.Headers) > 0
	noRoute := status == http.StatusNotFound || status == http.StatusInternalServerError ||
		status == http.StatusNotImplemented
	if noStream || noRoute {
		o.subject = http.MethodGet
		o.message = fmt.Sprintf("The server answered a GET with %s, and no event stream.", describeStatus(m))
		o.fix = "Answer a GET with an event stream, or with HTTP 405 if the server offers none."
	}
	return o
}

func checkSessionID(r *httpRequest, m *decode.Message) (o occurrence) {
	if r.rpcMethod == mcp.Initialize && m.Record.HTTP.HasInvalidSession() {
		o.subject = mcp.HeaderSession
		o.severity = Warning
		o.message = "The session id holds a space or a character outside visible ASCII. A client may change or refuse it."
		o.fix = "Use only the characters 0x21 to 0x7E in a session id, as a UUID does."
	}
	return o
}

func checkVersionHeader(r *httpRequest, m *decode.Message) (o occurrence) {
	if r.call == nil || r.opens() || r.call.Era != mcp.EraLegacy || m.Status() != http.StatusOK {
		return o
	}
	version := r.header(mcp.HeaderVersion)
	if version == "" || version == r.call.Version || r.call.Version < mcp.FirstWithVersionHeader {
		return o
	}
	if _, err := time.Parse(time.DateOnly, version); err != nil {
		o.subject = mcp.HeaderVersion
		o.message = fmt.Sprintf("The server accepted %s with the invalid MCP-Protocol-Version %s.",
			r.title(), quote(version))
		o.fix = "Refuse an invalid or unsupported MCP-Protocol-Version with HTTP 400."
	}
	return o
}
