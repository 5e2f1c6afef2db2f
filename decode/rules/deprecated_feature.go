package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var deprecatedFeature = Rule{
	ID:       "deprecated-feature",
	Severity: Note,
	When:     "Roots, sampling, logging or the HTTP+SSE transport is used under " + protocol.Modern + ". They still work, but a later revision may remove them.",
	Fix:      "Follow the migration path in the specification's list of deprecated features.",
	Link:     spec + "deprecated",
	start: func() check {
		onSSE := false
		return check{message: func(m *decode.Message, report report) {
			onSSE = onSSE || m.Record.HTTP != nil && m.Record.HTTP.Event == "endpoint"
			if !m.IsRPC() || m.Conn.Era != protocol.EraModern || !m.Conn.ServerModern {
				return
			}
			used := func(feature string, at decode.Place, instead string) {
				report(sighting{at: at, side: m.From, subject: feature, fix: instead,
					message: fmt.Sprintf("The %s uses %s, which is deprecated since %s and may be removed.", m.From, feature, protocol.Modern)})
			}
			if onSSE && m.Kind == decode.Result {
				onSSE = false
				used("the HTTP+SSE transport", m.Place, "Serve Streamable HTTP.")
			}
			if m.Kind == decode.Notification && m.Method == protocol.Log {
				used("logging", m.To("method"), "Log to stderr, or through OpenTelemetry.")
			}
			requests, at := m.InputRequests()
			for key, request := range requests.Members() {
				switch request.Get("method").Text() {
				case protocol.ListRoots:
					used("roots", at.To(key), "Take folders as tool arguments, resource URIs or configuration.")
				case protocol.Sample:
					used("sampling", at.To(key), "Call a model's API from the server.")
				}
			}
		}}
	},
}
