package tui

import (
	"github.com/mcparley/mcparley/tui/internal/ink"
)

func (a *app) footer(width int) ink.Line {
	if a.prompt != nil {
		return a.prompt.draw(&a.look, width)
	}
	var filter ink.Line
	if a.timeline.filter.active() {
		filter = ink.Join(a.badge(" / "+a.timeline.filter.text+" ").Cut(width/2), ink.Space(1))
	}
	left := a.accent(a.flash)
	if a.flash == "" {
		left = a.hints(a.bindings(), width-filter.Width()-2)
	}
	return ink.Spread(ink.Join(ink.Space(1), left), filter, width)
}
