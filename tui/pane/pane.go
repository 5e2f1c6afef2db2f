// Package pane is the contract between the root model and a pane, a view or a dialog.
// A pane owns its cursor and its keys. It reads the shared state, and asks the root for any change to it.
package pane

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/tui/internal/styled"
)

// Pane is a pane, a view or a dialog. The root draws its border, scrolls it and handles the mouse.
type Pane interface {
	// Sync updates the pane after every event. Slow work goes to a job.Loader.
	Sync(Frame)
	// Content says what to draw. It must change nothing.
	Content(Frame) Content
	// Pick puts the cursor on a row of the content.
	Pick(row int)
	// Keys lists the pane's own keys. The footer, the help and docs/reference/keys.md are made from them.
	Keys() []Binding
}

// Frame is the space inside a pane's border.
type Frame struct {
	Width    int
	Height   int // of a view; for a pane, whose height depends on its content, the most that it could get
	Focused  bool
	Zoomed   bool // the pane has all of Height
	Scrolled bool // the first row is out of sight
}

// TextInput is a view that takes text. It gets the keys that it does not bind, in place of the common ones.
type TextInput interface{ Type(tea.KeyMsg) }

// Closer is a view with work to stop when the user leaves it.
type Closer interface{ Close() }

// Undoer is a pane that has something for esc to undo, before esc does anything else.
type Undoer interface {
	// Undo returns the action and its hint for the footer, or nil if there is nothing to undo.
	Undo() (undo func(), hint string)
}

// Guide draws hints above the panes, as the tour of the demo does.
type Guide interface {
	// Sync updates the guide after every event. Front is the number of the pane that gets the keys,
	// or 0 if a view or a prompt gets them.
	Sync(front int)
	// Lines says what to draw.
	Lines(width, maxLines int) []styled.Line
	// Keys lists the guide's own keys.
	Keys() []Binding
}

// Subject is the kind of thing that a pane's cursor is on.
type Subject int

// The subjects.
const (
	NoSubject Subject = iota
	Exchange
	Extension
	Finding
)

// Clamp returns the nearest valid index into count items, or 0 if there are none.
func Clamp(index, count int) int { return max(0, min(index, count-1)) }
