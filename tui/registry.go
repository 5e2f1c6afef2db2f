package tui

import (
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/panes"
	"github.com/mcparley/mcparley/tui/views"
)

// paneKinds are numbered in this order. Those of one band stand side by side, or fold into tabs.
var paneKinds = []paneKind{
	{"Exchanges", 0, pane.Exchange, panes.NewExchanges},
	{"Detail", 0, pane.Exchange, panes.NewDetail},
	{"Negotiation", 1, pane.Extension, panes.NewNegotiation},
	{"Settings", 1, pane.Extension, panes.NewSettings},
	{"Warnings", 2, pane.Finding, panes.NewWarnings},
}

// Indexes into paneKinds.
const (
	exchangesPane   = 0
	detailPane      = 1
	negotiationPane = 2
	warningsPane    = 4
)

// viewKinds take the whole screen. Each is created again whenever its key is pressed. The root adds Help.
var viewKinds = []viewKind{
	{"Explain", "e", "explain the selected finding or extension", "explain", views.NewExplanation},
	{"Story", "s", "the selected call from start to end", "story", views.NewStory},
	{"Tools", "T", "calls, failures, times and tokens for each tool", "tools", views.NewTools},
	{"Saved calls", "K", "the saved calls of --calls, and whether each passed", "", views.NewSavedCalls},
	{"Save call", "ctrl+s", "save the selected call to the --calls file", "", views.NewSaveCall},
	{"Hosts", "W", "where the server works: each host, with each tool and extension", "", views.NewHosts},
	{"Sign-in", "A", "the steps of the OAuth sign-in, as a checklist", "", views.NewSignIn},
	{"Compare", "d", "what changed from another capture to this one", "", views.NewCompare},
	{"Replay", "P", "send this capture's requests to a server", "", views.NewReplay},
	matrixKind,
}

// matrixKind opens by itself on the recording of a probe.
var matrixKind = viewKind{"Matrix", "M", "the results of mcparley probe, for each test client", "", views.NewMatrix}

type paneKind struct {
	title   string
	band    int // counts from the top of the screen
	subject pane.Subject
	create  func(pane.Env) pane.Pane
}

type viewKind struct {
	title, key, help, hint string
	create                 func(pane.Env) pane.Pane // must have no effects: the help calls it to get the keys
}
