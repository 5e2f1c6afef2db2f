package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var headerMismatch = Rule{
	ID:       "header-mismatch",
	Severity: Error,
	When:     "A required Mcp-* header is missing or disagrees with the body, or the server says so with -32020. The server must refuse the request.",
	Fix:      "Derive the Mcp-* headers from the body of each request. If the client does, look for a gateway that drops or rewrites them.",
	Link:     spec + "basic/transports/streamable-http#server-validation",
	start: func() check {
		seen := false
		return check{
			request: func(m *decode.Message, report report) {
				web := m.Record.HTTP
				if web == nil || len(web.Headers) == 0 || m.From != client || m.Call.Era != protocol.EraModern || m.Record.Bodiless || m.Record.Redacted {
					return
				}
				for _, want := range mirrored(m) {
					problem := ""
					if got, sent := web.Header(want.header); !sent {
						problem = "lacks the header " + want.header
					} else if !want.matches(got) {
						problem = fmt.Sprintf("has %s: %s where the body says %s", want.header, clip(got), clip(want.text))
					} else {
						continue
					}
					seen = true
					report(sighting{at: m.Place, side: client, subject: want.header,
						message: fmt.Sprintf("%s %s, so the server must refuse it.", clip(m.Method), problem)})
					return
				}
			},
			response: func(m *decode.Message, report report) {
				if m.Code() == protocol.CodeHeaderMismatch && m.Call.Era != protocol.EraLegacy && !seen {
					report(sighting{at: m.InBody(), side: client,
						message: fmt.Sprintf("The server refused %s because its headers and body disagree: %s.", clip(m.Call.Title()), quote(m.Call.Reply.Text))})
				}
			},
		}
	},
}

// mirror is a header that a request's body calls for.
type mirror struct {
	header, text string
	number       rawjson.Value // set for a number, of which any spelling will do
}

func (m mirror) matches(value string) bool {
	number, err := rawjson.Parse(value)
	return protocol.DecodeHeader(value) == m.text || err == nil && number.Equal(m.number)
}

func mirrored(m *decode.Message) (headers []mirror) {
	add := func(header string, value rawjson.Value) {
		switch value.Kind() {
		case rawjson.KindString:
			headers = append(headers, mirror{header: header, text: value.Text()})
		case rawjson.KindNumber, rawjson.KindBoolean:
			headers = append(headers, mirror{header, string(value), value})
		}
	}
	add(protocol.HeaderVersion, m.Meta.Get(protocol.MetaVersion))
	add(protocol.HeaderMethod, rawjson.Quote(m.Method))
	if parameter := protocol.NameParameter(m.Method); parameter != "" {
		add(protocol.HeaderName, m.Body.Get(parameter))
	}
	if m.Method == protocol.CallTool {
		for _, parameter := range m.Conn.Tools[m.Call.Name].Headers {
			add(parameter.Header, m.Body.Get("arguments").At(parameter.Argument))
		}
	}
	return headers
}
