// Package console writes the command line's output. Everything that it is given is sanitised first.
package console

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/themes"
)

const maxWidth = 110 // columns of a paragraph

// Span is a run of text in one style.
type Span struct {
	text  string
	style *lipgloss.Style
}

// Plain returns text without a style.
func Plain(text string) Span { return Span{text: sanitize.Line(text)} }

// In returns text in a style.
func In(style lipgloss.Style, text string) Span { return Span{sanitize.Line(text), &style} }

// Page buffers output for a terminal or a pipe. A failure to write shows in Flush.
type Page struct {
	Theme themes.Theme

	out   *bufio.Writer
	width int
}

// NewPage returns a page for a terminal of a width, or with 0 for a pipe, where nothing is wrapped or styled.
func NewPage(out io.Writer, theme themes.Theme, width int) *Page {
	return &Page{theme, bufio.NewWriter(out), width}
}

func (p *Page) render(spans []Span) string {
	var line strings.Builder
	for _, span := range spans {
		if span.style == nil || p.width == 0 {
			line.WriteString(span.text)
		} else {
			line.WriteString(span.style.Render(span.text))
		}
	}
	return line.String()
}

func (p *Page) write(indent int, line string) {
	_, _ = p.out.WriteString(strings.TrimRight(strings.Repeat(" ", indent)+line, " ") + "\n")
}

// Line writes one line, whatever its length.
func (p *Page) Line(indent int, spans ...Span) { p.write(indent, p.render(spans)) }

// Paragraph writes prose, wrapped between words.
func (p *Page) Paragraph(indent int, spans ...Span) {
	prose := p.render(spans)
	if p.width > 0 {
		prose = ansi.Wordwrap(strings.ReplaceAll(prose, "-", unbreakable), min(p.width, maxWidth)-indent, "")
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(prose, unbreakable, "-"), "\n") {
		p.write(indent, line)
	}
}

// unbreakable replaces each hyphen during wrapping, so that ids and links stay whole.
// It is a private-use character.
const unbreakable = "\U0010FFFD"

// Heading returns a table's first row.
func (p *Page) Heading(names ...string) (row []Span) {
	for _, name := range names {
		row = append(row, In(p.Theme.Muted, name))
	}
	return row
}

// Table writes rows with their cells in columns.
func (p *Page) Table(indent int, rows [][]Span) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell.text))
		}
	}
	for _, row := range rows {
		var line []Span
		for i, cell := range row {
			line = append(line, cell, Span{text: strings.Repeat(" ", widths[i]+2-ansi.StringWidth(cell.text))})
		}
		p.Line(indent, line...)
	}
}

// Document writes text that has a format of its own, such as XML.
func (p *Page) Document(text string) { _, _ = p.out.WriteString(sanitize.Lines(text)) }

// JSON writes one of our own types, indented.
func (p *Page) JSON(value any) {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(rawjson.Marshal(value)), "", "  ")
	p.Document(indented.String() + "\n")
}

// Flush writes out what is buffered.
func (p *Page) Flush() error { return p.out.Flush() }

// PlainRow returns a table's row without styles.
func PlainRow(cells ...string) (row []Span) {
	for _, cell := range cells {
		row = append(row, Plain(cell))
	}
	return row
}
