package rules

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/remote"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

var transportMismatch = Rule{
	ID:       "transport-mismatch",
	Severity: Error,
	When: "The client never connected, because one side speaks Streamable HTTP and the other the older HTTP+SSE, " +
		"or because the endpoint event of HTTP+SSE names an address that the client cannot use.",
	Fix:         "Set the client to the transport that the server offers at this URL.",
	Link:        legacyHTTPSpec + "#backwards-compatibility",
	OnlyFailure: true,
	replaces: []*Rule{
		&handshakeFailed, &httpError, &transportFailed, &requestUnanswered, &eraMismatch, &notJSONRPC,
	},
	start: func() check {
		var w mismatchWatch
		return check{http: w.observe, review: w.review}
	},
}

type mismatchWatch struct {
	requests recentRequests
	posted   bool        // the client has sent a message
	listened bool        // it has sent a GET
	stream   *url.URL    // of HTTP+SSE
	endpoint *url.URL    // as that stream names it
	found    *occurrence // the latest sign of a mismatch
}

func (w *mismatchWatch) observe(m *decode.Message, _ report) {
	if m.Conn.Agreed {
		return
	}
	request := w.requests.observe(m)
	switch {
	case request == nil || m.Kind == decode.Event:
		return
	case m.From == client:
		w.posted = w.posted || request.carriesMessage()
		w.listened = w.listened || request.listens()
		if request.carriesMessage() || w.posted && w.endpoint == nil {
			w.found = nil // The client tries another way.
		}
	case m.Record.HTTP.Event == sse.Endpoint:
		w.judgeEndpoint(request, m)
	case request.listens() && !w.posted && request.frames == 1:
		w.judgeFirstGet(request, m)
	case request.rpcMethod == mcp.Initialize && request.frames == 1:
		w.judgeInitialize(request, m)
	}
}

func (w *mismatchWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	if w.found != nil && !c.Agreed && !c.Superseded {
		report(*w.found)
	}
}

func (w *mismatchWatch) judgeFirstGet(r *httpRequest, m *decode.Message) {
	refused := m.Status() == http.StatusMethodNotAllowed || m.Status() == http.StatusBadRequest && mentions(m, "session")
	resumes := r.header(mcp.HeaderSession) != ""
	if refused && !resumes && strings.Contains(r.header("Accept"), sse.MediaType) {
		w.found = &occurrence{
			at: m.Location, side: client,
			message: fmt.Sprintf("The client began with a GET, as the older HTTP+SSE transport does. "+
				"The server answered with %s, as a Streamable HTTP server does.", describeStatus(m)),
			fix: `Set the client's transport to Streamable HTTP, often "type": "http" in place of "sse".`,
		}
	}
}

func (w *mismatchWatch) judgeInitialize(r *httpRequest, m *decode.Message) {
	if m.Status() != http.StatusNotFound && m.Status() != http.StatusMethodNotAllowed {
		return
	}
	if w.endpoint == nil {
		address, err := url.Parse(r.URL)
		if err == nil && path.Base(address.Path) == "sse" && !w.listened && !m.Conn.ClientIsOurs() {
			w.found = postAtSSEServer(m, "The server refused the POST with "+describeStatus(m)+
				", and the URL ends in /sse, as that of the older HTTP+SSE transport does.")
		}
		return
	}
	prefix := path.Dir(strings.TrimSuffix(w.stream.Path, "/"))
	if len(prefix) > 1 && !strings.HasPrefix(w.endpoint.Path, prefix+"/") {
		w.found = &occurrence{
			at: m.Location, side: server,
			message: fmt.Sprintf("The endpoint event names the path %s, without the prefix %s of the stream. "+
				"The POST to that path got %s.", quote(w.endpoint.Path), quote(prefix), describeStatus(m)),
			fix: fmt.Sprintf("Tell the server that it is mounted under %s, so that its endpoint event names %s.",
				quote(prefix), quote(prefix+w.endpoint.Path)),
		}
	}
}

func postAtSSEServer(m *decode.Message, evidence string) *occurrence {
	return &occurrence{
		at: m.Location, side: client, message: "The client speaks Streamable HTTP. " + evidence,
		fix: `Give the client the server's Streamable HTTP URL, often /mcp. If it has none, set the transport to "sse".`,
	}
}

func (w *mismatchWatch) judgeEndpoint(r *httpRequest, m *decode.Message) {
	if r.carriesMessage() {
		if !m.Conn.ClientIsOurs() {
			w.found = postAtSSEServer(m, "The server answered the POST with the endpoint event of the older HTTP+SSE.")
		}
		return
	}
	stream, err := url.Parse(r.URL)
	if err != nil {
		return
	}
	endpoint, err := stream.Parse(strings.Clone(strings.TrimSpace(m.Record.Content())))
	if err != nil {
		return
	}
	w.stream = stream
	w.endpoint = endpoint
	if stream.Host != "" && !remote.SameOrigin(stream, endpoint) {
		w.found = &occurrence{
			at: m.Location, side: server,
			message: fmt.Sprintf("The endpoint event points to another origin, %s, while the stream is at %s. "+
				"Clients refuse that.", clip(endpoint.Scheme+"://"+endpoint.Host), clip(stream.Scheme+"://"+stream.Host)),
			fix: "Send only a path in the endpoint event, or set the server's public URL to the one that clients use.",
		}
	}
}
