package matrix

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// readAttempts returns the scenarios that get cells, in order. What the others found is added to those.
func readAttempts(s *session.Session) (attempts []*attempt, finished bool, err error) {
	all, finished, err := readScenarios(s)
	if !finished && len(all) > 0 { // What the last one lacks is no fault of the server's.
		all = all[:len(all)-1]
	}
	for _, a := range all {
		if a.connections == nil {
			continue
		}
		a.leastRefused = a.scenario.Capabilities
		if a.scenario.Era == mcp.EraUnknown {
			a.scenario.Era = a.last().Negotiation.Era
		}
		if !a.scenario.Kind.isFollowUp() {
			attempts = append(attempts, a)
		} else if len(attempts) > 0 {
			attempts[len(attempts)-1].addFollowUp(a)
		}
	}
	return attempts, finished, err
}

func (a *attempt) addFollowUp(later *attempt) {
	switch kind := later.scenario.Kind; {
	case kind == KindReduced && !later.accepted() && !later.unreached:
		a.leastRefused = later.scenario.Capabilities
	case kind == KindNeedsExtension && later.accepted():
		a.scenario.Era = later.scenario.Era
	case kind == KindRestart && later.accepted():
		a.restarts = append(a.restarts, later.last())
		a.rows = append(a.rows, later.rows...)
	}
}

func readScenarios(s *session.Session) (all []*attempt, finished bool, err error) {
	connections := s.Connections()
	owner := map[int]*attempt{}
	for index := range s.State().Rows {
		row := s.Row(index)
		if isScenario(row) {
			a := &attempt{start: row.Parts[0]}
			frame, err := s.Frame(a.start.Frame)
			if err := cmp.Or(err, json.Unmarshal([]byte(frame.Msg), &a.scenario)); err != nil {
				return nil, false, fmt.Errorf("the scenario in record %d cannot be read: %w", a.start.Frame, err)
			}
			switch {
			case a.scenario.Kind == KindDone:
				return all, true, nil
			case a.scenario.Kind == KindWrongRequest && len(all) > 0:
				sender := all[len(all)-1]
				sender.wrong = append(sender.wrong, &sentWrong{id: a.scenario.Request})
			case a.scenario.Kind != KindUnreached:
				all = append(all, a)
			case len(all) > 0:
				all[len(all)-1].markUnreached()
			}
		}
		if len(all) > 0 && owner[row.Connection] == nil && row.Connection <= len(connections) {
			a := all[len(all)-1]
			owner[row.Connection] = a
			a.connections = append(a.connections, connections[row.Connection-1])
		}
		if a := owner[row.Connection]; a != nil {
			a.addRow(row)
			if row.Event == capture.SavedCallEvent {
				a.dropExpectedFailure(s, row)
			}
		}
	}
	return all, false, nil
}

func (a *attempt) addRow(row session.Row) {
	a.initialized = a.initialized || row.Method == mcp.Initialized
	if row.Kind != decode.Request || row.From != capture.Client {
		return
	}
	if row.RootRow == row.Index {
		// A rejected request stays unless this client sends it again. The next client's copy is no retry.
		a.rows = slices.DeleteFunc(a.rows, func(earlier session.Row) bool {
			return earlier.Resent && recorded.Title(earlier) == recorded.Title(row)
		})
		a.rows = append(a.rows, row)
	}
	if len(a.wrong) > 0 {
		a.wrong[len(a.wrong)-1].addRequest(row)
	}
}

func isScenario(row session.Row) bool {
	return row.Event == ScenarioEvent
}

// WrongConnections returns the numbers of the connections on which a probe sent requests that are wrong on purpose.
// Those who repeat or count a capture's calls leave them out.
func WrongConnections(s *session.Session) map[int]bool {
	if s.State().Rows == 0 || !isScenario(s.Row(0)) {
		return nil
	}
	wrong := map[int]bool{}
	attempts, _, _ := readScenarios(s) // Findings reports a scenario that cannot be read.
	for _, a := range attempts {
		for _, c := range a.connections {
			wrong[c.Number] = a.sendsWrongRequests()
		}
	}
	return wrong
}
