package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

const wheelStep = 3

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
	step := min(wheelStep, max(1, b.visible/wheelStep))
	switch event.Button {
	case tea.MouseButtonWheelUp:
		b.move(-step)
	case tea.MouseButtonWheelDown:
		b.move(step)
	case tea.MouseButtonLeft:
		m.click(b, tabs, event.X, event.Y)
	}
}

func (m *model) click(b *box, tabs []*box, x, y int) {
	if tab := slices.IndexFunc(b.tabEnds, func(end int) bool { return x < end }); y == b.y && tab >= 0 && tab < len(tabs) {
		b = tabs[tab]
	} else if row := y - b.rowY; row >= 0 && row < b.visible && b.shown.cursor != noCursor {
		b.pick(b.top + row)
		if b.shown.click != nil {
			b.shown.click(x - b.x - margin)
		}
	}
	if m.flash = ""; b != m.view {
		m.focusOn(b.number - 1)
	}
}
