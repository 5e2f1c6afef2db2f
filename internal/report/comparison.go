package report

import (
	"strings"

	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/session/compare"
	"github.com/mcparley/mcparley/session/replay"
)

// Comparison is what changed between two captures. A replay adds the findings of its new run, and what it skipped.
type Comparison struct {
	*compare.Comparison
	Findings []Finding     `json:"findings,omitzero"`
	Skipped  []replay.Skip `json:"skipped,omitzero"`
}

// WriteComparison prints what changed between two captures.
func WriteComparison(page *text.Page, c *compare.Comparison) {
	theme := page.Theme
	page.Line(0, text.In(theme.Error, "- A "), text.Plain(c.A))
	page.Line(0, text.In(theme.Good, "+ B "), text.Plain(c.B))
	var area compare.Area
	for _, d := range c.Differences {
		if d.Area != area {
			area = d.Area
			page.Line(0)
			page.Line(0, text.In(theme.Title, string(area)))
		}
		page.Line(2, text.In(theme.Accent, strings.TrimSpace(d.Subject+" "+string(d.Pointer))), text.In(theme.Muted, "  "+d.Change))
		for _, side := range []struct {
			sign  text.Span
			value *compare.Value
		}{{text.In(theme.Error, "- "), d.A}, {text.In(theme.Good, "+ "), d.B}} {
			if side.value != nil {
				page.Paragraph(4, side.sign, text.Plain(side.value.Text), text.In(theme.Muted, side.value.Where()))
			}
		}
	}
	page.Line(0)
	for _, remark := range c.Remarks {
		page.Paragraph(0, text.In(theme.Muted, remark))
	}
	page.Line(0, text.In(theme.Title, c.Conclusion()))
}
