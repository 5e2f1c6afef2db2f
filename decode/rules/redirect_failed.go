package rules

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/remote"
)

var redirectFailed = Rule{
	ID:       "redirect-failed",
	Severity: Error,
	When: "The server redirected a request, and the client did not send the request again. " +
		"The finding says how the two URLs differ.",
	Fix:             "Give the client the URL that the server redirects to.",
	Link:            httpSpec + "#sending-messages",
	OnlyFailure:     true,
	explainsFailure: true,
	replaces:        []*Rule{&handshakeFailed, &transportMismatch, &eraMismatch},
	start: func() check {
		var w redirectWatch
		return check{http: w.observe, review: w.review}
	},
}

type redirectWatch struct {
	requests   recentRequests
	unfollowed []redirect
}

type redirect struct {
	call *decode.Call
	loss occurrence
}

func (w *redirectWatch) observe(m *decode.Message, _ report) {
	request := w.requests.answeredBy(m)
	if m.Resends != nil {
		w.unfollowed = slices.DeleteFunc(w.unfollowed, func(r redirect) bool { return r.call == m.Resends })
	}
	if request != nil && request.call != nil && m.Status()/100 == 3 && len(w.unfollowed) < maxPerRule {
		w.unfollowed = append(w.unfollowed, redirect{request.call, describeRedirect(request, m)})
	}
}

func (w *redirectWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	for _, r := range w.unfollowed {
		fellBack := r.call.Method == mcp.Discover && c.Protocol.Handshake != nil
		if !r.call.Opens() || !fellBack && !c.Superseded && !c.Agreed {
			report(r.loss)
		}
	}
}

func describeRedirect(r *httpRequest, m *decode.Message) occurrence {
	location, _ := m.Record.HTTP.Header("Location")
	o := occurrence{
		at: m.Location, side: server, subject: fmt.Sprint(m.Status()),
		message: fmt.Sprintf("The server redirected %s to %s with HTTP %d, and the client did not send it there.",
			r.title(), quote(location), m.Status()),
		fix: redirectFix(r.URL, location),
	}
	if m.Status() <= http.StatusSeeOther {
		o.message += " After this status, HTTP clients turn a POST into a GET and drop its body."
		o.fix += " A redirect keeps the POST only with status 307 or 308."
	}
	return o
}

func redirectFix(requested, location string) string {
	from, err := url.Parse(requested)
	if err != nil {
		from = new(url.URL)
	}
	to, err := from.Parse(location)
	if err != nil || location == "" {
		return "Send a valid Location header with the redirect, or serve MCP at the first URL."
	}
	use := fmt.Sprintf("Give the client the URL %s.", quote(to.String()))
	switch {
	case from.Scheme == "https" && to.Scheme == "http":
		return "The redirect goes from https to http, so the server does not know that a gateway ends TLS. " +
			"Have the server trust X-Forwarded-Proto, or give the client https with the path " + quote(to.Path) + "."
	case from.Scheme == "http" && to.Scheme == "https":
		return use + " The server requires https."
	case from.Host != "" && !remote.SameOrigin(from, to):
		return "The redirect leads to another origin, to which clients send no credentials. " +
			"If that is a sign-in page, answer with HTTP 401 instead. If it is the server, give the client that URL."
	case from.Path != to.Path && strings.TrimSuffix(from.Path, "/") == strings.TrimSuffix(to.Path, "/"):
		return use + " It differs only by a slash at its end. Or have the server answer at both paths."
	}
	return use
}
