// Package widget holds the parts that screens are built from: the box around a pane, the prompt and the row table.
package widget

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
)

const (
	// Margin is the cells on each side of a content: the border, and the cursor's column.
	Margin = 2
	// Borders is the lines above and below a content.
	Borders = 2
	// MinWideWidth is the least width of a screen on which things stand side by side.
	MinWideWidth = 120
)

// IsWide reports whether a view has room for things side by side.
func IsWide(frame pane.Frame) bool { return frame.Width >= MinWideWidth-2*Margin }

// Rect is a part of the screen.
type Rect struct{ X, Y, Width, Height int }

// Contains reports whether a cell lies in the rectangle.
func (r Rect) Contains(x, y int) bool {
	return r.X <= x && x < r.X+r.Width && r.Y <= y && y < r.Y+r.Height
}

// Box is a pane on the screen: its border, its tabs and its scrolling.
// After each event, call Load, then Place, then Draw.
type Box struct {
	Pane   pane.Pane
	Title  string
	Number int // 0 for a view

	rect         Rect
	content      pane.Content
	head, foot   []styled.Line // as much of the content's as fits
	footCut      bool
	top, visible int // the first row in sight, and how many fit
}

// Rect returns where the box was placed.
func (b *Box) Rect() Rect { return b.rect }

// Frame returns the space that the pane has in a rectangle.
func (b *Box) Frame(r Rect, focused bool) pane.Frame {
	return pane.Frame{Width: r.Width - 2*Margin, Height: r.Height - Borders, Focused: focused, Scrolled: b.top > 0}
}

// Load asks the pane for its content.
func (b *Box) Load(frame pane.Frame) { b.content = b.Pane.Content(frame) }

// Clear drops the content, so that keys and clicks do not act on rows that are not drawn.
func (b *Box) Clear() {
	b.content = pane.Content{}
	b.visible = 0
}

// Replace puts another pane in the box.
func (b *Box) Replace(p pane.Pane) {
	b.Pane = p
	b.top = 0
	b.Clear()
}

// Heights returns the height that shows the most important part of the content, and the height that shows it all.
func (b *Box) Heights() (needed, wanted int) {
	c := b.content
	fixed := Borders + len(c.Head)
	return fixed + min(1+c.MinExtraRows, c.Rows) + c.MinFootLines, fixed + c.Rows + len(c.Foot)
}

// Place fits the content into a rectangle, and scrolls to the cursor.
// The rows get a third of the height, unless the foot's first lines need it.
func (b *Box) Place(r Rect) {
	b.rect = r
	c := b.content
	height := r.Height - Borders
	head := c.Head
	foot := c.Foot
	if len(head)+c.Rows+len(foot) > height {
		head = withoutBlanks(head)
		foot = withoutBlanks(foot)
	}
	b.head = head[:min(len(head), height/3)]
	height -= len(b.head)
	fairShare := min((height+2)/3, height-c.MinFootLines)
	b.visible = min(c.Rows, height, max(1+c.MinExtraRows, height-len(foot), fairShare))
	b.foot = foot[:min(len(foot), height-b.visible)]
	b.footCut = len(b.foot) < len(foot)
	b.scrollToCursor()
	if observer, ok := b.Pane.(ScrollObserver); ok {
		observer.Scrolled(b.SessionRows())
	}
}

// ScrollObserver is a pane that draws its rows according to which of the session's rows are in sight.
type ScrollObserver interface{ Scrolled(rowsInSight []int) }

func withoutBlanks(lines []styled.Line) []styled.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(line styled.Line) bool { return line == nil })
}

func (b *Box) scrollToCursor() {
	if cursor := b.content.Cursor; cursor != pane.NoCursor {
		if cursor < b.top-1 || cursor > b.top+b.visible { // After a long move, show what lies around the cursor.
			b.top = cursor - b.visible/2
		}
		b.top = max(min(b.top, cursor), cursor+1-b.visible)
	}
	b.top = pane.Clamp(b.top, b.content.Rows-b.visible+1)
}

// Refresh returns how soon the content asks to be drawn again, or 0.
func (b *Box) Refresh() time.Duration { return b.content.Refresh }

// RowsInSight returns the first of the content's rows that is drawn, and the one after the last.
func (b *Box) RowsInSight() (first, end int) { return b.top, b.top + b.visible }

// SessionRows returns the indexes of the session's rows that are in sight.
func (b *Box) SessionRows() (rows []int) {
	if b.content.SessionRow == nil {
		return nil
	}
	for i := range b.visible {
		rows = append(rows, b.content.SessionRow(b.top+i))
	}
	return rows
}

// Move takes the cursor, or a page without one, up or down.
func (b *Box) Move(rows int) {
	if c := b.content; c.Cursor == pane.NoCursor {
		b.top = pane.Clamp(b.top+rows, c.Rows)
	} else if c.Rows > 0 {
		b.Pane.Pick(pane.Clamp(c.Cursor+rows, c.Rows))
	}
}

// MovingKeys call move with a number of rows.
func (b *Box) MovingKeys(move func(rows int)) []pane.Binding {
	by := func(rows int) func() { return func() { move(rows) } }
	page := max(1, b.visible-1)
	return []pane.Binding{
		pane.Bind("up k", "up", "", by(-1)),
		pane.Bind("down j", "down", "", by(1)),
		pane.Bind("pgup ctrl+u", "a page up", "", by(-page)),
		pane.Bind("pgdown ctrl+d", "a page down", "", by(page)),
		pane.Bind("home g", "to the top", "", by(-b.content.Rows)),
		pane.Bind("end G", "to the end; in Exchanges, follow new rows", "", by(b.content.Rows)),
	}
}

// Mouse handles the wheel, and a click on a row.
func (b *Box) Mouse(event tea.MouseMsg) {
	const wheelStep = 3
	step := min(wheelStep, max(1, b.visible/wheelStep))
	row := event.Y - b.rect.Y - 1 - len(b.head)
	onRow := row >= 0 && row < b.visible && b.content.Cursor != pane.NoCursor
	switch {
	case event.Button == tea.MouseButtonWheelUp:
		b.Move(-step)
	case event.Button == tea.MouseButtonWheelDown:
		b.Move(step)
	case event.Button == tea.MouseButtonLeft && onRow:
		b.Pane.Pick(b.top + row)
		if b.content.Click != nil {
			b.content.Click(event.X - b.rect.X - Margin)
		}
	}
}
