package rules

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

const (
	jsonMediaType = "application/json"
	// maxCrossingDelay is how long after a refusal a client may still send what it had prepared.
	maxCrossingDelay = time.Second
)

var httpRequestRefused = Rule{
	ID:       "http-request-refused",
	Severity: Error,
	When: "The server refused an HTTP request that has a wrong method, Accept or Content-Type, " +
		"or lacks the session id or the negotiated MCP-Protocol-Version, or an initialize that has a session id. " +
		"It is a warning if only a GET was refused.",
	Fix:             "Correct the client's HTTP request, and check that no gateway drops its headers.",
	Link:            legacyHTTPSpec + "#sending-messages-to-the-server",
	OnlyFailure:     true,
	explainsFailure: true,
	replaces:        []*Rule{&handshakeFailed, &listFailed, &eraMismatch, &notificationRefused},
	start: func() check {
		var w httpRequestWatch
		var refused failedCalls
		return check{
			http: func(m *decode.Message, report report) {
				request, flaws := w.observe(m)
				index := slices.IndexFunc(flaws, func(f requestFlaw) bool { return f.explains(m) })
				if index < 0 || request.Method == http.MethodDelete {
					return
				}
				o := flaws[index].occurrence(request)
				o.message += fmt.Sprintf(" The server refused it with %s.", describeStatus(m))
				if request.listens() {
					o.severity = Warning
				}
				if request.call != nil {
					refused.add(request.call, o)
				} else if m.Conn.Agreed {
					report(o)
				}
			},
			review: func(_ *decode.Connection, _ decode.Negotiation, report report) {
				for o := range refused.lost {
					report(o)
				}
			},
		}
	},
}

var httpRequestInvalid = Rule{
	ID:       "http-request-invalid",
	Severity: Note,
	When: "The client breaks a rule of the HTTP transport, and this server lets it pass: " +
		"a fault that http-request-refused lists, a call to a tool with an invalid x-mcp-header, " +
		"or a mirrored integer outside the safe range. " +
		"It is a warning if the client goes on using a session after HTTP 404.",
	Fix:  "Correct the client's HTTP request. A stricter server will refuse it.",
	Link: legacyHTTPSpec + "#sending-messages-to-the-server",
	start: func() check {
		var w httpRequestWatch
		var lost *time.Duration // when the server first said that the session is gone
		return check{
			http: func(m *decode.Message, report report) {
				request, flaws := w.observe(m)
				for _, flaw := range flaws {
					if m.Status()/100 == 2 {
						report(flaw.occurrence(request))
					}
				}
				if lost == nil && m.Status() == http.StatusNotFound && m.Call != nil && m.Call.LostSession() {
					lost = new(m.Record.Time)
				}
			},
			request: func(m *decode.Message, report report) {
				if m.From != client || m.Record.HTTP == nil || m.Conn.ClientIsOurs() {
					return
				}
				reportMirroredArguments(m, report)
				session, _ := m.Record.HTTP.Header(mcp.HeaderSession)
				if lost != nil && m.Record.Time-*lost > maxCrossingDelay && session != "" && session == w.session {
					report(occurrence{
						at: m.Location, side: client, severity: Warning, subject: "ended session",
						message: fmt.Sprintf("The client sent %s in a session that the server had refused with HTTP 404.",
							clip(m.Call.Title())),
						fix: "After HTTP 404, send initialize without a session id, and use the new session.",
					})
				}
			},
		}
	},
}

// httpRequestWatch finds the flaws in a client's HTTP requests.
type httpRequestWatch struct {
	requests recentRequests
	session  string // as the server issued it
	version  string // as the server answered initialize
	since    int    // the frame of that answer
}

// requestFlaw is one way in which an HTTP request breaks the transport's rules.
type requestFlaw struct {
	part, problem, fix string
	status             int    // with which servers refuse it
	word               string // by which a refusal with another status names it, in lower case
}

func (f requestFlaw) explains(response *decode.Message) bool {
	status := response.Status()
	// Status 400 has many causes. An error with the request's own id shows that the server got past the headers.
	if status == http.StatusBadRequest && response.Call != nil && response.ID == response.Call.ID {
		return mentions(response, f.word)
	}
	return status == f.status ||
		status/100 == 4 && !unauthorized(status) && mentions(response, f.word)
}

func (f requestFlaw) occurrence(r *httpRequest) occurrence {
	return occurrence{
		at: r.at, side: client, subject: f.part, fix: f.fix,
		message: fmt.Sprintf("The client sent %s %s.", r.title(), f.problem),
	}
}

// observe returns a request and its flaws when its response begins.
func (w *httpRequestWatch) observe(m *decode.Message) (*httpRequest, []requestFlaw) {
	request := w.requests.answeredBy(m)
	if m.Kind == decode.Result && m.Method == mcp.Initialize {
		w.version = strings.Clone(clip(m.Body.Get("protocolVersion").Text()))
		w.since = m.Frame
	}
	if request == nil {
		return nil, nil
	}
	if request.rpcMethod == mcp.Initialize && m.Status() == http.StatusOK {
		w.session, _ = m.Record.HTTP.Header(mcp.HeaderSession)
	}
	if !request.hasAllHeaders() || m.Conn.ClientIsOurs() || request.Method == http.MethodOptions {
		return nil, nil
	}
	if m.Conn.OnSSE {
		return request, contentTypeFlaws(request)
	}
	flaws := slices.Concat(methodFlaws(request), acceptFlaws(request, m.Conn), contentTypeFlaws(request))
	return request, append(flaws, w.sessionFlaws(request)...)
}

