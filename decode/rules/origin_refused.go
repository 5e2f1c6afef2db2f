package rules

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var originRefused = Rule{
	ID:       "origin-refused",
	Severity: Error,
	When: "The server refused the Host or the Origin header, as its protection against DNS rebinding does, " +
		"and the client never connected.",
	Fix:             "Add the host or the origin to those that the server allows.",
	Link:            httpSpec + "#security-&-endpoint",
	OnlyFailure:     true,
	explainsFailure: true,
	replaces:        []*Rule{&handshakeFailed, &authRequired, &eraMismatch, &httpError, &transportMismatch},
	start: func() check {
		var requests recentRequests
		var refused *occurrence
		return check{
			http: func(m *decode.Message, _ report) {
				if request := requests.answeredBy(m); request != nil && refused == nil && m.Status()/100 == 4 {
					refused = refusedAddress(request, m)
				}
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				if refused != nil && !c.Agreed && !c.Superseded {
					report(*refused)
				}
			},
		}
	},
}

var (
	refusesOrigin = lazy.Regexp(
		`(?i)(invalid|forbidden|disallowed|untrusted):? origin|origin\b.*not allowed|cross-origin`)
	refusesHost = lazy.Regexp(`(?i)(invalid|forbidden|disallowed|untrusted):? host|\bhost\b.*not allowed`)
)

func refusedAddress(r *httpRequest, m *decode.Message) *occurrence {
	o := occurrence{at: m.Location, side: server}
	text := clip(m.RefusalText())
	switch {
	case refusesOrigin().MatchString(text) && !m.Conn.ClientIsOurs():
		o.subject = "Origin"
		o.message = fmt.Sprintf("The server refused the Origin %s with %s.", quote(r.header("Origin")), describeStatus(m))
		o.fix = "If you trust that origin, add it to the server's allowed origins. Signing in does not help."
	case refusesHost().MatchString(text) || m.Status() == http.StatusMisdirectedRequest:
		host := r.header("Host")
		if address, err := url.Parse(r.URL); err == nil {
			host = cmp.Or(host, address.Host)
		}
		o.subject = "Host"
		o.message = fmt.Sprintf("The server refused the Host %s with %s.", quote(host), describeStatus(m))
		o.fix = "Add that name, with its port, to the server's allowed hosts. Many SDKs allow only localhost by default. " +
			"Behind a gateway, add the name that the gateway sends."
	default:
		return nil
	}
	return &o
}
