package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var inputRetryInvalid = Rule{
	ID:       "input-retry-invalid",
	Severity: Error,
	When: "After input_required, the client changes, drops or invents the requestState, or sends it with another " +
		"request. The server cannot continue the call. It is a warning if the retry lacks a requested input, " +
		"and a note if it has the id of the first request.",
	Fix: "Send the same request again under a new id, with requestState exactly as it came, " +
		"and with an entry in inputResponses for each key of inputRequests.",
	Link: spec + "basic/patterns/mrtr#client-requirements-basic-workflow",
	start: stateless(check{request: func(m *decode.Message, report report) {
		round := m.Continues()
		if round == nil || round.Partial || m.Record.Redacted || m.Conn.Damaged {
			return
		}
		if o := retryFault(m, round); o.message != "" {
			o.side = client
			if m.Conn.ClientIsOurs() {
				o.severity = Note
			}
			report(o)
		}
	}}),
}

func retryFault(m *decode.Message, round *decode.InputRound) occurrence {
	state := m.Body.Get("requestState")
	o := occurrence{at: m.InBody("requestState"), subject: "state"}
	retry := "The retry of " + clip(round.Call.Title())
	missing := missingInputs(m, round)
	switch {
	case !round.IsFor(m.Call):
		o.subject = "other request"
		o.message = fmt.Sprintf("%s has the requestState that the server gave for %s (#%d).",
			clip(m.Call.Title()), clip(round.Call.Title()), round.Frame)
		o.fix = "Keep requestState and inputResponses with the one request that they belong to."
	case round.HasState && !state.Exists():
		o.at = m.InBody()
		o.message = fmt.Sprintf("%s lacks the requestState that the server gave in #%d.", retry, round.Frame)
	case round.HasState && !round.StateIs(state):
		o.message = fmt.Sprintf("%s has the requestState %s, which is not what the server gave in #%d.",
			retry, clip(state), round.Frame)
	case !round.StateIs(state):
		o.message = fmt.Sprintf("%s has the requestState %s, but the server gave none in #%d.",
			retry, clip(state), round.Frame)
		o.fix = "If the server gives no requestState, send none."
	case round.Ambiguous:
		return occurrence{}
	case missing != nil:
		o = occurrence{at: m.InBody(), severity: Warning, subject: "inputs"}
		o.message = fmt.Sprintf("%s has no answer to %s in inputResponses. The server asked in #%d.",
			retry, clip(words.List(missing)), round.Frame)
	case m.ID.Equal(round.Call.ID):
		o = occurrence{at: m.To("id"), severity: Note, subject: "id", fix: "Give each retry a new id."}
		o.message = fmt.Sprintf("%s has the id %s, as the first request had.", retry, clip(m.ID))
	}
	return o
}

func missingInputs(m *decode.Message, round *decode.InputRound) (keys []string) {
	given := map[string]bool{}
	for key := range m.Body.Get("inputResponses").Members() {
		given[key] = true
	}
	for key := range round.Requests.Members() {
		if !given[key] {
			keys = append(keys, quote(key))
		}
	}
	return keys
}
