package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
)

var setupColumns = []string{"status", "server", "host", "tools", "first cause"}

func (s SetupServer) cells() []string {
	const maxName, maxCause = 40, 160 // bytes
	tools := strconv.Itoa(s.Tools)
	if s.Tools == 0 && (s.Report == nil || s.Failure != "") {
		tools = "-"
	}
	cause := strings.Join(strings.Fields(s.Cause), " ")
	if s.Status != ServerSkipped { // That one has a command, and is not repeated below the table.
		cause = words.Clip(cause, maxCause)
	}
	return []string{string(s.Status), words.Clip(s.Name, maxName), s.Host, tools, cause}
}

// firstFinding returns the worst finding in the server's recording, unless that is only a note.
func (s SetupServer) firstFinding() (Finding, bool) {
	if s.Report == nil || len(s.Report.Findings) == 0 || s.Report.Findings[0].Severity == rules.Note {
		return Finding{}, false
	}
	return s.Report.Findings[0], true
}

// wholeReport returns the command that prints all of the server's report.
func (s SetupServer) wholeReport() string {
	return "Whole report: mcparley check " + shellquote.Join("--host", s.Profile, s.Report.File)
}

func (f SetupFinding) where() string {
	if len(f.Servers) == 0 {
		return f.Host + ": " + f.File
	}
	return strings.TrimSuffix(words.List(f.Servers)+" in "+f.Host+": "+f.File, ": ")
}

func (s *Setup) examined() string {
	checked := 0
	tools := 0
	for _, server := range s.Servers {
		if server.Report != nil && server.Failure == "" {
			checked++
			tools += server.Report.Examined.Tools
		}
	}
	return fmt.Sprintf("Checked %d of %s, with %s. No tool was called.",
		checked, words.Count(len(s.Servers), "server"), words.Count(tools, "tool"))
}

// conclusion is the last line.
func (s *Setup) conclusion() string {
	var parts []string
	for _, counted := range []struct {
		status ServerStatus
		text   string
	}{
		{ServerOK, "ok"},
		{ServerWarning, "with a warning"},
		{ServerError, "with an error"},
		{ServerUnchecked, "not checked"},
		{ServerSkipped, "skipped"},
	} {
		if n := s.count(counted.status); n > 0 {
			parts = append(parts, words.Count(n, "server")+" "+counted.text)
		}
	}
	if len(s.Findings) > 0 {
		parts = append(parts, words.Count(len(s.Findings), "finding")+" in the configs")
	}
	if s.Ignored > 0 {
		parts = append(parts, fmt.Sprintf("%d ignored", s.Ignored))
	}
	if parts == nil {
		return "not checked: " + s.Unjudged
	}
	return strings.Join(parts, ", ")
}

// writeSetupText puts the table last, so that it stays on the screen.
func writeSetupText(page *console.Page, s *Setup) {
	theme := page.Theme
	for _, f := range s.Findings {
		writeFindingTitle(page, f.Severity, f.Rule, f.where())
		writeMessageAndFix(page, f.Message, f.Fix)
		page.Line(0)
	}
	for _, server := range s.Servers {
		writeServerFault(page, server)
	}
	if len(s.Servers) > 0 {
		writeServerTable(page, s.Servers)
		page.Line(0)
		page.Paragraph(0, console.Plain(s.examined()))
	}
	page.Paragraph(0, console.In(theme.Title, s.conclusion()))
}

func writeServerTable(page *console.Page, servers []SetupServer) {
	rows := [][]console.Span{page.Heading(setupColumns...)}
	for _, server := range servers {
		row := console.PlainRow(server.cells()...)
		row[0] = statusSpan(page, server.Status)
		rows = append(rows, row)
	}
	page.Table(0, rows)
}

// writeServerFault shows the first thing that went wrong with a server that was tried, if anything did.
func writeServerFault(page *console.Page, s SetupServer) {
	finding, found := s.firstFinding()
	if !found && s.Status != ServerUnchecked {
		return
	}
	page.Line(0, console.In(page.Theme.Title, s.Name), console.Plain(" in "+s.Host+": "+s.File))
	if found {
		writeFinding(page, finding)
	} else {
		for line := range strings.SplitSeq(s.Failure, "\n") {
			page.Paragraph(2, console.Plain(line))
		}
	}
	if s.Report != nil {
		page.Line(2, console.In(page.Theme.Muted, s.wholeReport()))
	}
	page.Line(0)
}

func statusSpan(page *console.Page, status ServerStatus) console.Span {
	theme := page.Theme
	switch status {
	case ServerOK:
		return console.In(theme.Good, theme.Glyphs.Good+" "+string(status))
	case ServerError:
		return console.In(theme.Error, theme.Glyphs.Error+" "+string(status))
	case ServerWarning, ServerUnchecked:
		return console.In(theme.Warning, theme.Glyphs.Warning+" "+string(status))
	}
	return console.In(theme.Muted, theme.Glyphs.Note+" "+string(status))
}

func (d *markdownDocument) serverTable(servers []SetupServer) {
	var rows [][]string
	for _, server := range servers {
		rows = append(rows, server.cells())
	}
	d.table(setupColumns, rows)
}

func writeSetupMarkdown(page *console.Page, s *Setup) {
	var d markdownDocument
	d.paragraph("# %s", "MCP check of every configured server")
	d.paragraph("**%s**", s.conclusion())
	d.paragraph("%s", s.examined())
	d.serverTable(s.Servers)
	for _, f := range s.Findings {
		d.paragraph("## %s", fmt.Sprintf("%s: %s", f.Severity, f.Rule))
		d.paragraph("Seen: %s", f.Message)
		d.paragraph("- Where: %s", f.where())
		fmt.Fprintf(&d, "- Fix: %s\n", markdown(f.Fix))
	}
	for _, server := range s.Servers {
		if finding, found := server.firstFinding(); found {
			d.paragraph("## %s", server.Name+" in "+server.Host)
			d.eachFinding([]Finding{finding})
		}
	}
	page.Document(strings.TrimPrefix(d.String(), "\n"))
}
