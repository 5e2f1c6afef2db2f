package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var uiNoFallback = Rule{
	ID:       "ui-no-fallback",
	Severity: Error,
	When: "The completed result of a tool with a view has no content, or only blank text. " +
		"The model, and any host without Apps, get nothing.",
	Fix:        "Return useful text in content as well as structuredContent, even to a host that has Apps.",
	Link:       appsSpec + "#server-behavior",
	judgesKeys: []string{"content"},
	start: stateless(check{toolResult: func(m *decode.Message, report report) {
		tool, result, at := m.ToolResult()
		if m.Conn.Tools[tool].View == "" || hasContent(result) {
			return
		}
		if result.Get("content").Exists() {
			at = at.To("content")
		}
		report(occurrence{
			at:        at,
			side:      server,
			extension: mcp.UI,
			subject:   tool,
			message: fmt.Sprintf("%s returned no content, "+
				"so the model and any host without Apps have nothing to show.", clip(tool)),
		})
	}}),
}
