package tui

import (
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
