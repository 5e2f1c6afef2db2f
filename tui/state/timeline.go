package state

import (
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/tui/job"
)

// Selection tracks a row of the session, never a line of the screen.
type Selection struct {
	row          int
	following    bool
	seen         int              // how many rows there were when following stopped
	target       *decode.Location // the evidence that a jump asked for
	awaitedFrame int              // the one to select again once it has a row, after the rows were numbered anew
}

// Timeline is the rows that pass the filter, and the one of them that is selected.
// A row is an index into the session; a position is an index into the timeline.
// A place is an index among the rows that pass the filter, which counts folded rows too.
type Timeline struct {
	selection  Selection
	filter     filter
	folding    folding
	total      int
	selectedAt decode.Location // the selected row's first frame, noted while the session still numbers its rows so
}

// Selected returns the selected row.
func (t *Timeline) Selected() int { return t.selection.row }

// Following reports whether each new row gets selected.
func (t *Timeline) Following() bool { return t.selection.following }

// Target returns the evidence that the user jumped to, if any. Each jump makes a new pointer.
func (t *Timeline) Target() *decode.Location { return t.selection.target }

// Total counts the session's rows.
func (t *Timeline) Total() int { return t.total }

// Filter returns the filter as it was parsed.
func (t *Timeline) Filter() session.Filter { return t.filter.parsed }

// FilterText returns the filter as it was typed.
func (t *Timeline) FilterText() string { return t.filter.text }

// Filtered reports whether there is a filter.
func (t *Timeline) Filtered() bool { return t.filter.active() }

// Scanned counts the rows that the filter has looked at so far.
func (t *Timeline) Scanned() int { return t.filter.scanned }

// Matches counts the rows that pass the filter.
func (t *Timeline) Matches() int { return len(t.filter.matches) }

// ShowsHiddenRow reports whether a jump has selected a row that the filter would hide.
func (t *Timeline) ShowsHiddenRow() bool {
	_, matches := slices.BinarySearch(t.filter.matches, t.Selected())
	return t.Filtered() && t.Target() != nil && !matches
}

// Count returns the number of positions.
func (t *Timeline) Count() int { return t.countPassed() - len(t.folding.hidden) }

func (t *Timeline) countPassed() int {
	switch {
	case !t.Filtered():
		return t.total
	case t.ShowsHiddenRow():
		return t.Matches() + 1
	}
	return t.Matches()
}

// RowAt returns the row at a position.
func (t *Timeline) RowAt(position int) int {
	place := t.folding.placeOf(position)
	if !t.Filtered() {
		return place
	}
	if t.ShowsHiddenRow() {
		selected := t.placeOf(t.Selected())
		if place == selected {
			return t.Selected()
		}
		if place > selected {
			place--
		}
	}
	return t.filter.matches[place]
}

// PositionOf returns where a row is, or would be, in the timeline.
func (t *Timeline) PositionOf(row int) int { return t.folding.positionOf(t.placeOf(row)) }

func (t *Timeline) placeOf(row int) int {
	if !t.Filtered() {
		return row
	}
	place, _ := slices.BinarySearch(t.filter.matches, row)
	if t.ShowsHiddenRow() && row > t.Selected() {
		place++
	}
	return place
}

func (t *Timeline) passes(row int) bool {
	if !t.Filtered() {
		return row < t.total
	}
	_, matches := slices.BinarySearch(t.filter.matches, row)
	return matches
}

// Unseen counts the rows that have come since following stopped.
func (t *Timeline) Unseen() int { return t.PositionOf(t.total) - t.PositionOf(t.selection.seen) }

// isOnLastRow reports whether only folded rows come after the selected one.
func (t *Timeline) isOnLastRow() bool {
	later := t.total - t.Selected() - 1
	laterPassed := t.countPassed() - t.placeOf(t.Selected()) - 1
	return later == laterPassed && t.PositionOf(t.Selected()) == t.Count()-1
}

func (t *Timeline) reset() {
	t.selection = Selection{following: true}
	t.selectedAt = decode.Location{}
	t.folding = folding{unfolded: map[int]bool{}}
	t.filter.matches = nil
	t.filter.rescan()
}

func (t *Timeline) sync(runner job.Runner, state *State) {
	t.total = state.Status().Rows
	t.selectAwaitedFrame(state)
	t.filter.sync(runner, state.session, state.Status())
	t.fold(state)
	if !t.Following() && t.passes(t.Selected()) && t.folding.hides(t.placeOf(t.Selected())) { // A jump to a poll.
		t.folding.setUnfolded(state.SelectedRow().RootRow, true)
		t.fold(state)
	}
	if t.Count() == 0 {
		return
	}
	last := t.Count() - 1
	filterDone := t.filter.scanned >= t.total && !t.filter.stale
	if t.Following() {
		t.selection.row = t.RowAt(last)
	} else if filterDone && !t.showsSelection() {
		t.selection.row = t.RowAt(min(t.PositionOf(t.Selected()), last))
	}
	if t.selectedAt.Frame == 0 || t.selectedAt.Row != t.Selected() {
		t.selectedAt = state.SelectedRow().Parts[0]
	}
}

// renumber is reset for a session that is being indexed again. The user's selection returns to its frame.
// A playhead that moves back also has the session indexed again, and the selection then follows the playhead.
func (t *Timeline) renumber(inPlayback bool) {
	before := t.selection
	if !before.following {
		before.awaitedFrame = t.selectedAt.Frame
	}
	t.reset()
	if !inPlayback {
		t.selection.awaitedFrame = before.awaitedFrame
		t.selection.seen = before.seen
	}
}

// selectAwaitedFrame gives up if the session now ends before that frame, or if the user has selected another.
func (t *Timeline) selectAwaitedFrame(state *State) {
	frame := t.selection.awaitedFrame
	if frame == 0 || !t.Following() {
		return
	}
	if rows := state.session.RowsOf(frame); rows != nil && frame <= state.Status().Frames {
		t.selection = Selection{row: rows[0], seen: t.selection.seen}
	} else if !state.Indexing() {
		t.selection.awaitedFrame = 0
	}
}

func (t *Timeline) showsSelection() bool { return t.passes(t.Selected()) || t.ShowsHiddenRow() }
