package views

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// differenceList shows a comparison in which the session on the screen is one side.
type differenceList struct {
	style     *style.Styles
	host      pane.Host
	navigator pane.Navigator

	comparison *diff.Comparison // nil until there is one
	oursIsA    bool
	cursor     int
}

func newDifferenceList(env pane.Env, oursIsA bool) *differenceList {
	return &differenceList{style: env.Style, host: env.Host, navigator: env.Navigator, oursIsA: oursIsA}
}

func (d *differenceList) hasAny() bool {
	return d.comparison != nil && len(d.comparison.Differences) > 0
}

func (d *differenceList) showEvidence() {
	selected := d.comparison.Differences[d.cursor]
	ours := selected.B
	if d.oursIsA {
		ours = selected.A
	}
	if ours == nil || ours.Frame == 0 {
		d.host.Flash("This capture has no frame for this difference.")
		return
	}
	d.navigator.Jump(ours.Location)
}

func (d *differenceList) content(width int) pane.Content {
	s := d.style
	c := d.comparison
	name := func(path string, ours bool) styled.Line {
		if ours {
			return styled.Words(s.Text.Tail(path, width-20), s.Muted("(this capture)"))
		}
		return s.Text.Tail(path, width-4)
	}
	head := []styled.Line{
		styled.Words(s.Bad("- A"), name(c.A, d.oursIsA)),
		styled.Words(s.Good("+ B"), name(c.B, !d.oursIsA)),
		nil,
	}
	var remarks []styled.Line
	for _, remark := range c.Remarks {
		remarks = append(remarks, s.Muted.Wrap(remark, width)...)
	}
	if len(c.Differences) == 0 {
		return pane.Page(slices.Concat(head, []styled.Line{s.Good(s.Glyphs.Good + " " + c.Conclusion()), nil}, remarks))
	}
	foot := widget.DifferenceLines(s, c.Differences[d.cursor], width)
	list, _ := pane.Table(width, s.Headings("area", "what", "change", "A", "B"), len(c.Differences), d.cursor, d.cells)
	list.Caption = s.Muted(c.Conclusion())
	list.Head = append(head, list.Head...)
	list.Foot = slices.Concat(foot, []styled.Line{nil}, remarks)
	return list
}

func (d *differenceList) cells(row int) []styled.Line {
	s := d.style
	difference := d.comparison.Differences[row]
	return []styled.Line{
		s.Muted(string(difference.Area)),
		styled.Words(s.Title(strings.TrimPrefix(difference.Title(), mcp.Prefix)), s.Text(string(difference.Pointer))),
		s.Text(difference.Change),
		widget.DifferenceCell(s, s.Bad, difference.A),
		widget.DifferenceCell(s, s.Good, difference.B),
	}
}
