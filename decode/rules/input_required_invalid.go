package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var inputRequiredInvalid = Rule{
	ID:       "input-required-invalid",
	Severity: Error,
	When: "A result of type input_required answers a method other than tools/call, prompts/get and resources/read, " +
		"or a client of " + mcp.Legacy + " or earlier. Or it has neither inputRequests nor requestState, " +
		"or two input requests under one key. The client cannot continue the call.",
	Fix:      "Send inputRequests with a key of its own for each request, or a requestState, or both.",
	Link:     spec + "basic/patterns/mrtr#server-requirements-basic-workflow",
	replaces: []*Rule{&inputNeverGiven},
	start: stateless(check{response: func(m *decode.Message, report report) {
		if m.ResultType() != mcp.InputRequired || m.From != server || m.Record.Bodiless {
			return
		}
		if o := inputRequiredFault(m); o.message != "" {
			o.side = server
			o.item = m.Call.Title()
			report(o)
		}
	}}),
}

func inputRequiredFault(m *decode.Message) occurrence {
	o := occurrence{at: m.InBody("resultType")}
	answered := fmt.Sprintf("The server answered %s with input_required", clip(m.Call.Title()))
	requests := m.Body.Get("inputRequests")
	switch {
	case m.Call.Era == mcp.EraLegacy:
		o.subject = "era"
		o.message = answered + ", which a client of " + decode.VersionsOf(mcp.EraLegacy) + " does not know."
		o.fix = "After initialize, send elicitation/create, sampling/createMessage and roots/list as requests."
	case !slices.Contains([]string{mcp.CallTool, mcp.GetPrompt, mcp.ReadResource}, m.Method):
		o.subject = "method"
		o.message = answered + ". Only tools/call, prompts/get and resources/read may ask for input."
		o.fix = fmt.Sprintf("Answer %s with a complete result, or with an error.", clip(m.Method))
	case !requests.Exists() && !m.Body.Get("requestState").Exists():
		o.subject = "empty"
		o.message = answered + ", but with neither inputRequests nor requestState. The client has nothing to send."
	}
	seen := map[string]bool{}
	for key := range requests.Members() {
		if seen[key] && o.message == "" {
			o.at = m.InBody("inputRequests", key)
			o.subject = "key"
			o.message = fmt.Sprintf("%s, and has two input requests under the key %s. The client sees only one.",
				answered, quote(key))
		}
		seen[key] = true
	}
	return o
}
