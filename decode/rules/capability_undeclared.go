package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var capabilityUndeclared = Rule{
	ID:       "capability-undeclared",
	Severity: Error,
	When:     "A server asks for elicitation, sampling or roots, or a mode of them, that the client did not declare. The client cannot answer, so the call fails or hangs.",
	Fix:      "Check the client's capabilities before asking. Do without, or in the modern era refuse with -32021.",
	Link:     spec + "basic/patterns/mrtr#server-requirements-basic-workflow",
	start: stateless(check{message: func(m *decode.Message, report report) {
		if m.From != server || m.Record.Bodiless {
			return
		}
		if m.Kind == decode.Request {
			judgeAsking(m.Place, m.Raw, report, m.Call.Client)
		}
		requests, at := m.InputRequests()
		for key, request := range requests.Members() {
			switch {
			case m.Task == nil:
				judgeAsking(at.To(key), request, report, receiving(m))
			case m.Call == nil:
				judgeAsking(at.To(key), request, report, m.Task.Client)
			default: // The server may go by the poll, or by the request that began the task.
				judgeAsking(at.To(key), request, report, m.Task.Client, m.Call.Client)
			}
		}
	}}),
}

// judgeAsking reports a server's request that none of the client's declarations allows.
func judgeAsking(at decode.Place, request rawjson.Value, report report, declarations ...*decode.Declaration) {
	lack := ""
	for _, d := range declarations {
		if lack = undeclared(d, request); lack == "" {
			return
		}
	}
	report(sighting{at: at.To("method"), side: server, subject: lack,
		message: fmt.Sprintf("The server asks for %s, which the client did not declare and cannot answer.", lack)})
}

// undeclared names the capability that a server's request needs and a client is known to lack, or returns "".
func undeclared(d *decode.Declaration, request rawjson.Value) string {
	if d == nil {
		return ""
	}
	var needs []string
	switch params := request.Get("params"); request.Get("method").Text() {
	case protocol.ListRoots:
		needs = []string{"roots"}
	case protocol.Sample:
		if needs = []string{"sampling"}; params.Get("tools").Len() > 0 {
			needs = append(needs, "tools")
		}
	case protocol.Elicit:
		// A client that names no mode has forms.
		if needs = []string{"elicitation"}; params.Get("mode").Text() == "url" {
			needs = append(needs, "url")
		} else if d.Capabilities.Get("elicitation", "url").Exists() {
			needs = append(needs, "form")
		}
	}
	for i := range needs {
		if !d.Capabilities.Get(needs[:i+1]...).Exists() {
			return strings.Join(needs[:i+1], ".")
		}
	}
	return ""
}
