package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
)

// Outcome is how a server took one scenario.
type Outcome string

// The outcomes.
const (
	Works     Outcome = "works"
	FallsBack Outcome = "falls back"
	Refuses   Outcome = "refuses correctly"
	Broken    Outcome = "broken"
	NotTested Outcome = "not tested"
)

// Matrix is the result of a probe. Its JSON is public.
type Matrix struct {
	Cells    []Cell   `json:"cells"`
	Untested []string `json:"untested"`

	Findings []rules.Finding `json:"-"` // the server's faults, without what the probe provoked
	Baseline int             `json:"-"` // the connection that advertised the most, in the newest era
}

// Cell is one scenario in one era.
type Cell struct {
	Scenario   string       `json:"scenario"`
	Era        protocol.Era `json:"era"`
	Outcome    Outcome      `json:"outcome"`
	Connection int          `json:"connection,omitempty"`
	Evidence   []Evidence   `json:"evidence"`
}

// Evidence is something that a scenario showed.
type Evidence struct {
	Text string `json:"text"`
	decode.Place
}

// Eras are the columns of a matrix.
var Eras = []protocol.Era{protocol.EraModern, protocol.EraLegacy}

// Scenarios returns the rows of the matrix.
func (m *Matrix) Scenarios() (names []string) {
	for _, cell := range m.Cells {
		if !slices.Contains(names, cell.Scenario) {
			names = append(names, cell.Scenario)
		}
	}
	return names
}

// Cell returns the cell for one of the Scenarios in one of the Eras.
func (m *Matrix) Cell(scenario string, era protocol.Era) Cell {
	for _, cell := range m.Cells {
		if cell.Scenario == scenario && cell.Era == era {
			return cell
		}
	}
	return Cell{}
}

// attempt is a scenario with what came of it.
type attempt struct {
	scenario
	connections []session.Connection // more than one if the client had to start again
	rows        []session.Row        // the client's requests
	start       decode.Place
	least       rawjson.Value // the smallest part of its capabilities that was refused too
}

func (a *attempt) last() session.Connection { return a.connections[len(a.connections)-1] }

// accepted reports whether the handshake went through in the era that was meant.
func (a *attempt) accepted() bool {
	n := a.last().Negotiation
	return n.Server != nil && (a.Era == protocol.EraUnknown || a.Era == n.Era)
}

// ErrNoProbe is returned for a capture that no probe made.
var ErrNoProbe = errors.New("this capture holds no probe; make one with `mcparley probe TARGET`")

// Read works out the matrix of a loaded session.
func Read(ctx context.Context, s *session.Session) (*Matrix, error) {
	attempts, err := readAttempts(s)
	if err != nil {
		return nil, err
	}
	m := &Matrix{Cells: []Cell{}}
	for _, era := range Eras {
		inEra := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return a.Era != era })
		if len(inEra) == 0 || !inEra[0].accepted() {
			continue
		}
		j, err := newJudge(ctx, s, inEra)
		if err != nil {
			return nil, err
		}
		m.Baseline = cmp.Or(m.Baseline, j.full.last().Number)
		for _, a := range inEra {
			cell, findings, err := j.cell(ctx, a)
			if err != nil {
				return nil, err
			}
			m.Cells, m.Findings = append(m.Cells, cell), append(m.Findings, findings...)
		}
		if m.Untested == nil {
			m.Untested = j.untested()
		}
	}
	m.Findings = rules.Merge(m.Findings)
	m.fill()
	return m, nil
}

// fill adds the cells that were not tried.
func (m *Matrix) fill() {
	tried := slices.Clone(m.Cells)
	for _, name := range m.Scenarios() {
		for _, era := range Eras {
			why := fmt.Sprintf("The server was not reached in the %s era.", era)
			if slices.ContainsFunc(tried, func(c Cell) bool { return c.Era == era }) {
				why = fmt.Sprintf("The extension has no part in the %s era.", era)
			}
			if m.Cell(name, era).Outcome == "" {
				m.Cells = append(m.Cells, Cell{Scenario: name, Era: era, Outcome: NotTested, Evidence: []Evidence{{Text: why}}})
			}
		}
	}
}

func readAttempts(s *session.Session) (attempts []*attempt, err error) {
	connections, owner := s.Summary().Connections, map[int]*attempt{}
	var all []*attempt
	for index := range s.State().Rows {
		row := s.Row(index)
		if row.Kind == decode.Event && row.Method == string(scenarioEvent) {
			a := &attempt{start: row.Parts[0]}
			frame, err := s.Frame(a.start.Frame)
			if err := cmp.Or(err, json.Unmarshal([]byte(frame.Msg), &a.scenario)); err != nil {
				return nil, fmt.Errorf("the scenario in record %d cannot be read: %w", a.start.Frame, err)
			}
			all = append(all, a)
		}
		if len(all) > 0 && owner[row.Connection] == nil && row.Connection <= len(connections) {
			a := all[len(all)-1]
			owner[row.Connection], a.connections = a, append(a.connections, connections[row.Connection-1])
		}
		if a := owner[row.Connection]; a != nil && row.Kind == decode.Request && row.From == capture.Client && row.Story == index {
			a.rows = append(a.rows, row)
		}
	}
	for _, a := range all {
		switch {
		case a.connections == nil:
		case a.Kind != trial:
			if a.least = a.Capabilities; a.Era == protocol.EraUnknown {
				a.Era = a.last().Negotiation.Era
			}
			attempts = append(attempts, a)
		case !a.accepted() && attempts != nil:
			attempts[len(attempts)-1].least = a.Capabilities
		}
	}
	if attempts == nil {
		return nil, ErrNoProbe
	}
	return attempts, nil
}
