package rules

import (
	"fmt"
	"net/http"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var handshakeFailed = Rule{
	ID:       "handshake-failed",
	Severity: Warning,
	When: "The server refuses initialize, " +
		"for a reason other than the credentials or a lack of a common version. " +
		"The client cannot connect. It is a warning if the server only calls this host's request invalid, " +
		"since other hosts may work. Otherwise it is an error.",
	Fix:  "Find this error in the server's log. It comes from the code that runs at initialize.",
	Link: legacySpec + "basic/lifecycle#initialization",
	start: func() check {
		var w refusedHandshakeWatch
		return check{request: w.observe, review: w.review}
	},
}

type refusedHandshakeWatch struct {
	sentRightHeaders bool // the latest initialize had the Accept and the Content-Type that the transport requires
}

func (w *refusedHandshakeWatch) observe(m *decode.Message, _ report) {
	if m.Method == mcp.Initialize && m.Record.HTTP != nil {
		request := &httpRequest{HTTP: m.Record.HTTP, kind: m.Kind}
		w.sentRightHeaders = acceptFlaws(request, m.Conn) == nil && contentTypeFlaws(request) == nil
	}
}

func (w *refusedHandshakeWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	if c.Protocol.Handshake == nil || c.Agreed || refusedForItsVersion(c) || c.Protocol.Handshake.Unauthorized() {
		return
	}
	reply := c.Protocol.Handshake.Reply
	if reply.Kind != decode.Error && reply.Kind != decode.Transport {
		return
	}
	if c.Superseded && reply.Status >= http.StatusMultipleChoices {
		return // The client went on at another URL, or over another transport.
	}
	o := occurrence{
		at:   reply.Location,
		side: server,
		fix:  handshakeFix(c),
		message: fmt.Sprintf("The server refused initialize with %s, so the client could not connect.",
			refusal(reply)) + quoteStderr(errorsAfter(c, c.Protocol.Handshake.Frame)),
	}
	aboutHeaders := reply.Status == http.StatusNotAcceptable || reply.Status == http.StatusUnsupportedMediaType
	if aboutHeaders && w.sentRightHeaders {
		o.message += " The client had sent the right Accept and Content-Type."
		o.fix = "Check that the gateway or the framework in front of the server passes both headers on unchanged."
	} else if aboutHeaders && !c.ClientIsOurs() {
		o.side = client
	}
	aboutThisHost := o.side == client || reply.Code == mcp.CodeInvalidParams || reply.Code == mcp.CodeInvalidRequest
	if !c.Superseded && (c.ClientIsOurs() || !aboutThisHost) {
		o.severity = Error
	}
	report(o)
}

var (
	aboutVersion = lazy.Regexp(`(?i)protocol.?version|unsupported.{0,20}version|version.{0,30}not supported`)
	aboutSession = lazy.Regexp(`(?i)(no|missing|without)\b.{0,12}session|session.{0,20}required`)
	aboutRepeat  = lazy.Regexp(`(?i)already (been )?(initiali[sz]ed|connected)|duplicate.{0,3}initialize`)
)

func handshakeFix(c *decode.Connection) string {
	reply := c.Protocol.Handshake.Reply
	switch {
	case reply.Status == http.StatusNotAcceptable:
		return `Send "Accept: application/json, text/event-stream" with every POST. ` +
			"If the client does, check that no gateway changes the header."
	case reply.Status == http.StatusUnsupportedMediaType:
		return `Send "Content-Type: application/json" with every POST.`
	case reply.Status == http.StatusMisdirectedRequest:
		return "Add the host name of the URL to the hosts that the server allows."
	case reply.Status == http.StatusTooManyRequests:
		return "Wait and connect again, or raise the rate limit of the server or its gateway."
	case aboutVersion().MatchString(reply.Text) && c.Protocol.Handshake.Version != "":
		return offerVersionFix
	case aboutRepeat().MatchString(reply.Text):
		return "Create a new server and transport for each session. One that is shared accepts only the first client."
	case aboutSession().MatchString(reply.Text):
		return "Accept initialize without a session id, since its response gives the first one. " +
			"Check that the server parses the body before it looks for initialize, and that the URL is not that of HTTP+SSE."
	case reply.Redirect != "":
		return fmt.Sprintf("Give the client the URL that the server redirects to: %s.", quote(reply.Redirect))
	case reply.Status/100 == 3:
		return "Give the client the URL that the server redirects to. It often differs only by a slash at its end."
	case reply.Status >= http.StatusInternalServerError:
		return "Read the log of the server, and of any gateway in front of it."
	case reply.Kind == decode.Transport:
		return "Check the URL: its path is often /mcp, or /sse for an older server. Then read the server's log."
	case reply.Code == mcp.CodeMethodNotFound:
		return "A server without initialize supports only protocol " + mcp.Modern + " or later. " +
			"Upgrade the client, or have the server answer initialize too."
	case reply.Code == mcp.CodeInvalidParams, reply.Code == mcp.CodeInvalidRequest:
		return "Compare the server's error with the params of initialize. " +
			"A server that does not know a field or a capability must ignore it, not refuse the client."
	}
	return fixForStderr(c, append(errorsAfter(c, c.Protocol.Handshake.Frame), reply.Text))
}
