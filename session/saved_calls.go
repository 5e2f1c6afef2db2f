package session

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// SavedCallRun is one recorded run of a saved call.
type SavedCallRun struct {
	capture.SavedCall
	Verdict Row // the event
	Request Row // the row that began the call; the same as Verdict if the call was not sent
}

// SavedCallRuns returns the runs of saved calls in a session, in order.
func SavedCallRuns(s *Session) (runs []SavedCallRun) {
	previous := map[int]int{} // the latest verdict's row, by connection
	for _, index := range rowsOfEvent(s, capture.SavedCallEvent) {
		row := s.Row(index)
		frame, err := s.Frame(row.Parts[0].Frame)
		if call, found := frame.SavedCall(); found && err == nil {
			runs = append(runs, SavedCallRun{call, row, requestBefore(s, row, call.Tool, previous[row.Connection])})
		}
		previous[row.Connection] = index
	}
	return runs
}

func rowsOfEvent(s *Session, event capture.Event) (rows []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.index.rows.len {
		if s.index.eventOf(i) == event {
			rows = append(rows, i)
		}
	}
	return rows
}

// requestBefore returns the latest call of a tool between a row and a verdict, or else that verdict.
func requestBefore(s *Session, verdict Row, tool string, after int) Row {
	for i := verdict.Index - 1; i > after; i-- {
		row := s.rowWithoutText(i)
		isCall := row.Kind == decode.Request && row.Method == mcp.CallTool && row.RootRow == i
		if isCall && row.Name == tool && row.Connection == verdict.Connection {
			return row
		}
	}
	return verdict
}
