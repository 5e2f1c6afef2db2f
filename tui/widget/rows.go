package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
)

const (
	tookWidth       = 6
	outcomeWidth    = 14
	marksWidth      = 2
	methodWidth     = 16
	minWidthForTime = 64
	maxServerWidth  = 14
	maxWholeName    = 10 // bytes of a server's name that are never shortened

	minWidthForWaterfall = 82
	widthBeforeWaterfall = 64 // which the other columns keep, besides that of the server or connection
	minWaterfallWidth    = 10
	maxWaterfallWidth    = 60
)

// RowTable draws rows of the session. Its columns depend on the whole session, so they do not move as it scrolls.
type RowTable struct {
	style *style.Styles
	state *state.State

	width, connectionWidth, numberWidth, timeWidth int

	folds          bool // a task's row shows whether its polls are folded
	waterfall      *Waterfall
	waterfallWidth int
}

type rowCells struct{ connection, number, time, message, took, outcome, marks, bar styled.Line }

// NewRowTable sizes the columns.
func NewRowTable(s *style.Styles, shared *state.State, width int) RowTable {
	t := RowTable{style: s, state: shared, width: width}
	t.numberWidth = max(2, len(strconv.Itoa(shared.Status().Frames)))
	if shared.Session().IsMerged() {
		t.connectionWidth = len("server")
		for _, name := range shared.Session().Servers {
			t.connectionWidth = max(t.connectionWidth, min(s.Text(ShortServerName(name)).Width(), maxServerWidth, width/7))
		}
	} else if count := len(shared.Summary().Connections); count > 1 {
		t.connectionWidth = 1 + len(strconv.Itoa(count))
	}
	if width-t.connectionWidth >= minWidthForTime {
		t.timeWidth = 1 + len(seconds(shared.Status().Elapsed))
	}
	return t
}

// ForTimeline adds the marks of folded tasks and, if there is room, a waterfall. That is read only while drawing.
func (t RowTable) ForTimeline(waterfall *Waterfall) RowTable {
	t.folds = true
	t.waterfall = waterfall
	spare := t.width - t.connectionWidth - widthBeforeWaterfall
	if t.width >= minWidthForWaterfall && spare >= minWaterfallWidth {
		t.waterfallWidth = min(max(spare/2, minWaterfallWidth), maxWaterfallWidth)
	}
	return t
}

// ShortServerName leaves out the words that many servers' names share, so that a narrow column tells them apart.
func ShortServerName(server string) string {
	isCommon := func(word string) bool { return word == "mcp" || word == "server" }
	own := slices.DeleteFunc(strings.Split(server, "-"), isCommon)
	if len(server) <= maxWholeName || len(own) == 0 {
		return server
	}
	return strings.Join(own, "-")
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()) }

// Content lists some rows under a heading. rowAt returns the index of each in the session.
func (t RowTable) Content(count, cursor int, rowAt func(int) int) pane.Content {
	return pane.Content{
		Head: []styled.Line{t.heading()}, Rows: count, Cursor: pane.Clamp(cursor, count), SessionRow: rowAt,
		Row: func(i int) styled.Line { return t.line(rowAt(i), rowAt(max(0, i-1))) },
	}
}

func (t RowTable) heading() styled.Line {
	muted := t.style.Muted
	return t.join(rowCells{
		connection: muted(style.TextIf(t.state.Session().IsMerged(), "server")),
		number:     muted("#"), time: muted("at"), took: muted("took"), outcome: muted("outcome"), bar: muted("waterfall"),
		message: styled.Words(muted("  method").Fit(2+methodWidth), muted("name")),
	})
}

// line draws a row, given the one above it.
func (t RowTable) line(index, above int) styled.Line {
	s := t.style
	row := t.state.Row(index)
	worst := t.state.Summary().Worst(index)
	if hidden, folded := t.state.Timeline().Folded(index); folded && t.folds {
		worst = max(worst, hidden)
	}
	cells := rowCells{
		connection: s.Border(s.Glyphs.Box.Left),
		number:     s.Muted(strconv.Itoa(row.Parts[0].Frame)),
		time:       s.Muted(seconds(row.Time)),
		message:    t.message(row),
		took:       t.Took(row),
		outcome:    Outcome(s, row),
		marks:      s.SeverityGlyph(worst).Fit(1),
	}
	if source := t.state.Session(); source.IsMerged() {
		cells.connection = s.Server(ShortServerName(source.Servers[row.Server]))
	} else if index == above || t.state.Row(above).Connection != row.Connection {
		cells.connection = s.Accent(s.Glyphs.Box.TopLeft + strconv.Itoa(row.Connection))
	}
	if row.Method == mcp.Discover && row.Status == session.Failed && worst == 0 {
		cells.outcome = s.Muted(row.Outcome) // A healthy server of an earlier version refuses server/discover.
	}
	if progress := row.TaskState.Progress; progress != "" && row.Status == session.Waiting {
		cells.outcome = s.Accent("task " + progress)
	}
	if t.waterfallWidth > 0 {
		cells.bar = t.waterfall.bar(s, t.state, row, t.waterfallWidth)
	}
	if row.AdvertsChanged {
		cells.marks = styled.Join(cells.marks, s.Extension(s.Glyphs.Changed))
	}
	return t.join(cells)
}

