package tui

import (
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/widget"
)

// navigator is where the user is, and how they got there. It is the root's pane.Navigator.
type navigator struct {
	store *state.Store

	slots        []*slot
	focus        int
	focusChanges int
	zoomed       bool
	views        []openView // the last one covers the others, and the panes
	history      []historyEntry
}

// slot is a numbered pane.
type slot struct {
	kind      paneKind
	box       *widget.Box
	focusedAt int // focusChanges when it last got the focus

	// The most lines that the pane has needed and wanted so far, so that the layout does not jump about.
	needed, wanted int
}

type openView struct {
	box       *widget.Box
	transient bool // the next view replaces it rather than covering it
}

// historyEntry is where the user was before a jump.
type historyEntry struct {
	focus     int
	views     []openView
	selection state.Selection
}

func (n *navigator) viewOpen() bool { return len(n.views) > 0 }

func (n *navigator) frontBox() *widget.Box {
	if n.viewOpen() {
		return n.views[len(n.views)-1].box
	}
	return n.slots[n.focus].box
}

func (n *navigator) Front() pane.Pane { return n.frontBox().Pane }

func (n *navigator) Subject() pane.Subject { return n.slots[n.focus].kind.subject }

func (n *navigator) focusOn(index int) {
	n.CloseAll()
	n.slots[n.focus].needed = 0 // A pane says more while it has the focus.
	n.focus = index
	n.focusChanges++
	n.slots[index].focusedAt = n.focusChanges
}

func (n *navigator) moveFocus(step int) { n.focusOn((n.focus + step + len(n.slots)) % len(n.slots)) }

func (n *navigator) FocusExchanges() { n.focusOn(exchangesPane) }

func (n *navigator) FocusDetail() { n.focusOn(detailPane) }

// toggle opens a view, or closes it if it is in front.
func (n *navigator) toggle(kind viewKind, env pane.Env) {
	if n.viewOpen() && n.frontBox().Title == kind.title {
		n.Close()
		return
	}
	n.Open(kind.title, kind.create(env))
	n.views[len(n.views)-1].transient = true
}

func (n *navigator) Open(title string, view pane.Pane) {
	if n.viewOpen() && n.views[len(n.views)-1].transient {
		n.Close()
	}
	n.views = append(n.views, openView{box: &widget.Box{Pane: view, Title: title}})
}

func (n *navigator) Close() {
	if closer, ok := n.Front().(pane.Closer); ok {
		closer.Close()
	}
	n.views = n.views[:len(n.views)-1]
}

func (n *navigator) CloseAll() {
	for n.viewOpen() {
		n.Close()
	}
}

func (n *navigator) Jump(to decode.Location) {
	n.history = append(n.history, historyEntry{n.focus, n.views, n.store.Selection()})
	n.store.SelectEvidence(to)
	n.views = nil // They are not closed, so that the user can come back to them.
	n.focusOn(detailPane)
}

// undoJump needs a history.
func (n *navigator) undoJump() {
	last := n.history[len(n.history)-1]
	n.history = n.history[:len(n.history)-1]
	n.focusOn(exchangesPane) // If Exchanges and Detail are tabs, Exchanges comes to the front again.
	n.focusOn(last.focus)
	n.views = last.views
	n.store.Restore(last.selection)
}

func (n *navigator) FollowLatest() {
	n.store.Follow()
	n.history = nil
}
