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
		reported, logsAsked := false, false
		return check{message: func(m *decode.Message, report report) {
			if !m.IsRPC() || m.Era() != protocol.EraModern || !m.Conn.ServerModern {
				return
			}
			used := func(feature string, at decode.Place, instead string) {
				report(sighting{at: at, side: m.From, subject: feature, fix: instead,
					message: fmt.Sprintf("The %s uses %s, which is deprecated since %s and may be removed.", m.From, feature, protocol.Modern)})
			}
			switch {
			case m.Conn.OnSSE && m.Kind == decode.Result && !reported:
				reported = true
				used("the HTTP+SSE transport", m.Place, "Serve Streamable HTTP.")
			case m.Kind == decode.Request && m.Meta.Get(protocol.MetaLogLevel).Exists():
				logsAsked = true
				used("logging", m.InBody("_meta", protocol.MetaLogLevel), "Read the server's stderr, or its OpenTelemetry output.")
			case m.Kind == decode.Notification && m.Method == protocol.Log && !logsAsked:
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
