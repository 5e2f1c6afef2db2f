package rules

import (
	"fmt"
	"net/http"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var streamInvalid = Rule{
	ID:       "stream-invalid",
	Severity: Note,
	When: "An event stream carries what belongs on another: a response on the GET stream, " +
		"another request's notification, or a replay from another stream. " +
		"Or an event id repeats, or the client resumes sooner than retry allows. " +
		"It is a warning if a request or a response comes on two streams.",
	Fix:  "Send each message once, on the stream of the request that it belongs to.",
	Link: legacyHTTPSpec + "#resumability-and-redelivery",
	start: func() check {
		var w streamWatch
		return check{http: w.observe}
	},
}

type streamWatch struct {
	streams  recent[int, *eventStream] // by exchange; a resumed stream has several
	events   recent[string, seenEvent] // by id
	requests recent[int, *eventStream] // by the frame of the client's request
	messages recent[sentMessage, *eventStream]
}

// eventStream is the response to one HTTP request, and its resumptions.
type eventStream struct {
	standalone bool // a GET opened it
	unknown    bool // it resumes a stream that was not recorded
	retry      time.Duration
	latest     time.Duration // the time of its latest frame
}

type seenEvent struct {
	stream   *eventStream
	exchange int
}

type sentMessage struct {
	id, method string
}

func (w *streamWatch) observe(m *decode.Message, report report) {
	head := m.Record.HTTP
	if head.Exchange == 0 || m.Conn.OnSSE || m.IsSignIn() {
		return
	}
	if m.From == client {
		w.open(m, report)
		return
	}
	stream := w.streams.get(head.Exchange)
	if stream == nil || m.Status() != http.StatusOK {
		return
	}
	stream.latest = m.Record.Time
	if head.RetryMS > 0 {
		stream.retry = time.Duration(head.RetryMS) * time.Millisecond
	}
	if stream.unknown {
		return
	}
	for _, judge := range []func(*eventStream, *decode.Message) occurrence{w.checkCopy, w.checkID, w.checkStream} {
		if o := judge(stream, m); o.message != "" {
			o.at = m.Location
			o.side = server
			report(o)
			return
		}
	}
}

func (w *streamWatch) open(m *decode.Message, report report) {
	head := m.Record.HTTP
	stream := w.streams.get(head.Exchange) // Set for the later messages of a batch.
	if stream == nil {
		stream = &eventStream{standalone: head.Method == http.MethodGet}
		stream.unknown = stream.standalone && (len(head.Headers) == 0 || !m.Conn.Agreed)
	}
	if last, resumes := head.Header("Last-Event-Id"); resumes {
		if stream = w.events.get(capture.EventFingerprint(last)).stream; stream == nil {
			stream = &eventStream{unknown: true}
		}
		// A tenth is allowed for timers that fire early.
		if waited := m.Record.Time - stream.latest; waited < stream.retry*9/10 && !m.Conn.ClientIsOurs() {
			report(occurrence{
				at: m.Location, side: client, subject: "retry",
				message: fmt.Sprintf("The client resumed a stream within %s, but the server's retry field asks for %s.",
					words.Duration(waited), words.Duration(stream.retry)),
				fix: "Wait as long as the retry field says before you resume a stream.",
			})
		}
	}
	w.streams.put(head.Exchange, stream)
	if m.Kind == decode.Request {
		w.requests.put(m.Frame, stream)
	}
}

// checkCopy finds a server's request that is still open, or a response, that came on another stream before.
func (w *streamWatch) checkCopy(stream *eventStream, m *decode.Message) (o occurrence) {
	if m.Kind != decode.Request && m.Kind != decode.Result {
		return o
	}
	key := sentMessage{id: string(m.ID.Clone())}
	isCopy := m.Call == nil
	what := "the response"
	if m.Kind == decode.Request {
		key.method = m.Call.Method
		isCopy = m.ReusesIDOf != nil
		what = "the request " + clip(m.Method)
	}
	if earlier := w.messages.get(key); isCopy && earlier != nil && earlier != stream {
		o.subject = "copy"
		o.severity = Warning
		o.message = fmt.Sprintf("The server sent %s with the id %s on two streams.", what, clip(m.ID))
	}
	if len(key.id) <= maxQuoted {
		w.messages.put(key, stream)
	}
	return o
}

func (w *streamWatch) checkID(stream *eventStream, m *decode.Message) (o occurrence) {
	head := m.Record.HTTP
	// Ids are unique within a session, which the modern protocol does not have. A batch is one event.
	if head.EventID == "" || m.Era() == mcp.EraModern || m.Pointer != "" {
		return o
	}
	earlier := w.events.get(head.EventID)
	seen := earlier.stream != nil
	if seen && (earlier.stream != stream || earlier.exchange == head.Exchange) {
		o.subject = "id"
		o.message = "Two events have the same id, so the server cannot tell where a client wants to resume."
		o.fix = "Give each event an id that is unique in the session, and replay an event only on its own stream."
		stream = &eventStream{unknown: true}
	}
	w.events.put(head.EventID, seenEvent{stream, head.Exchange})
	return o
}

func (w *streamWatch) checkStream(stream *eventStream, m *decode.Message) (o occurrence) {
	call := m.About
	what := clip(m.Method) + " for"
	if m.IsResponse() {
		call = m.Call
		what = "the response to"
	}
	if call == nil || call.From != client || !m.IsResponse() && call.Era != mcp.EraModern {
		return o
	}
	if own := w.requests.get(call.Frame); own == nil || own == stream {
		return o
	}
	where := "the stream of another request"
	if stream.standalone {
		where = "the GET stream"
	}
	o.subject = where
	o.message = fmt.Sprintf("The server sent %s %s on %s.", what, clip(call.Title()), where)
	return o
}
