package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session/matrix"
)

// A backslash makes punctuation plain text, so that a peer's words cannot become a link, an image, HTML or a mention.
var markdownSyntax = lazy.Regexp("[\\\\`*_\\[\\]<>|~&@#$!]|:/|www\\.")

func markdown(plain string) string {
	return markdownSyntax().ReplaceAllStringFunc(sanitize.Line(plain), func(syntax string) string {
		last := len(syntax) - 1
		return syntax[:last] + `\` + syntax[last:]
	})
}

// markdownDocument builds a Markdown text.
type markdownDocument struct{ strings.Builder }

// paragraph writes plain text, escaped, within the Markdown of a format.
func (d *markdownDocument) paragraph(format, plain string) {
	fmt.Fprintf(d, "\n"+format+"\n", markdown(plain))
}

func (d *markdownDocument) table(columns []string, rows [][]string) {
	fmt.Fprintf(d, "\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(d, "| %s ", markdown(cell))
		}
		d.WriteString("|\n")
	}
}

// WriteMarkdown prints a report for a bug tracker or a job's summary.
func WriteMarkdown(page *console.Page, r *Report) {
	WriteMarkdownWithSteps(page, r, r.recordingSteps())
}

// WriteMarkdownWithSteps is WriteMarkdown for a caller that knows better how to repeat what the report shows.
func WriteMarkdownWithSteps(page *console.Page, r *Report, steps []Step) {
	var d markdownDocument
	d.paragraph("# MCP check of %s", cmp.Or(r.Label, filepath.Base(r.File)))
	d.paragraph("**%s**", r.conclusion())
	d.paragraph("%s", r.Examined.String())
	for _, gap := range r.gaps() {
		d.paragraph("%s", gap)
	}
	if line := r.hostsLine(); line != "" {
		d.paragraph("%s", line)
	}
	if r.PrefixFrames > 0 {
		d.paragraph("%s", prefixNote(r.PrefixFrames, r.PrefixFile))
	}
	for _, q := range r.Requirements {
		d.paragraph("- %s", q.sentence())
	}
	if r.Matrix != nil {
		d.matrix(r.Matrix)
	}
	for _, c := range r.shownConnections() {
		d.connection(c)
	}
	if len(r.Findings) > 0 {
		d.findings(r.splitFindings())
	}
	if len(r.Tools) > 0 {
		d.tools(r.Tools)
	}
	d.steps(steps)
	page.Document(strings.TrimPrefix(d.String(), "\n"))
}

// steps puts each command in an indented block, which no text on one line can close.
func (d *markdownDocument) steps(steps []Step) {
	d.paragraph("## %s", "Steps to repeat")
	for i, step := range steps {
		fmt.Fprintf(d, "\n%d. %s\n", i+1, markdown(step.Text))
		if step.Command != "" {
			fmt.Fprintf(d, "\n       %s\n", sanitize.Line(step.Command))
		}
	}
}

func (d *markdownDocument) matrix(m *matrix.Matrix) {
	d.table(matrixColumns(), matrixRows(m))
	for seen, where := range evidence(m) {
		d.paragraph("- %s", seen+" Seen in: "+where)
	}
	for _, line := range m.Untested {
		d.paragraph("%s", line)
	}
}

func (d *markdownDocument) connection(c Connection) {
	d.paragraph("## %s", c.title("and"))
	if overview := c.overview(); overview != "" {
		d.paragraph("%s", overview)
	}
	var rows [][]string
	for _, e := range c.Extensions {
		why := []string{e.explanation()}
		for _, setting := range e.SettingsDiff {
			why = append(why, setting.sentence()+".")
		}
		rows = append(rows, []string{
			e.ID,
			string(e.Standing),
			e.site(capture.Client),
			e.site(capture.Server),
			string(e.Effect),
			strings.Join(why, " "),
		})
	}
	if rows != nil {
		d.table([]string{"extension", "origin", "client", "server", "effect", "why"}, rows)
	}
}

func (d *markdownDocument) findings(leading, folded []Finding) {
	d.paragraph("## %s", "Findings")
	d.eachFinding(leading)
	if folded != nil {
		fmt.Fprintf(d, "\n<details><summary>%s</summary>\n", words.Count(len(folded), "more note"))
		d.eachFinding(folded)
		fmt.Fprint(d, "\n</details>\n")
	}
}

func (d *markdownDocument) eachFinding(findings []Finding) {
	for _, f := range findings {
		fmt.Fprintf(d, "\n### %s: [%s](%s)\n", f.Severity, f.Rule, f.Link)
		d.paragraph("Seen: %s", f.Message)
		d.paragraph("- Where: %s", f.where())
		fmt.Fprintf(d, "- Fix: %s\n", markdown(f.Fix))
	}
}

func (d *markdownDocument) tools(tools []Tool) {
	d.paragraph("## %s", "Tools called")
	var rows [][]string
	for _, tool := range tools {
		rows = append(rows, tool.cells())
	}
	d.table(toolColumns, rows)
}