// join lets the message run into the columns that are empty.
func (t RowTable) join(c rowCells) styled.Line {
	right := c.marks.Fit(marksWidth)
	if c.took.Width()+c.outcome.Width() > 0 {
		right = styled.Words(c.outcome.Fit(min(outcomeWidth, t.width/5)), right)
	}
	if c.took.Width() > 0 {
		right = styled.Join(c.took.Right(tookWidth), styled.Space(2), right)
	}
	right = styled.Words(right, c.bar.Fit(t.waterfallWidth))
	left := styled.Words(
		c.connection.Fit(t.connectionWidth), c.number.Right(t.numberWidth), c.time.Right(t.timeWidth), c.message)
	return styled.Spread(left, right, t.width)
}

// message gives a row's direction, method and name.
func (t RowTable) message(row session.Row) styled.Line {
	s := t.style
	method := s.Text(row.Method)
	name := s.Title(row.Name)
	switch {
	case row.Kind == decode.Stderr:
		return styled.Words(s.Muted(s.Glyphs.Log), s.Muted(row.Method), s.Muted(row.Name))
	case row.Kind == decode.Noise || row.Kind == decode.Unreadable:
		method = s.Bad(row.Method)
		name = s.Text(row.Name)
	case row.Event.IsView() && row.Status == session.Failed:
		method = s.Bad(row.Method)
		name = s.Text(row.Name)
	case row.Event == capture.ViewMessage:
		method = s.Extension(row.Method)
	case row.Kind != decode.Request || row.RootRow != row.Index:
		method = s.Muted(row.Method)
		name = s.Muted(row.Name)
	}
	direction := s.Glyphs.Event
	switch row.From {
	case capture.Client:
		direction = s.Glyphs.ToServer
	case capture.Server:
		direction = s.Glyphs.ToClient
	case decode.FromView:
		direction = s.Glyphs.FromView
	}
	if row.From == decode.FromHost && row.Event == capture.ViewMessage {
		direction = s.Glyphs.ToView
	}
	if row.RootRow != row.Index {
		method = styled.Words(s.Accent(s.Glyphs.Continues), method)
	}
	if row.TaskState.Polls > 0 && t.folds {
		method = styled.Words(method, t.foldMark(row))
	}
	if name.Width() > 0 {
		method = method.Fit(max(methodWidth, method.Width()))
	}
	return styled.Words(s.Side(row.From)(direction), method, t.alterations(row), name, s.Muted(row.TaskState.Message))
}

// foldMark says whether a task's polls are folded, and how many there are.
func (t RowTable) foldMark(row session.Row) styled.Line {
	glyph := t.style.Glyphs.Unfolded
	if _, folded := t.state.Timeline().Folded(row.Index); folded {
		glyph = t.style.Glyphs.Folded
	}
	return t.style.Accent(glyph + strconv.Itoa(row.TaskState.Polls))
}

// alterations says how a row differs from what its senders wrote.
func (t RowTable) alterations(row session.Row) styled.Line {
	s := t.style
	var omitted styled.Line
	switch t.state.OmittedFrom(row) {
	case state.SecretMasked:
		omitted = s.Note("(masked)")
	case state.BodyOmitted:
		omitted = s.Note("(no body)")
	}
	return styled.Words(s.Warning(style.TextIf(row.Rewritten, s.Glyphs.Differs+" rewritten")), omitted)
}

// Took writes how long a call took, or has been running.
func (t RowTable) Took(row session.Row) styled.Line {
	switch {
	case t.state.Running(row):
		return t.style.Accent(words.Duration(duration(t.state, row)))
	case row.Total == 0:
		return nil
	}
	return t.style.Muted(words.Duration(row.Total))
}

// TimerRefresh returns how soon a row's timer has to be drawn again, or 0 if it has none.
func TimerRefresh(shared *state.State, row session.Row) time.Duration {
	switch {
	case !shared.Running(row) || shared.Playback().Active: // The playhead keeps its own time.
		return 0
	case shared.Elapsed()-row.Time > time.Minute:
		return time.Second
	}
	return pane.TimerRefresh
}

// Outcome writes how a row ended.
func Outcome(s *style.Styles, row session.Row) styled.Line {
	if row.Status == session.Pending || row.Status == session.Waiting {
		return s.Accent(cmp.Or(row.Outcome, row.Status.String()))
	}
	return statusPen(s, row.Status)(row.Outcome)
}

func statusPen(s *style.Styles, status session.Status) styled.Pen {
	switch status {
	case session.OK:
		return s.Good
	case session.Failed, session.Unanswered:
		return s.Bad
	case session.Cancelled:
		return s.Warning
	case session.Pending, session.Waiting:
		return s.Accent
	}
	return s.Muted
}
