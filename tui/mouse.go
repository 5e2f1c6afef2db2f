package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

func (m *model) mouse(event tea.MouseMsg) {
	if event.Y == 1 && event.Button == tea.MouseButtonLeft {
		m.clickPlaybar(event.X)
	}
	tabs := []*box{m.view}
	if m.view == nil {
		tabs = slices.DeleteFunc(slices.Clone(m.boxes), func(b *box) bool { return !b.holds(event.X, event.Y) })
	}
	if event.Action != tea.MouseActionPress || m.prompt != nil || len(tabs) == 0 {
		return
	}
	b := front(tabs)
	m.guard(b, func() { b.mouse(event) })
	if event.Button != tea.MouseButtonLeft {
		return
	}
	if tab := slices.IndexFunc(b.tabEnds, func(end int) bool { return event.X < end }); event.Y == b.y && tab >= 0 && tab < len(tabs) {
		b = tabs[tab]
	}
	m.flash = ""
	if b.number > 0 {
		m.focusOn(b.number - 1)
	}
}
