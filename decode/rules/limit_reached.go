package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/schema"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var limitReached = Rule{
	ID:       "limit-reached",
	Severity: Note,
	When:     "The traffic is past one of mcparley's limits. It is recorded in full, but part of it was not checked.",
	Fix:      "Read the frame itself. The limits are listed in docs/reference/limits.md.",
	Link:     spec + "basic#messages",
	start: func() check {
		overflow := ""
		return check{message: func(m *decode.Message, report report) {
			for _, a := range m.Advertises {
				if m.Conn.Catalog.Get(a.ID).Role(a.Side).Settings.TooCostly(a.Settings) {
					report(occurrence{
						at:        a.Location,
						extension: a.ID,
						message: fmt.Sprintf("The settings of %s were not checked, "+
							"because their schema is too complex.", short(a.ID)),
					})
				}
			}
			if len(m.Raw) > schema.MaxValueBytes {
				reportUnvalidated(m, report)
			}
			if m.PastLimit {
				report(occurrence{
					at:      m.Location,
					subject: m.Flaw,
					message: fmt.Sprintf("Record %d is %s, so it was not checked.", m.Frame, m.Flaw),
				})
			}
			if overflow == "" && m.Conn.Overflow != "" {
				overflow = m.Conn.Overflow
				report(occurrence{
					at:      m.Location,
					subject: overflow,
					message: fmt.Sprintf("There are too many %s. From here on, mcparley does not check them all.",
						overflow),
				})
			}
		}}
	},
}

// reportUnvalidated reports arguments or a result that are too large to be compared with their tool's schema.
func reportUnvalidated(m *decode.Message, report report) {
	check := func(tool string, by schema.Schema, value rawjson.Value, at decode.Location) {
		if len(value) > schema.MaxValueBytes && by.TooCostly(value) {
			report(occurrence{
				at: at, subject: "value", item: tool,
				message: fmt.Sprintf("A value of %s for the tool %s is too large to be checked against its schema.",
					words.Size(len(value)), clip(tool)),
			})
		}
	}
	if m.Kind == decode.Request && m.Method == mcp.CallTool {
		check(m.Call.Name, m.Conn.Tools[m.Call.Name].Input, m.Body.Get("arguments"), m.InBody("arguments"))
	}
	tool, result, at := m.ToolResult()
	check(tool, m.Conn.Tools[tool].Output, result.Get("structuredContent"), at.To("structuredContent"))
}
