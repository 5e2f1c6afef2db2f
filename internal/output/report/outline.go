package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
)

// Outline is a report in the words of the text format, for Markdown and HTML to lay out. Nothing is escaped.
type Outline struct {
	Title       string
	Conclusion  string
	Scope       []string // what was examined, and what was not
	Findings    []Finding
	Connections []ConnectionOutline
	Tools       Table
	Matrix      Table
	Evidence    []string // for the matrix
}

// Table is text in columns.
type Table struct {
	Columns []string
	Rows    [][]string
}

// ConnectionOutline is the negotiation of one connection.
type ConnectionOutline struct {
	Title, Overview string
	Client, Server  Party
	Extensions      []ExtensionOutline
}

// ExtensionOutline is the status of one extension.
type ExtensionOutline struct {
	ID             string
	Standing       string
	Client, Server string // where each side advertises it
	Effect         decode.Effect
	Why            []string
}

// Outline words the report.
func (r *Report) Outline() Outline {
	o := Outline{
		Title:      cmp.Or(r.Label, filepath.Base(r.File)),
		Conclusion: r.conclusion(),
		Scope:      slices.Concat([]string{r.Examined.String()}, r.NotExamined),
		Findings:   r.Findings,
		Tools:      Table{Columns: toolColumns},
	}
	for _, c := range r.shownConnections() {
		o.Connections = append(o.Connections, c.outline())
	}
	for _, tool := range r.Tools {
		o.Tools.Rows = append(o.Tools.Rows, tool.cells())
	}
	if r.Matrix != nil {
		o.Matrix = Table{matrixColumns(), matrixRows(r.Matrix)}
		for seen, cells := range evidence(r.Matrix).all {
			o.Evidence = append(o.Evidence, seen+" Seen in: "+strings.Join(cells, "; "))
		}
	}
	return o
}

func (c Connection) outline() ConnectionOutline {
	o := ConnectionOutline{Title: c.title("and"), Overview: c.overview(), Client: c.Client, Server: c.Server}
	for _, e := range c.Extensions {
		why := []string{e.explanation()}
		for _, setting := range e.SettingsDiff {
			why = append(why, setting.sentence()+".")
		}
		o.Extensions = append(o.Extensions, ExtensionOutline{
			ID:       e.ID,
			Standing: string(e.Standing),
			Client:   e.site(capture.Client),
			Server:   e.site(capture.Server),
			Effect:   e.Effect,
			Why:      why,
		})
	}
	return o
}