func methodFlaws(r *httpRequest) []requestFlaw {
	if !r.carriesMessage() || r.Method == "" || r.Method == http.MethodPost {
		return nil
	}
	return []requestFlaw{{
		part: "method", problem: "with the HTTP method " + clip(r.Method), fix: "Send each message with POST.",
		status: http.StatusMethodNotAllowed, word: "method not allowed",
	}}
}

func acceptFlaws(r *httpRequest, c *decode.Connection) []requestFlaw {
	needed := []string{jsonMediaType, sse.MediaType}
	if r.listens() && c.Agreed {
		needed = []string{sse.MediaType}
	} else if !r.carriesMessage() {
		return nil
	}
	accept := strings.ToLower(r.header("Accept"))
	if !slices.ContainsFunc(needed, func(mediaType string) bool { return !strings.Contains(accept, mediaType) }) {
		return nil
	}
	return []requestFlaw{{
		part: "Accept", problem: withHeader(r, "Accept"),
		fix:    fmt.Sprintf(`Send the header "Accept: %s".`, strings.Join(needed, ", ")),
		status: http.StatusNotAcceptable, word: "accept",
	}}
}

func contentTypeFlaws(r *httpRequest) []requestFlaw {
	if !r.carriesMessage() || r.MediaType() == jsonMediaType {
		return nil
	}
	return []requestFlaw{{
		part: "Content-Type", problem: withHeader(r, "Content-Type"),
		fix:    `Send the header "Content-Type: application/json".`,
		status: http.StatusUnsupportedMediaType, word: "content-type",
	}}
}

func (w *httpRequestWatch) sessionFlaws(r *httpRequest) (flaws []requestFlaw) {
	if r.rpcMethod == mcp.Initialize && r.header(mcp.HeaderSession) != "" {
		return []requestFlaw{{
			part: "old session", problem: "with the Mcp-Session-Id of an earlier session",
			fix:    "Send initialize without a session id, and use the one that its response gives.",
			status: http.StatusNotFound, word: "session",
		}}
	}
	if w.since == 0 || r.at.Frame < w.since || r.opens() || r.call != nil && r.call.Era == mcp.EraModern {
		return nil
	}
	if w.session != "" && r.header(mcp.HeaderSession) == "" {
		fix := "Send the Mcp-Session-Id of the initialize response with every later request."
		if r.header("Origin") != "" {
			fix += ` A browser can read it only if the server sends "Access-Control-Expose-Headers: Mcp-Session-Id".`
		}
		flaws = append(flaws, requestFlaw{
			part: mcp.HeaderSession, problem: "without the Mcp-Session-Id that the server had issued", fix: fix,
			status: http.StatusBadRequest, word: "session",
		})
	}
	if w.version >= mcp.FirstWithVersionHeader && r.header(mcp.HeaderVersion) != w.version {
		flaws = append(flaws, requestFlaw{
			part:    mcp.HeaderVersion,
			problem: withHeader(r, "MCP-Protocol-Version") + ", after the sides had agreed on " + w.version,
			fix:     fmt.Sprintf(`Send "MCP-Protocol-Version: %s" with every request after initialize.`, w.version),
			status:  http.StatusBadRequest, word: "version",
		})
	}
	return flaws
}

func withHeader(r *httpRequest, name string) string {
	if value := r.header(name); value != "" {
		return "with " + quote(name+": "+value)
	}
	return "without the header " + name
}

// reportMirroredArguments checks a call against "Custom Headers from Tool Parameters".
func reportMirroredArguments(m *decode.Message, report report) {
	if m.Method != mcp.CallTool || m.Call.Era != mcp.EraModern || m.Conn.OnSSE {
		return
	}
	tool := m.Conn.Tools[m.Call.Name]
	if tool.HeaderError != nil {
		report(occurrence{
			at: m.Location, side: client, subject: mcp.HeaderAnnotation, item: m.Call.Name,
			message: fmt.Sprintf("The client called the tool %s, which has an invalid x-mcp-header.", clip(m.Call.Name)),
			fix:     "Leave such a tool out of the list, and do not call it.",
		})
	}
	for _, parameter := range tool.Headers {
		argument := m.Body.Get("arguments").At(parameter.Argument)
		if number, err := strconv.ParseFloat(string(argument), 64); err == nil && math.Abs(number) >= 1<<53 {
			report(occurrence{
				at: m.InBody("arguments").Join(parameter.Argument), side: client, subject: parameter.Header,
				message: fmt.Sprintf("The header %s mirrors %s, which JavaScript cannot hold exactly.",
					clip(parameter.Header), clip(argument)),
				fix: "Keep a mirrored integer between -(2^53-1) and 2^53-1, or make the argument a string.",
			})
		}
	}
}
