package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/sanitize"
	"github.com/mcparley/mcparley/internal/text"
)

// A backslash makes punctuation plain text, so that a peer's words cannot become a link, an image, HTML or a mention.
var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&@#$!]|:/|www\\.")

func markdown(plain string) string {
	return markdownSyntax.ReplaceAllStringFunc(sanitize.Line(plain), func(syntax string) string {
		last := len(syntax) - 1
		return syntax[:last] + `\` + syntax[last:]
	})
}

func writeMarkdown(page *text.Page, r *Report) {
	var out strings.Builder
	paragraph := func(format, plain string) { fmt.Fprintf(&out, "\n"+format+"\n", markdown(plain)) }
	table := func(columns []string, rows [][]string) {
		fmt.Fprintf(&out, "\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
		for _, row := range rows {
			for _, cell := range row {
				fmt.Fprintf(&out, "| %s ", markdown(cell))
			}
			out.WriteString("|\n")
		}
	}
	paragraph("# MCP check of %s", cmp.Or(r.Label, filepath.Base(r.File)))
	paragraph("**%s**", r.conclusion())
	if r.Borrowed > 0 {
		paragraph("%s", borrowing(r.Borrowed, r.Lender))
	}
	for _, q := range r.Requirements {
		paragraph("- %s", q.sentence())
	}
	if r.Matrix != nil {
		table(matrixRows(r.Matrix))
		for title, lines := range evidence(r.Matrix) {
			paragraph("**%s**", title)
			for _, line := range lines {
				paragraph("- %s", line)
			}
		}
		for _, line := range r.Matrix.Untested {
			paragraph("%s", line)
		}
	}
	for _, c := range r.shown() {
		paragraph("## %s", c.title("and"))
		paragraph("%s", c.shared())
		var rows [][]string
		for _, e := range c.Extensions {
			why := []string{e.why()}
			for _, setting := range e.SettingsDiff {
				why = append(why, setting.sentence()+".")
			}
			rows = append(rows, []string{e.ID, string(e.Standing), e.site(capture.Client), e.site(capture.Server), string(e.Effect), strings.Join(why, " ")})
		}
		if rows != nil {
			table([]string{"extension", "standing", "client", "server", "effect", "why"}, rows)
		}
	}
	if len(r.Findings) > 0 {
		paragraph("## %s", "Findings")
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "\n### %s: [%s](%s)\n", f.Severity, f.Rule, f.Link)
		paragraph("Seen: %s", f.Message)
		paragraph("- Where: %s", f.where())
		fmt.Fprintf(&out, "- Fix: %s\n", markdown(f.Fix))
	}
	if len(r.Tools) > 0 {
		paragraph("## %s", "Tools called")
		var rows [][]string
		for _, tool := range r.Tools {
			rows = append(rows, tool.cells())
		}
		table(toolColumns, rows)
	}
	page.Document(out.String()[1:])
}
