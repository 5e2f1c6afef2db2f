package report

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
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
	o := r.Outline()
	d.paragraph("# MCP check of %s", o.Title)
	d.paragraph("**%s**", o.Conclusion)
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
		d.matrix(o, r.Matrix.Untested)
	}
	for _, c := range o.Connections {
		d.connection(c)
	}
	if len(r.Findings) > 0 {
		d.findings(r.splitFindings())
	}
	if len(r.Tools) > 0 {
		d.paragraph("## %s", "Tools called")
		d.table(o.Tools.Columns, o.Tools.Rows)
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

func (d *markdownDocument) matrix(o Outline, untested []string) {
	d.table(o.Matrix.Columns, o.Matrix.Rows)
	for _, line := range o.Evidence {
		d.paragraph("- %s", line)
	}
	for _, line := range untested {
		d.paragraph("%s", line)
	}
}

func (d *markdownDocument) connection(c ConnectionOutline) {
	d.paragraph("## %s", c.Title)
	if c.Overview != "" {
		d.paragraph("%s", c.Overview)
	}
	var rows [][]string
	for _, e := range c.Extensions {
		rows = append(rows, []string{e.ID, e.Standing, e.Client, e.Server, string(e.Effect), strings.Join(e.Why, " ")})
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
