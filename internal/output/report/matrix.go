package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session/matrix"
)

func matrixColumns() []string {
	columns := []string{"client"}
	for _, era := range matrix.Eras {
		columns = append(columns, decode.VersionsOf(era))
	}
	return columns
}

func matrixRows(m *matrix.Matrix) (rows [][]string) {
	add := func(label, name string) {
		row := []string{label}
		for _, era := range matrix.Eras {
			row = append(row, string(m.Cell(name, era).Outcome))
		}
		rows = append(rows, row)
	}
	for _, name := range m.Scenarios() {
		add(name, name)
	}
	for _, name := range m.WrongRequestNames() {
		add("sends: "+name, name)
	}
	return rows
}

// evidence returns each observation once, with the cells that have it.
func evidence(m *matrix.Matrix) *groups {
	var cells groups
	for _, cell := range m.Cells {
		wasTried := cell.Connection > 0 // If not, Untested says why.
		if !wasTried || isExplainedByAnother(m, cell) {
			continue
		}
		for _, e := range cell.Evidence {
			cells.add(e.Text, fmt.Sprintf("%s, %s (#%d)", decode.VersionsOf(cell.Era), cell.Scenario, e.Frame))
		}
	}
	return &cells
}

// isExplainedByAnother reports whether the client with no extensions is broken, and so is one that lacks only one.
func isExplainedByAnother(m *matrix.Matrix, cell matrix.Cell) bool {
	namesExtension := func(other matrix.Cell) bool {
		return other.Kind == matrix.KindWithout && other.Outcome == matrix.Broken && other.Era == cell.Era
	}
	return cell.Kind == matrix.KindNone && cell.Outcome == matrix.Broken && slices.ContainsFunc(m.Cells, namesExtension)
}

// writeProbe prints a probe's tables, and the evidence that no finding repeats.
// It returns the cells that show each observation.
func writeProbe(page *console.Page, m *matrix.Matrix, findings []Finding) map[string][]string {
	writeCells(page, m, "client", m.Scenarios())
	if names := m.WrongRequestNames(); len(names) > 0 {
		writeCells(page, m, "wrong request", names)
	}
	observations := evidence(m)
	for seen, cells := range observations.all {
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Message == seen }) {
			continue
		}
		page.Line(0)
		page.Paragraph(0, console.Plain(seen))
		page.Paragraph(2, console.In(page.Theme.Muted, strings.Join(cells, "; ")))
	}
	for _, line := range m.Untested {
		page.Line(0)
		page.Paragraph(0, console.In(page.Theme.Muted, line))
	}
	return observations.members
}

func writeCells(page *console.Page, m *matrix.Matrix, title string, names []string) {
	theme := page.Theme
	styles := map[matrix.Outcome]lipgloss.Style{
		matrix.Works:     theme.Good,
		matrix.FallsBack: theme.Good,
		matrix.Refuses:   theme.Good,
		matrix.Broken:    theme.Error,
		matrix.NotTested: theme.Muted,

		matrix.RefusesDifferently: theme.Note,
		matrix.NotSent:            theme.Muted,
		matrix.Accepts:            theme.Warning,
		matrix.NoAnswer:           theme.Warning,
		matrix.Crashes:            theme.Error,
	}
	columns := matrixColumns()
	columns[0] = title
	rows := [][]console.Span{page.Heading(columns...)}
	for _, scenario := range names {
		row := []console.Span{console.In(theme.Title, scenario)}
		for _, era := range matrix.Eras {
			outcome := m.Cell(scenario, era).Outcome
			row = append(row, console.In(styles[outcome], string(outcome)))
		}
		rows = append(rows, row)
	}
	page.Line(0)
	page.Table(2, rows)
}
