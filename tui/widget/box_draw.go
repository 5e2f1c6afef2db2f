package widget

import (
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/style"
)

// Draw returns the box's lines. The tabs are the boxes that share its place, itself included.
func (b *Box) Draw(s *style.Styles, tabs []*Box, focused bool) []styled.Line {
	c := b.content
	width := b.rect.Width - 2*Margin
	if c.Aside != nil {
		width -= c.AsideWidth + style.Gutter
	}
	border := s.Border
	cursor := s.Muted
	selected := s.SelectedUnfocused
	if focused {
		border = s.Accent
		cursor = s.Accent
		selected = s.Selected
	}

	inside := make([]styled.Line, b.rect.Height-Borders)
	copy(inside, b.head)
	for i := range b.visible {
		inside[len(b.head)+i] = c.Row(b.top + i)
	}
	copy(inside[len(b.head)+b.visible:], b.foot)

	lines := []styled.Line{b.topBorder(s, border, tabs, focused)}
	for y, line := range inside {
		row := y - len(b.head)
		line = styled.Join(line.Fit(width), styled.Space(1))
		if row >= 0 && row < b.visible && b.top+row == c.Cursor {
			line = styled.Join(cursor(s.Glyphs.Cursor), line).On(selected)
		} else {
			line = styled.Join(styled.Space(1), line)
		}
		right := s.Glyphs.Box.Right
		if b.onThumb(row) {
			right = s.Glyphs.Thumb
		} else if b.footCut && y == len(inside)-1 {
			right = s.Glyphs.Below
		}
		if c.Aside != nil { // The scroll bar stays with its list.
			aside := lineAt(c.Aside, y).Fit(c.AsideWidth)
			line = styled.Join(line, s.Border(right), styled.Space(1), aside, styled.Space(1))
			right = s.Glyphs.Box.Right
		}
		lines = append(lines, styled.Join(border(s.Glyphs.Box.Left), line, border(right)))
	}
	status := b.status(s, tabs)
	if b.footCut && focused && b.Number > 0 {
		if hinted := s.Dotted(status, s.Muted("z for the rest")); hinted.Width() < width-Margin {
			status = hinted
		}
	}
	return append(lines, b.bottomBorder(s, border, status))
}

// status is the content's own, or else the summaries of the tabs behind the box.
func (b *Box) status(s *style.Styles, tabs []*Box) styled.Line {
	if b.content.Status.Width() > 0 {
		return b.content.Status
	}
	var summaries []styled.Line
	for _, tab := range tabs {
		if tab != b {
			summaries = append(summaries, tab.content.Summary)
		}
	}
	return s.Dotted(summaries...)
}

func lineAt(lines []styled.Line, i int) styled.Line {
	if i < len(lines) {
		return lines[i]
	}
	return nil
}

// onThumb reports whether the scroll bar's thumb stands beside one of the rows in sight.
func (b *Box) onThumb(row int) bool {
	hidden := b.content.Rows - b.visible
	if hidden <= 0 {
		return false
	}
	size := max(1, b.visible*b.visible/b.content.Rows)
	start := b.top * (b.visible - size) / hidden
	return start <= row && row < start+size
}

// tabLabels shortens the other tabs to their numbers if the titles do not fit. A view's label is then empty.
func (b *Box) tabLabels(tabs []*Box) (labels []string) {
	width := 0
	for _, tab := range tabs {
		width += len(tab.Title) + len(" 1  -")
	}
	for _, tab := range tabs {
		number := style.TextIf(tab.Number > 0, strconv.Itoa(tab.Number))
		title := style.TextIf(tab == b || width <= b.rect.Width-Margin, tab.Title)
		labels = append(labels, strings.TrimSpace(number+" "+title))
	}
	return labels
}

// TabAt returns the tab whose label is at a cell, or else the box itself.
func (b *Box) TabAt(tabs []*Box, x, y int) *Box {
	end := b.rect.X + 1
	for i, label := range b.tabLabels(tabs) {
		end += len("- ") + len(label) + len(" ")
		if y == b.rect.Y && x < end {
			return tabs[i]
		}
	}
	return b
}

func (b *Box) topBorder(s *style.Styles, border styled.Pen, tabs []*Box, focused bool) styled.Line {
	glyphs := s.Glyphs.Box
	line := border(glyphs.TopLeft)
	for i, label := range b.tabLabels(tabs) {
		if label == "" {
			continue
		}
		pen := s.Title
		edge := s.Text
		switch {
		case tabs[i] != b:
			pen = s.Muted
		case focused:
			pen = s.Badge
			edge = s.Badge
		case len(tabs) > 1:
			pen = s.Picked
		}
		line = styled.Join(line, border(glyphs.Top), edge(" "), pen(label), edge(" "))
	}
	room := b.rect.Width - line.Width() - Margin
	caption := inBorder(b.content.Caption, room-1)
	rule := border.Rule(glyphs.Top, room-caption.Width())
	return styled.Join(line, rule, caption, border(glyphs.Top+glyphs.TopRight)).Fit(b.rect.Width)
}

func (b *Box) bottomBorder(s *style.Styles, border styled.Pen, status styled.Line) styled.Line {
	glyphs := s.Glyphs.Box
	room := b.rect.Width - 1 - Margin
	status = inBorder(status, room-1)
	rule := border.Rule(glyphs.Bottom, room-status.Width())
	return styled.Join(border(glyphs.BottomLeft), rule, status, border(glyphs.Bottom+glyphs.BottomRight))
}

// inBorder cuts and pads a line for a border, or drops it if there is too little room.
func inBorder(line styled.Line, room int) styled.Line {
	const minRoom = 8
	if line.Width() == 0 || room < minRoom {
		return nil
	}
	return styled.Join(styled.Space(1), line.Cut(room-2), styled.Space(1))
}
