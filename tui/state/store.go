package state

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/tui/job"
)

// Store owns a State, and makes every change to it.
type Store struct {
	state       *State
	player      *Player
	scopeJob    job.Loader[scopeKey]
	omissionJob job.Loader[int]
}

// NewStore starts with the newest row selected.
func NewStore(ctx context.Context, s *session.Session, now func() time.Time) *Store {
	state := &State{
		session: s, snapshot: TakeSnapshot(ctx, s), now: now,
		rowCache: map[int]session.Row{}, omissions: map[int]Omission{},
	}
	state.timeline.reset()
	return &Store{state: state, player: &Player{state: state}}
}

// State returns the side of the store that only reads.
func (s *Store) State() *State { return s.state }

// Player returns the controls of the playhead.
func (s *Store) Player() *Player { return s.player }

// Receive takes in a newer snapshot. It reports whether the rows were numbered anew.
func (s *Store) Receive(next Snapshot) (renumbered bool) {
	state := s.state
	renumbered = next.Status.Generation != state.Status().Generation
	if renumbered {
		s.scopeJob.Stop()
		s.omissionJob.Stop()
		state.scope = Scope{WholeConnection: state.scope.WholeConnection}
		state.timeline.renumber(state.playback.Active)
		clear(state.omissions)
	} else if !slices.EqualFunc(state.Summary().Findings, next.Summary.Findings, sameFinding) {
		state.timeline.filter.rescan() // A finding may be about rows that were filtered long ago.
	}
	state.snapshot = next
	clear(state.rowCache)
	return renumbered
}

// Sync brings the timeline and the scope up to date. Call it after every event.
func (s *Store) Sync(runner job.Runner) {
	s.state.timeline.sync(runner, s.state)
	s.syncScope(runner)
}

// SetFilter changes nothing if the text cannot be parsed.
func (s *Store) SetFilter(text string) error {
	timeline := &s.state.timeline
	if err := timeline.filter.set(text); err != nil {
		return err
	}
	timeline.selection.target = nil
	return nil
}

// FilterNextServer narrows the filter to the next server, and after the last to all again. Other terms stay.
func (s *Store) FilterNextServer() {
	const field = "server:"
	servers := s.state.session.Servers
	next := 0
	var terms []string
	for term := range strings.FieldsSeq(s.state.timeline.FilterText()) {
		if name, isServer := strings.CutPrefix(term, field); isServer {
			next = slices.Index(servers, name) + 1
		} else {
			terms = append(terms, term)
		}
	}
	if next < len(servers) {
		terms = slices.Insert(terms, 0, field+servers[next])
	}
	_ = s.SetFilter(strings.Join(terms, " ")) // The other terms were parsed before, and a server's name is one word.
}

// StopFollowing keeps the selected row, so that new rows do not take away what the user is reading.
func (s *Store) StopFollowing() {
	timeline := &s.state.timeline
	if timeline.Following() && timeline.total > 0 {
		timeline.selection.following = false
		timeline.selection.seen = timeline.total
	}
}

// Follow ends any playback, and selects each new row as it comes.
func (s *Store) Follow() {
	s.player.End()
	s.Restore(Selection{following: true})
}

// SelectPosition selects the row at a position of the timeline. The last one follows.
func (s *Store) SelectPosition(position int) {
	s.StopFollowing()
	timeline := &s.state.timeline
	row := timeline.RowAt(position)
	isLast := position == timeline.Count()-1
	s.Restore(Selection{row: row, following: isLast, seen: max(timeline.selection.seen, row+1)})
}

// SelectRow ends any playback, and keeps a row selected as new ones come.
func (s *Store) SelectRow(row int) {
	s.player.End()
	s.Restore(Selection{row: row, seen: s.state.Status().Rows})
}

// SelectEvidence selects a location's row, even if the filter hides it.
func (s *Store) SelectEvidence(at decode.Location) {
	s.Restore(Selection{row: at.Row, target: &at, seen: s.state.Status().Rows})
}

// Selection returns the current one, for Restore.
func (s *Store) Selection() Selection { return s.state.timeline.selection }

// Restore goes back to an earlier selection.
func (s *Store) Restore(selection Selection) { s.state.timeline.selection = selection }

// SelectExtension keeps an extension selected as the negotiation changes.
func (s *Store) SelectExtension(id string) { s.state.scope.chosen = id }

// SelectFinding keeps a finding selected as more severe ones come.
func (s *Store) SelectFinding(finding *rules.Finding) { s.state.finding = finding }

// ToggleWholeConnection switches the scope between the selected exchange and its connection.
func (s *Store) ToggleWholeConnection() {
	s.state.scope.WholeConnection = !s.state.scope.WholeConnection
}
