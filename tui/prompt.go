package tui

import (
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/tui/internal/ink"
)

// question asks for one line in the footer. Each of its functions may be nil.
type question struct {
	label, text, example string
	edited               func(text string) error // after each change; an error shows beside the text
	answered             func(text string) error // on enter; an error keeps the prompt open
	dropped              func()                  // on escape
}

type prompt struct {
	question
	input textinput.Model // only edits; its text is drawn with a pen, like any other
	err   error
}

func (a *app) ask(q question) {
	a.prompt = &prompt{question: q, input: textinput.New()}
	a.prompt.input.Focus()
	a.prompt.input.SetValue(q.text)
}

func (p *prompt) press(a *app, key tea.KeyMsg) {
	before := p.input.Value()
	switch key.Type {
	case tea.KeyEsc:
		if a.prompt = nil; p.dropped != nil {
			p.dropped()
		}
	case tea.KeyEnter:
		if p.err == nil && p.answered != nil {
			p.err = p.answered(before)
		}
		if p.err == nil && a.prompt == p {
			a.prompt = nil
		}
	default:
		if p.input, _ = p.input.Update(key); p.input.Value() == before {
			return
		}
		if p.err = nil; p.edited != nil {
			p.err = p.edited(p.input.Value())
		}
	}
}

func (p *prompt) draw(l *look, width int) ink.Line {
	label := ink.Join(l.badge(" "+p.label+" "), ink.Space(1))
	text, at := []rune(p.input.Value()+" "), p.input.Position()
	from := max(0, at-width)
	for l.text(string(text[from:at])).Width() > max(0, width-label.Width()-2) {
		from++
	}
	line := ink.Join(label, l.text(string(text[from:at])), l.badge(string(text[at])), l.text(string(text[at+1:])))
	switch {
	case p.err != nil:
		return ink.Words(line, l.bad(l.Error+" "+p.err.Error()))
	case len(text) == 1:
		return ink.Words(line, l.muted(p.example))
	}
	return line
}
