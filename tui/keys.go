package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// binding is a row of the key table, from which come the dispatch, the footer, the help and docs/keys.md.
type binding struct {
	keys string // as Bubble Tea names them, between spaces
	help string
	hint string // for the footer; empty keeps it out
	run  func()
}

// section is the bindings that hold in one place.
type section struct {
	name     string
	bindings []binding
}

func (a *app) keyTable() []section {
	table := []section{{"Everywhere", a.commonKeys()}, {"Moving", a.movingKeys()}}
	for _, b := range a.boxes {
		table = append(table, section{b.name, b.keys()})
	}
	for _, kind := range views {
		table = append(table, section{kind.name, kind.make(a).keys()})
	}
	return slices.DeleteFunc(table, func(s section) bool { return s.bindings == nil })
}

// bindings returns those that hold now.
func (a *app) bindings() []binding {
	return slices.Concat(a.focused().keys(), a.movingKeys(), a.commonKeys())
}

func (a *app) commonKeys() []binding {
	forPanes := func(hint string) string {
		if a.view != nil {
			return ""
		}
		return hint
	}
	_, backHint := a.wayBack()
	keys := []binding{
		{"esc", "go back; or clear the search, zoom, notice or filter", backHint, a.back},
		{"tab", "next pane", forPanes("pane"), func() { a.focusOn((a.focus + 1) % len(a.boxes)) }},
		{"shift+tab", "previous pane", "", func() { a.focusOn((a.focus + len(a.boxes) - 1) % len(a.boxes)) }},
		{"/", "filter the exchanges", forPanes("filter"), a.askFilter},
		{"!", "only the exchanges with findings, or all again", "", a.toggleFindingsFilter},
		{"a", "the whole connection's negotiation, or the exchange's", "", func() { a.scope.whole = !a.scope.whole }},
		{"z", "zoom the pane", forPanes("zoom"), func() { a.zoomed = !a.zoomed }},
	}
	for _, kind := range views {
		keys = append(keys, binding{kind.key, kind.help, forPanes(strings.ToLower(kind.name)), func() { a.toggle(kind) }})
	}
	return append(keys, binding{"q ctrl+c", "quit", "quit", func() { a.commands = append(a.commands, tea.Quit) }})
}

func (a *app) movingKeys() []binding {
	b := a.focused()
	by := func(rows int) func() { return func() { b.move(rows) } }
	keys := []binding{
		{"up k", "up", "", by(-1)},
		{"down j", "down", "", by(1)},
		{"pgup ctrl+u", "a page up", "", by(-max(1, b.visible-1))},
		{"pgdown ctrl+d", "a page down", "", by(max(1, b.visible-1))},
		{"home g", "to the top", "", by(-b.shown.rows)},
		{"end G", "to the end; in Exchanges, follow new rows", "", by(b.shown.rows)},
	}
	for i, other := range a.boxes {
		keys = append(keys, binding{strconv.Itoa(other.number), "to " + other.name, "", func() { a.focusOn(i) }})
	}
	return keys
}

func find(bindings []binding, key tea.KeyMsg) *binding {
	name := key.String()
	if name == " " {
		name = "space"
	}
	for i, b := range bindings {
		if slices.Contains(strings.Fields(b.keys), name) {
			return &bindings[i]
		}
	}
	return nil
}
