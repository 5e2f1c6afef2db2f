package widget

import (
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/style"
)

// DifferenceLines writes the values on both sides of a difference in full, after a blank line.
func DifferenceLines(s *style.Styles, d diff.Difference, width int) []styled.Line {
	lines := []styled.Line{nil}
	if d.A != nil {
		lines = append(lines, s.Text.Hang(s.Bad("- "), d.A.Text+d.A.Where(), width)...)
	}
	if d.B != nil {
		lines = append(lines, s.Text.Hang(s.Good("+ "), d.B.Text+d.B.Where(), width)...)
	}
	return lines
}

// DifferenceCell writes the value on one side of a difference, which may be nil, for a table.
func DifferenceCell(s *style.Styles, pen styled.Pen, value *diff.Value) styled.Line {
	if value == nil {
		return s.Muted(s.Glyphs.Absent)
	}
	return pen(value.Text)
}
