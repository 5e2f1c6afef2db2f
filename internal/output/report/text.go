package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/themes"
)

func writeText(page *console.Page, r *Report) {
	theme := page.Theme
	source := fmt.Sprintf("  %s, %s, %s", r.Transport, words.Count(r.Frames, "frame"), r.File)
	page.Line(0, console.In(theme.Title, cmp.Or(r.Label, "capture")), console.In(theme.Muted, source))
	if r.PrefixFrames > 0 {
		page.Paragraph(0, console.In(theme.Muted, prefixNote(r.PrefixFrames, r.PrefixFile)))
	}
	leading, folded := r.splitFindings()
	var seenIn map[string][]string
	if r.Matrix != nil {
		seenIn = writeProbe(page, r.Matrix, leading)
	}
	for _, c := range r.shownConnections() {
		page.Line(0)
		writeConnection(page, c, len(r.Connections) > 1)
	}
	if len(r.Tools) > 0 {
		page.Line(0)
		writeTools(page, r.Tools)
	}
	for _, f := range leading {
		page.Line(0)
		writeFinding(page, f)
		if cells := seenIn[f.Message]; cells != nil {
			page.Paragraph(2, console.In(theme.Muted, "Seen in: "+strings.Join(cells, "; ")))
		}
	}
	if folded != nil {
		page.Line(0)
		writeFoldedNotes(page, folded)
	}
	page.Line(0)
	for _, q := range r.Requirements {
		writeRequirement(page, q)
	}
	page.Paragraph(0, console.Plain(r.Examined.String()))
	for _, gap := range r.gaps() {
		page.Paragraph(0, console.In(theme.Muted, gap))
	}
	if line := r.hostsLine(); line != "" {
		page.Paragraph(0, console.Plain(line))
	}
	page.Paragraph(0, console.In(theme.Title, r.conclusion()))
	if r.SavedCalls != nil {
		page.Paragraph(0, console.In(theme.Title, savedCallsConclusion(r.SavedCalls)))
	}
}

func writeRequirement(page *console.Page, q Requirement) {
	theme := page.Theme
	mark := console.In(theme.Good, theme.Glyphs.Good+" ")
	if !q.Met {
		mark = console.In(theme.Error, theme.Glyphs.Error+" ")
	} else if q.besideErrors {
		mark = console.In(theme.Note, theme.Glyphs.Note+" ")
	}
	page.Paragraph(0, mark, console.Plain(q.sentence()))
}

func writeFinding(page *console.Page, f Finding) {
	writeFindingTitle(page, f.Severity, f.Rule, f.where())
	writeMessageAndFix(page, f.Message, f.Fix)
	page.Line(2, console.In(page.Theme.Muted, f.Link))
}

func writeFindingTitle(page *console.Page, severity rules.Severity, rule, where string) {
	theme := page.Theme
	style, glyph := severityStyle(theme, severity)
	mark := console.In(style, fmt.Sprintf("%s %s ", glyph, severity))
	page.Line(0, mark, console.In(theme.Title, rule), console.In(theme.Muted, "  "+where))
}

func writeMessageAndFix(page *console.Page, message, fix string) {
	page.Paragraph(2, console.Plain(message))
	page.Paragraph(2, console.In(page.Theme.Accent, "Fix: "), console.Plain(fix))
}

func writeFoldedNotes(page *console.Page, notes []Finding) {
	const maxMessage = 160
	theme := page.Theme
	title := theme.Glyphs.Note + " " + words.Count(len(notes), "more note")
	page.Line(0, console.In(theme.Note, title), console.In(theme.Muted, "  --notes shows them in full"))
	for _, f := range notes {
		label := console.In(theme.Muted, fmt.Sprintf("#%d %s: ", f.Frame, f.Rule))
		page.Paragraph(2, label, console.Plain(words.Clip(f.Message, maxMessage)))
	}
}

func severityStyle(theme themes.Theme, severity rules.Severity) (lipgloss.Style, string) {
	switch severity {
	case rules.Error:
		return theme.Error, theme.Glyphs.Error
	case rules.Warning:
		return theme.Warning, theme.Glyphs.Warning
	case rules.Note:
		return theme.Note, theme.Glyphs.Note
	}
	return theme.Text, " "
}

func writeConnection(page *console.Page, c Connection, numbered bool) {
	theme := page.Theme
	title := c.title(page.Theme.Glyphs.Both)
	if numbered {
		title = fmt.Sprintf("Connection %d: %s", c.Number, title)
	}
	page.Line(0, console.In(theme.Title, title))
	declared := func(label string, names []string) {
		if len(names) > 0 {
			page.Paragraph(2, console.In(theme.Muted, label+": "), console.Plain(strings.Join(names, ", ")))
		}
	}
	declared("Client capabilities", c.Client.Capabilities)
	declared("Client experimental capabilities", c.Client.Experimental)
	declared("Server capabilities", c.Server.Capabilities)
	declared("Server experimental capabilities", c.Server.Experimental)
	if overview := c.overview(); overview != "" {
		page.Paragraph(2, console.Plain(overview))
	}
	for _, e := range c.Extensions {
		page.Line(0)
		writeExtension(page, e)
	}
}

func writeExtension(page *console.Page, e Extension) {
	theme := page.Theme
	style := map[decode.Effect]lipgloss.Style{
		decode.On:      theme.Good,
		decode.Partial: theme.Warning,
		decode.Off:     theme.Warning,
	}[e.Effect]
	name := console.In(theme.Title, catalog.Short(e.ID))
	origin := console.In(theme.Muted, fmt.Sprintf("  (%s extension)", e.Standing))
	page.Line(2, name, console.Plain(" is "), console.In(style, string(e.Effect)), origin)
	page.Paragraph(4, console.Plain(e.explanation()))
	if advertised := e.advertisedBy(); advertised != "" {
		page.Paragraph(4, console.In(theme.Muted, advertised))
	}
	for _, setting := range e.SettingsDiff {
		if setting.isShared() {
			page.Paragraph(4, console.In(theme.Muted, theme.Glyphs.Differs+" "), console.Plain(setting.sentence()))
		} else {
			page.Paragraph(4, console.In(theme.Muted, setting.sentence()))
		}
	}
}

func (t Tool) cells() []string {
	micros := func(n int64) string {
		if n == 0 { // No call was answered, or the log has no times.
			return "-"
		}
		return words.Duration(time.Duration(n) * time.Microsecond)
	}
	return []string{
		cmp.Or(t.Name, "(unknown)"),
		strconv.Itoa(t.Calls),
		strconv.Itoa(t.Failures),
		micros(t.P50),
		micros(t.P95),
		words.Size(t.Bytes),
	}
}

var toolColumns = []string{"tool", "calls", "failures", "p50", "p95", "bytes"}

func writeTools(page *console.Page, tools []Tool) {
	rows := [][]console.Span{page.Heading(toolColumns...)}
	for _, tool := range tools {
		rows = append(rows, console.PlainRow(tool.cells()...))
	}
	page.Table(2, rows)
}
