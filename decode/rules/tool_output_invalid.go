package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/decode/schema"
)

var toolOutputInvalid = Rule{
	ID:       "tool-output-invalid",
	Severity: Error,
	When: "A tool has an outputSchema, and its result has no structuredContent, or one that does not fit. " +
		"The TypeScript and Python clients then fail the call. It is a warning if only the TypeScript client does: " +
		"for a wrong format, or in a result with isError.",
	Fix:        "Return structuredContent that fits the outputSchema, or correct the schema.",
	Link:       toolsSpec + "#output-schema",
	judgesKeys: []string{"structuredContent", "structured_content"},
	start: stateless(check{toolResult: func(m *decode.Message, report report) {
		tool, result, at := m.ToolResult()
		output := m.Conn.Tools[tool].Output
		if !output.JSON().IsObject() {
			return
		}
		structured := result.Get("structuredContent")
		isError := result.Get("isError").IsTrue()
		if !structured.Exists() && !isError {
			report(occurrence{
				at:     at,
				side:   server,
				item:   tool,
				losses: quirkLosses(m, tool, hosts.Quirk{Kind: hosts.OutputMissing}),
				message: fmt.Sprintf("The tool %s has an outputSchema, but its result has no structuredContent. "+
					"Official clients fail the call.", clip(tool)),
				fix: "Return the data in structuredContent, or remove the outputSchema. For a failure, set isError: true.",
			})
		}
		if !structured.Exists() || isError && !structured.IsObject() {
			return
		}
		violations := withoutMasked(m, structured, output.ValidateWithFormats(structured))
		if len(violations) == 0 {
			return
		}
		o := occurrence{
			at:      at.To("structuredContent").Join(violations[0].Pointer),
			side:    server,
			subject: tool,
			message: fmt.Sprintf("The result of the tool %s does not fit its outputSchema: %s.",
				clip(tool), describeViolations("structuredContent", structured, violations)),
			fix: violationFix(structured, violations[0]),
		}
		onlyFormats := !slices.ContainsFunc(violations, func(v schema.Violation) bool { return !v.Format })
		switch {
		case isError:
			o.severity = Warning
			o.subject += " isError"
			o.message += " The TypeScript client then hides the tool's own error."
			o.fix = "Leave structuredContent out of a result with isError."
		case onlyFormats:
			o.severity = Warning
			o.subject += " format"
			o.message += " The TypeScript client checks formats, and fails the call."
		default:
			o.message += " Official clients fail the call."
			o.losses = quirkLosses(m, tool, hosts.Quirk{Kind: hosts.OutputMismatch})
		}
		report(o)
	}}),
}
