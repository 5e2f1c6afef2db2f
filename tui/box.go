package tui

import (
	"slices"
	"strconv"

	"github.com/mcparley/mcparley/tui/internal/ink"
)

// margin is the cells on each side of a content: the border, and the cursor's column.
const margin = 2

// gutter is the cells between two columns.
const gutter = 3

// box is a pane on the screen: its border, its tabs and its scrolling.
type box struct {
	pane
	name         string
	number, band int // a view has no number
	visited      int // when it last got the focus
	want         int // the most lines that it has needed, so that the layout holds still

	under   *box   // the view that this one covers
	passing bool   // the next view takes its place
	answers *input // the request whose dialog it is

	rect
	shown              content
	top, visible, rowY int   // the first row in sight, how many fit, and the screen line that they start on
	tabEnds            []int // the screen column after each tab
}

func (b *box) place(r rect) {
	b.rect, b.shown = r, b.content(r.width-2*margin)
	b.want = max(b.want, len(b.shown.head)+b.shown.rows+len(b.shown.foot)+2)
}

// move takes the cursor, or a page without one, up or down.
func (b *box) move(by int) {
	if c := b.shown; c.cursor == noCursor {
		b.top = clamp(b.top+by, c.rows)
	} else if c.rows > 0 {
		b.pick(clamp(c.cursor+by, c.rows))
	}
}

// divide shares lines between the head, the rows and the foot. The rows get at least a third.
func (c content) divide(height int) (head []ink.Line, rows int, foot []ink.Line, cut bool) {
	head, foot = c.head, c.foot
	if len(head)+c.rows+len(foot) > height {
		blank := func(line ink.Line) bool { return line == nil }
		head, foot = slices.DeleteFunc(slices.Clone(head), blank), slices.DeleteFunc(slices.Clone(foot), blank)
	}
	head = head[:min(len(head), height/3)]
	height -= len(head)
	rows = min(c.rows, max(height-len(foot), (height+2)/3))
	return head, rows, foot[:min(len(foot), height-rows)], len(foot) > height-rows
}

func (b *box) draw(l *look, tabs []*box, focused bool) []ink.Line {
	c, width := b.shown, b.width-2*margin
	head, visible, foot, cut := c.divide(b.height - 2)
	if c.cursor != noCursor {
		if c.cursor < b.top-1 || c.cursor > b.top+visible { // After a leap, show what lies around it.
			b.top = c.cursor - visible/2
		}
		b.top = max(min(b.top, c.cursor), c.cursor+1-visible)
	}
	b.top, b.visible, b.rowY = clamp(b.top, c.rows-visible+1), visible, b.y+1+len(head)

	border, cursor, selected := l.border, l.muted, l.rested
	if focused {
		border, cursor, selected = l.accent, l.accent, l.selected
	}
	lines := []ink.Line{b.topBorder(l, border, tabs, focused)}
	if c.aside != nil {
		width -= c.asideWidth + gutter
	}
	add := func(inside ink.Line, right string) {
		if c.aside != nil { // The scroll bar stays with its list.
			aside := append(c.aside[min(len(lines)-1, len(c.aside)):], nil)[0]
			inside, right = ink.Join(inside, l.border(right), ink.Space(1), aside.Fit(c.asideWidth), ink.Space(1)), l.Box.Right
		}
		lines = append(lines, ink.Join(border(l.Box.Left), inside, border(right)))
	}
	padded := func(line ink.Line) ink.Line { return ink.Join(ink.Space(1), line.Fit(width), ink.Space(1)) }
	for _, line := range head {
		add(padded(line), l.Box.Right)
	}
	for i := range visible {
		line, right := padded(c.row(b.top+i)), l.Box.Right
		if b.top+i == c.cursor {
			line = ink.Join(cursor(l.Cursor), line[1:]).On(selected)
		}
		if size := max(1, visible*visible/c.rows); visible < c.rows {
			if start := b.top * (visible - size) / (c.rows - visible); start <= i && i < start+size {
				right = l.Thumb
			}
		}
		add(line, right)
	}
	for i, line := range append(slices.Clip(foot), make([]ink.Line, b.height-2-len(head)-visible-len(foot))...) {
		if cut && i == len(foot)-1 {
			line = ink.Spread(line, l.muted(l.Below), width)
		}
		add(padded(line), l.Box.Right)
	}
	if cut && focused && b.number > 0 {
		c.status = l.dotted(c.status, l.muted("z for the rest"))
	}
	return append(lines, b.bottomBorder(l, border, c.status))
}

func (b *box) topBorder(l *look, border ink.Pen, tabs []*box, focused bool) ink.Line {
	crowded := 0
	for _, tab := range tabs {
		crowded += len(tab.name) + len(" 1  -")
	}
	line := border(l.Box.TopLeft)
	b.tabEnds = b.tabEnds[:0]
	for _, tab := range tabs {
		label, pen, edge := tab.name, l.title, l.text
		if tab.number > 0 {
			label = strconv.Itoa(tab.number) + " " + label
		}
		switch {
		case tab != b && crowded > b.width-margin && tab.number == 0:
			continue
		case tab != b && crowded > b.width-margin:
			label, pen = strconv.Itoa(tab.number), l.muted
		case tab != b:
			pen = l.muted
		case focused:
			pen, edge = l.badge, l.badge
		case len(tabs) > 1:
			pen = l.picked
		}
		line = ink.Join(line, border(l.Box.Top), edge(" "), pen(label), edge(" "))
		b.tabEnds = append(b.tabEnds, b.x+line.Width())
	}
	room := b.width - line.Width() - margin
	caption := inset(b.shown.caption, room-1)
	return ink.Join(line, border.Rule(l.Box.Top, room-caption.Width()), caption, border(l.Box.Top+l.Box.TopRight)).Fit(b.width)
}

func (b *box) bottomBorder(l *look, border ink.Pen, status ink.Line) ink.Line {
	room := b.width - 1 - margin
	status = inset(status, room-1)
	return ink.Join(border(l.Box.BottomLeft), border.Rule(l.Box.Bottom, room-status.Width()), status, border(l.Box.Bottom+l.Box.BottomRight))
}

// inset makes a line ready to stand in a border, if there is room for it to say anything.
func inset(line ink.Line, room int) ink.Line {
	const least = 8
	if line.Width() == 0 || room < least {
		return nil
	}
	return ink.Join(ink.Space(1), line.Cut(room-2), ink.Space(1))
}
