package report

import (
	"fmt"
	"iter"

	"github.com/charmbracelet/lipgloss"

	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/probe"
)

// NewProbe is New for a probe's session: it has the matrix, and only the server's faults.
func NewProbe(s *session.Session, matrix *probe.Matrix, policy Policy) *Report {
	r := newReport(s, matrix.Findings, matrix.Baseline, policy)
	r.Matrix, r.Tools = matrix, []Tool{}
	return r
}

// matrixRows returns the matrix as a table, under its heading.
func matrixRows(m *probe.Matrix) (heading []string, rows [][]string) {
	heading = []string{"client"}
	for _, era := range probe.Eras {
		heading = append(heading, string(era))
	}
	for _, name := range m.Scenarios() {
		row := []string{name}
		for _, era := range probe.Eras {
			row = append(row, string(m.Cell(name, era).Outcome))
		}
		rows = append(rows, row)
	}
	return heading, rows
}

// evidence returns what the cells that were tried have to show, each under its title.
func evidence(m *probe.Matrix) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, cell := range m.Cells {
			var lines []string
			for _, e := range cell.Evidence {
				lines = append(lines, fmt.Sprintf("%s (#%d)", e.Text, e.Frame))
			}
			if cell.Connection != 0 && lines != nil && !yield(fmt.Sprintf("%s, %s: %s", cell.Era, cell.Scenario, cell.Outcome), lines) {
				return
			}
		}
	}
}

func writeMatrix(page *text.Page, m *probe.Matrix) {
	theme := page.Theme
	styles := map[probe.Outcome]lipgloss.Style{probe.Works: theme.Good, probe.FallsBack: theme.Good, probe.Refuses: theme.Note, probe.Broken: theme.Error, probe.NotTested: theme.Muted}
	names, cells := matrixRows(m)
	rows := [][]text.Span{heading(page, names...)}
	for _, row := range cells {
		spans := []text.Span{text.In(theme.Title, row[0])}
		for _, outcome := range row[1:] {
			spans = append(spans, text.In(styles[probe.Outcome(outcome)], outcome))
		}
		rows = append(rows, spans)
	}
	page.Line(0)
	page.Table(2, rows)
	for title, lines := range evidence(m) {
		page.Line(0)
		page.Line(0, text.In(theme.Title, title))
		for _, line := range lines {
			page.Paragraph(2, text.Plain(line))
		}
	}
	for _, line := range m.Untested {
		page.Line(0)
		page.Paragraph(0, text.In(theme.Muted, line))
	}
}
