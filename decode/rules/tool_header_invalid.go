package rules

import (
	"errors"
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var toolHeaderInvalid = Rule{
	ID:       "tool-header-invalid",
	Severity: Error,
	When: "A tool has an invalid x-mcp-header. " +
		"Over Streamable HTTP in protocol " + mcp.Modern + ", clients must leave the tool out of the list. " +
		"In other cases clients ignore the annotation, and this is a note.",
	Fix:  "Put x-mcp-header only on a string, integer or boolean property, and give each a different HTTP header name.",
	Link: spec + "basic/transports/streamable-http#custom-headers-from-tool-parameters",
	start: stateless(check{toolList: func(m *decode.Message, report report) {
		for at, tool := range m.ListedTools() {
			name := tool.Get("name").Text()
			invalid, found := errors.AsType[*mcp.AnnotationError](m.Conn.Tools[name].HeaderError)
			if !found || !tool.Get("inputSchema").At(invalid.At).Exists() {
				continue
			}
			o := occurrence{at: at.To("inputSchema").Join(invalid.At), side: server, subject: name}
			o.message = fmt.Sprintf("In the tool %s, x-mcp-header %s.", clip(name), clip(invalid.Problem))
			if m.Record.HTTP != nil && m.Era() == mcp.EraModern {
				o.message += " Clients must leave this tool out."
			} else {
				o.severity = Note
				o.message += " Over HTTP in protocol " + mcp.Modern + ", clients would leave this tool out."
			}
			report(o)
		}
	}}),
}
