package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/schema"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

const maxOpenInvalidCalls = 1_000

var toolArgumentsInvalid = Rule{
	ID:       "tool-arguments-invalid",
	Severity: Warning,
	When: "The arguments of a call do not fit the tool's inputSchema, as last listed. " +
		"It is a note if no required argument is missing and the server accepted the call, or if mcparley sent it.",
	Fix:             "Send arguments that fit the schema. If the schema is what is wrong, correct it in the server.",
	Link:            toolsSpec + "#calling-tools",
	explainsFailure: true,
	start: func() check {
		open := map[*decode.Call]invalidCall{}
		return check{
			request: func(m *decode.Message, _ report) {
				if m.Method != mcp.CallTool || m.Record.Bodiless || len(open) >= maxOpenInvalidCalls {
					return
				}
				if call, invalid := checkArguments(m); invalid {
					open[m.Call] = call
				}
			},
			response: func(m *decode.Message, report report) {
				if call, invalid := open[m.Call]; invalid {
					delete(open, m.Call)
					report(call.answeredBy(m))
				}
			},
			review: func(_ *decode.Connection, _ decode.Negotiation, report report) {
				byRow := func(a, b invalidCall) int { return a.occurrence.at.Row - b.occurrence.at.Row }
				for _, call := range slices.SortedFunc(maps.Values(open), byRow) {
					report(call.occurrence)
				}
			},
		}
	},
}

// invalidCall is a note until the answer shows what the arguments cost.
type invalidCall struct {
	occurrence    occurrence
	lacksArgument bool
}

func checkArguments(m *decode.Message) (call invalidCall, invalid bool) {
	arguments := cmp.Or(m.Body.Get("arguments"), "{}")
	if !arguments.IsObject() {
		return call, false
	}
	violations := withoutMasked(m, arguments, m.Conn.Tools[m.Call.Name].Input.Validate(arguments))
	if len(violations) == 0 {
		return call, false
	}
	first := violations[0]
	call.lacksArgument = slices.ContainsFunc(violations, func(v schema.Violation) bool { return v.Missing != nil })
	call.occurrence = occurrence{
		at:       m.Location,
		severity: Note,
		side:     client,
		subject:  m.Call.Name + " " + first.Problem,
		message: fmt.Sprintf("The client called %s with arguments that do not fit its inputSchema: %s.",
			clip(m.Call.Name), describeViolations("arguments", arguments, violations)),
		fix: violationFix(arguments, first),
	}
	if m.Body.Get("arguments").Exists() {
		call.occurrence.at = m.InBody("arguments").Join(first.Pointer)
	}
	return call, true
}

func (call invalidCall) answeredBy(m *decode.Message) occurrence {
	o := call.occurrence
	failed := m.Kind == decode.Error || m.Body.Get("isError").IsTrue()
	switch {
	case failed:
		o.message += " The server refused the call: " + quote(failureWords(m)) + "."
	case call.lacksArgument && m.IsFinal():
		o.subject += " accepted"
		o.message += " The server's result is not marked as an error. If it reports one, it needs isError: true."
	default:
		o.subject += " accepted"
		o.message += " The server accepted them."
		return o
	}
	if !m.Conn.ClientIsOurs() {
		o.severity = Warning
	}
	return o
}
