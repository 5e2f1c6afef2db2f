package tui

import (
	"slices"
	"strings"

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

// hints lists the keys that fit. The last two, which are help and quit, always stay.
func (l *look) hints(bindings []binding, width int) ink.Line {
	var hints []ink.Line
	for _, b := range bindings {
		if b.hint != "" {
			hints = append(hints, ink.Words(l.title(strings.Fields(b.keys)[0]), l.muted(b.hint)))
		}
	}
	for {
		line := ink.Between(ink.Space(2), hints...)
		if line.Width() <= width || len(hints) <= 2 {
			return line
		}
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
}
