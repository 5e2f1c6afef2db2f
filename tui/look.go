package tui

import (
	"strconv"

	"github.com/alecthomas/chroma/v2"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/internal/ink"
)

// look is a theme made into pens.
type look struct {
	themes.Glyphs
	text, muted, accent, title   ink.Pen
	good, note, warning, bad     ink.Pen
	client, server, news         ink.Pen
	border, badge, picked, match ink.Pen
	selected, rested             ink.Pen

	theme  themes.Theme
	tokens map[chroma.TokenType]ink.Pen
}

func newLook(t themes.Theme) look {
	pen := ink.NewPen
	return look{
		Glyphs: t.Glyphs, theme: t, tokens: map[chroma.TokenType]ink.Pen{},
		text: pen(t.Text), muted: pen(t.Muted), accent: pen(t.Accent), title: pen(t.Title),
		good: pen(t.Good), note: pen(t.Note), warning: pen(t.Warning), bad: pen(t.Error),
		client: pen(t.Client), server: pen(t.Server), news: pen(t.News),
		border: pen(t.Border), badge: pen(t.Badge), picked: pen(t.Picked), match: pen(t.Match),
		selected: pen(t.Selected), rested: pen(t.Rested),
	}
}

func (l *look) syntax(token chroma.TokenType) ink.Pen {
	if l.tokens[token] == nil {
		l.tokens[token] = ink.NewPen(l.theme.Syntax(token))
	}
	return l.tokens[token]
}

func (l *look) code(tokens []chroma.Token) (line ink.Line) {
	for _, token := range tokens {
		line = append(line, l.syntax(token.Type)(token.Value)...)
	}
	return line
}

// severity returns a severity's pen and glyph; for none, those of good news.
func (l *look) severity(s rules.Severity) (ink.Pen, string) {
	switch s {
	case rules.Error:
		return l.bad, l.Error
	case rules.Warning:
		return l.warning, l.Warning
	case rules.Note:
		return l.note, l.Note
	}
	return l.good, l.Good
}

// mark returns a severity's glyph, or nothing.
func (l *look) mark(s rules.Severity) ink.Line {
	if s == 0 {
		return nil
	}
	pen, glyph := l.severity(s)
	return pen(glyph)
}

// bullet is a severity's glyph, to hang a sentence from.
func (l *look) bullet(s rules.Severity) ink.Line {
	pen, glyph := l.severity(s)
	return pen(glyph + " ")
}

func (l *look) side(from capture.Source) ink.Pen {
	switch from {
	case capture.Client:
		return l.client
	case capture.Server:
		return l.server
	}
	return l.muted
}

func (l *look) dotted(parts ...ink.Line) ink.Line {
	return ink.Between(l.muted(" "+l.Separator+" "), parts...)
}

// headings writes a table's first row.
func (l *look) headings(names ...string) (cells []ink.Line) {
	for _, name := range names {
		cells = append(cells, l.muted(name))
	}
	return cells
}

// advice is the content of a pane that has nothing to show.
func (l *look) advice(width int, text string) content { return page(l.muted.Wrap(text, width)) }

func (l *look) progress(share float64) ink.Line {
	const cells = 12
	done := min(cells, int(share*cells))
	return ink.Join(l.accent.Rule(l.Done, done), l.border.Rule(l.ToDo, cells-done), l.muted(" "+strconv.Itoa(int(share*100))+"%"))
}

func (l *look) checkbox(ticked bool) ink.Line {
	if ticked {
		return ink.Join(l.muted("["), l.good(l.Good), l.muted("]"))
	}
	return l.muted("[ ]")
}

// divider is a heading with a rule after it.
func (l *look) divider(heading ink.Line, width int) ink.Line {
	return ink.Words(heading, l.border.Rule(l.Box.Top, width-heading.Width()-1))
}

// clip keeps some lines, and ends them in an ellipsis if there were more.
func (l *look) clip(lines []ink.Line, most, width int) []ink.Line {
	if len(lines) <= most || most < 1 {
		return lines[:min(len(lines), max(0, most))]
	}
	return append(lines[:most-1:most-1], ink.Join(lines[most-1], l.muted(" …")).Cut(width))
}

func frameName(number int) string { return "#" + strconv.Itoa(number) }
