package report

import (
	"strings"

	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session/diff"
)

// Comparison is what changed between two captures. A replay adds the findings of its new run, and what it skipped.
type Comparison struct {
	*diff.Comparison
	Findings []Finding   `json:"findings,omitzero"`
	Skipped  []diff.Skip `json:"skipped,omitzero"`
}

// WriteComparison prints what changed between two captures.
func WriteComparison(page *console.Page, c *diff.Comparison) {
	theme := page.Theme
	page.Line(0, console.In(theme.Error, "- A "), console.Plain(c.A))
	page.Line(0, console.In(theme.Good, "+ B "), console.Plain(c.B))
	var area diff.Area
	for _, d := range c.Differences {
		if d.Area != area {
			area = d.Area
			page.Line(0)
			page.Line(0, console.In(theme.Title, string(area)))
		}
		page.Line(2, console.In(theme.Accent, strings.TrimSpace(d.Title()+" "+string(d.Pointer))),
			console.In(theme.Muted, "  "+d.Change))
		for _, side := range []struct {
			sign  console.Span
			value *diff.Value
		}{{console.In(theme.Error, "- "), d.A}, {console.In(theme.Good, "+ "), d.B}} {
			if side.value != nil {
				page.Paragraph(4, side.sign, console.Plain(side.value.Text), console.In(theme.Muted, side.value.Where()))
			}
		}
	}
	page.Line(0)
	for _, remark := range c.Remarks {
		page.Paragraph(0, console.In(theme.Muted, remark))
	}
	page.Line(0, console.In(theme.Title, c.Conclusion()))
}
