package pane

import (
	"time"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/style"
)

const (
	// NoCursor makes the moving keys scroll a content.
	NoCursor = -1
	// TimerRefresh is how often a running timer is drawn.
	TimerRefresh = 100 * time.Millisecond
)

// Content is a list, of which only the rows in sight are asked for.
type Content struct {
	Rows, Cursor int
	Row          func(int) styled.Line

	Caption, Status styled.Line   // in the top and the bottom border
	Summary         styled.Line   // in the bottom border of the tab in front, while the pane is behind that tab
	Head, Foot      []styled.Line // fixed above and below the rows; their blank lines go first if room is short
	Aside           []styled.Line // fixed to the right of it all
	AsideWidth      int

	MinExtraRows int // how many rows, beyond the first, matter more than the foot
	MinFootLines int // how many lines of the foot, not counting blank ones, matter more than the other rows

	Click   func(x int)   // may be nil; called for a click on a row, after Pick
	Refresh time.Duration // if set, the content is drawn again that soon, even if nothing happens

	// SessionRow is set if the rows show rows of the session, and returns the index of the one in a row.
	// The root then keeps their timers running, and loads their omissions.
	SessionRow func(int) int
}

// Page is content that is only read.
func Page(lines []styled.Line) Content {
	return Content{Rows: len(lines), Cursor: NoCursor, Row: func(i int) styled.Line { return lines[i] }}
}

// Table is content in columns. It also returns the columns, for telling where a click fell.
func Table(width int, heading []styled.Line, rows, cursor int, cells func(int) []styled.Line) (Content, styled.Table) {
	table := styled.NewTable(width, heading, rows, cells)
	return Content{
		Head: []styled.Line{table.Row(heading)}, Rows: rows, Cursor: cursor,
		Row: func(i int) styled.Line { return table.Row(cells(i)) },
	}, table
}

// Placeholder is the content of a pane that has nothing to show.
func Placeholder(s *style.Styles, width int, text string) Content {
	return Page(s.Muted.Wrap(text, width))
}

// Failure is the content of a view whose work could not be done.
func Failure(s *style.Styles, width int, text string) Content {
	return Page(s.Bad.Hang(s.Bullet(rules.Error), text, width))
}
