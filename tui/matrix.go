package tui

import (
	"context"

	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/probe"
	"github.com/mcparley/mcparley/tui/internal/ink"
)

// matrixView shows how a server took each of a probe's clients.
type matrixView struct {
	*app
	matrix      *probe.Matrix
	failure     error
	cursor, era int
	job         loader[session.State]
}

func newMatrix(a *app) pane { return &matrixView{app: a} }

func (m *matrixView) sync() {
	source := m.session
	m.job.load(m.app, m.state, func(ctx context.Context) result {
		matrix, err := probe.Read(ctx, source)
		return func() { m.matrix, m.failure = matrix, err }
	})
}

func (m *matrixView) pick(row int) { m.cursor = row }

func (m *matrixView) keys() []binding {
	shown := m.matrix != nil
	return []binding{
		{"right left l h", "the other era", textIf(shown, "era"), func() { m.era = (m.era + 1) % len(probe.Eras) }},
		{"enter", "go to the cell's first evidence", textIf(len(m.selected().Evidence) > 0, "evidence"), func() {
			if cell := m.selected(); len(cell.Evidence) > 0 && cell.Evidence[0].Frame > 0 {
				m.jump(cell.Evidence[0].Place)
			} else {
				m.flash = "This cell has nothing to point at."
			}
		}},
	}
}

func (m *matrixView) selected() probe.Cell {
	if m.matrix == nil || m.cursor >= len(m.matrix.Scenarios()) {
		return probe.Cell{}
	}
	return m.matrix.Cell(m.matrix.Scenarios()[m.cursor], probe.Eras[m.era])
}

func (m *matrixView) content(width int) content {
	if m.failure != nil {
		return m.advice(width, m.failure.Error())
	} else if m.matrix == nil || len(m.matrix.Cells) == 0 {
		return m.advice(width, "Reading the probe…")
	}
	scenarios := m.matrix.Scenarios()
	m.cursor = clamp(m.cursor, len(scenarios))
	cell := m.selected()
	foot := []ink.Line{nil, m.dotted(m.title(cell.Scenario), m.text(string(cell.Era)), m.outcomeOf(cell))}
	for _, evidence := range cell.Evidence {
		label := ink.Space(2)
		if evidence.Frame > 0 {
			label = m.muted(frameName(evidence.Frame) + " ")
		}
		foot = append(foot, m.text.Hang(label, evidence.Text, width)...)
	}
	for _, line := range m.matrix.Untested {
		foot = append(append(foot, nil), m.muted.Wrap(line, width)...)
	}
	cells := func(row int) []ink.Line {
		line := []ink.Line{m.title(scenarios[row])}
		for i, era := range probe.Eras {
			outcome := m.outcomeOf(m.matrix.Cell(scenarios[row], era))
			if row == m.cursor && i == m.era {
				outcome = outcome.On(m.picked)
			}
			line = append(line, outcome)
		}
		return line
	}
	heading := m.headings("client", string(probe.Eras[0]), string(probe.Eras[1]))
	table := ink.NewTable(width, heading, len(scenarios), cells)
	return content{
		head: []ink.Line{table.Row(heading)}, foot: foot, rows: len(scenarios), cursor: m.cursor,
		row:   func(i int) ink.Line { return table.Row(cells(i)) },
		click: func(x int) { m.era = min(1, x/table.Start(2)) },
	}
}

func (m *matrixView) outcomeOf(cell probe.Cell) ink.Line {
	switch cell.Outcome {
	case probe.Broken:
		return m.bad(m.Error + " " + string(cell.Outcome))
	case probe.NotTested:
		return m.muted(m.Absent + " " + string(cell.Outcome))
	}
	return m.good(m.Good + " " + string(cell.Outcome))
}
