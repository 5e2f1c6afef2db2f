package rules

import (
	"fmt"
	"strconv"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var refusalWrong = Rule{
	ID:       "refusal-wrong",
	Severity: Note,
	When: "A server of protocol " + mcp.Modern + " does not refuse as that version demands: " +
		"-32602 for a request without its _meta, -32022 for an unsupported version, " +
		"and no retired or undefined code from the reserved range. " +
		"It is a warning if the server refuses server/discover, since clients then take it for an older server.",
	Fix:   "Refuse with the code that the specification gives. Clients decide by the code what to try next.",
	Link:  spec + "basic#error-codes",
	start: stateless(check{response: checkRefusal, review: reviewDiscoverRefusal}),
}

// The codes from -32020 down to -32099 belong to the specification.
const codeLastReserved = -32099

func checkRefusal(m *decode.Message, report report) {
	if m.From != server || m.Call.Era != mcp.EraModern || m.Record.Bodiless || !onlyModern(m.Conn) {
		return
	}
	o := misrefused(m)
	if o.message == "" {
		o = reservedCode(m)
	}
	if o.message != "" {
		o.at = m.InBody()
		o.side = server
		report(o)
	}
}

// misrefused describes the answer to a request that the server had to refuse with a certain code, if it did not.
func misrefused(m *decode.Message) occurrence {
	call := m.Call
	if refusedUnread(call) {
		return occurrence{}
	}
	lacksMeta := call.Client == nil || call.Version == ""
	mayBeLegacy := call.Version == "" && hasLegacyVersion(m.Conn)
	listsVersions := m.Method == mcp.Discover && m.Kind == decode.Result
	switch {
	case lacksMeta && !mayBeLegacy && m.Conn.Overflow == "":
		return occurrence{
			subject: "meta",
			message: fmt.Sprintf("%s lacks the version or the capabilities in _meta, and the server answered with %s.",
				clip(m.Method), answerOf(m)),
			fix: "Refuse such a request with -32602. Do not take what is missing from an earlier request.",
		}
	case unlisted(m.Conn, call) && !listsVersions:
		return occurrence{
			subject: "version",
			message: fmt.Sprintf("%s asks for protocol %s, which the server does not list. "+
				"The server answered with %s.", clip(m.Method), clip(call.Version), answerOf(m)),
			fix: "Refuse such a request with -32022, and list the server's versions in data.supported.",
		}
	}
	return occurrence{}
}

func answerOf(m *decode.Message) string {
	if m.Kind == decode.Error {
		return errorOf(m)
	}
	return "a result"
}

func reservedCode(m *decode.Message) occurrence {
	var fix string
	switch code := m.Code(); {
	case code == mcp.CodeResourceNotFound:
		fix = "Refuse a resource that does not exist with -32602."
	case code == mcp.CodeURLElicitationRequired:
		fix = `Ask for the URL to be opened in a result with "resultType": "input_required".`
	case codeLastReserved <= code && code <= mcp.CodeHeaderMismatch && !mcp.IsModernError(code):
		fix = "Give the server's own errors codes outside -32768 to -32000."
	default:
		return occurrence{}
	}
	return occurrence{
		subject: strconv.Itoa(m.Code()), fix: fix,
		message: fmt.Sprintf("The server answered %s with %s, but protocol %s forbids that code.",
			clip(m.Call.Title()), errorOf(m), mcp.Modern),
	}
}

func reviewDiscoverRefusal(c *decode.Connection, _ decode.Negotiation, report report) {
	discover := c.Protocol.Discover
	if discover == nil || discover.Reply.Code != mcp.CodeMethodNotFound || !c.Agreed || !onlyModern(c) {
		return
	}
	report(occurrence{
		at: discover.Reply.Location, side: server, severity: Warning, subject: mcp.Discover,
		message: fmt.Sprintf("The server serves protocol %s, but refused server/discover with %s. "+
			"Most clients take it for an older server.", mcp.Modern, refusal(discover.Reply)),
		fix: "Implement server/discover, with the server's supportedVersions and capabilities.",
	})
}
