package tui

import (
	"slices"
	"strconv"
	"strings"
)

// section is the bindings that hold in one place.
type section struct {
	name     string
	bindings []binding
}

func (a *app) keyTable() []section {
	table := []section{{"Everywhere", a.commonKeys()}, {"Moving", a.movingKeys()}, {"Driving a server", a.drivingKeys()}, {"Playback", a.playbackKeys()}}
	for _, b := range a.boxes {
		table = append(table, section{b.name, b.keys()})
	}
	for _, kind := range views {
		table = append(table, section{kind.name, kind.make(a).keys()})
	}
	table = append(table,
		section{"Browse", (&browse{app: a}).keys()}, section{"Result", (&resultView{app: a}).keys()},
		section{"A form", newForm(a, formSpec{}).keys()}, section{"A URL to visit", (&visit{app: a}).keys()},
		section{"The home screen", (&homeScreen{}).keys()})
	return slices.DeleteFunc(table, func(s section) bool { return s.bindings == nil })
}

// bindings returns those that hold now.
func (a *app) bindings() []binding {
	own := a.ownKeys()
	if _, typing := a.focused().pane.(typist); typing {
		return slices.Concat(own, unprintable(slices.Concat(a.movingKeys(), a.commonKeys())))
	}
	return slices.Concat(own, a.playbackKeys(), a.drivingKeys(), a.movingKeys(), a.commonKeys())
}

func (a *app) ownKeys() (keys []binding) {
	a.guard(a.focused(), func() { keys = a.focused().keys() })
	return keys
}

// unprintable keeps the keys that still hold where the user types.
func unprintable(bindings []binding) (kept []binding) {
	for _, b := range bindings {
		for _, key := range []string{"up", "down", "pgup", "pgdown", "ctrl+c"} {
			if slices.Contains(strings.Fields(b.keys), key) {
				kept = append(kept, binding{keys: key, run: b.run})
			}
		}
	}
	return kept
}

func (a *app) commonKeys() []binding {
	forPanes := func(hint string) string { return textIf(a.view == nil, hint) }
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
		keys = append(keys, binding{kind.key, kind.help, forPanes(kind.hint), func() { a.toggle(kind) }})
	}
	return append(keys, binding{"q ctrl+c", "quit", "quit", a.quit})
}

func (a *app) movingKeys() []binding {
	b := a.focused()
	keys := b.movingKeys(func(rows int) { a.guard(b, func() { b.move(rows) }) })
	for i, other := range a.boxes {
		keys = append(keys, binding{strconv.Itoa(other.number), "to " + other.name, "", func() { a.focusOn(i) }})
	}
	return keys
}
