package tui

import (
	tea "github.com/charmbracelet/bubbletea"
)

// panes are numbered in this order. Those of one band stand side by side, or fold into tabs.
var panes = []paneKind{
	{"Exchanges", 0, newExchanges},
	{"Detail", 0, newDetail},
	{"Negotiation", 1, newNegotiation},
	{"Settings", 1, newSettings},
	{"Warnings", 2, newWarnings},
}

const detailPane = 1 // where evidence is shown

// views take the whole screen, and are made anew each time that their key is pressed.
var views = []viewKind{
	{"Explain", "e", "explain the selected finding or extension", "explain", newExplanation},
	{"Story", "s", "the selected call from start to end", "story", newStory},
	{"Tools", "T", "calls, failures and times for each tool", "tools", newTools},
	{"Compare", "d", "what changed from another capture to this one", "", newCompare},
	{"Replay", "P", "play this capture's client against a server", "", newReplay},
	matrixKind,
	{"Help", "?", "keys and filters", "help", newHelp},
}

type paneKind struct {
	name string
	band int
	make func(*app) pane
}

type viewKind struct {
	name, key, help, hint string
	make                  func(*app) pane // must change nothing: the key table calls it too
}

// pane is a pane or a view. The root does its scrolling, its border and the mouse.
type pane interface {
	// sync catches up with the app after every event. Slow work goes to a loader.
	sync()
	content(width int) content
	// pick puts the cursor on a row of the content.
	pick(row int)
	keys() []binding
}

// typist is a view that takes text. It gets the keys that it does not bind, in place of the common ones.
type typist interface{ typed(key tea.KeyMsg) }

// closer is a view with work to stop when the user leaves it.
type closer interface{ close() }

// inert supplies what a pane has no use for.
type inert struct{}

func (inert) sync()           {}
func (inert) pick(int)        {}
func (inert) keys() []binding { return nil }

func clamp(index, count int) int { return max(0, min(index, count-1)) }
