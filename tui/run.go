// Package tui is the inspector: a thin root model, and a type for each pane.
package tui

import (
	"context"
	"errors"

	_ "github.com/charmbracelet/bubbletea" // Initialised before Restore.

	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/internal/quiet"
)

func init() { quiet.Restore() }

// Options adjusts the inspector.
type Options struct {
	Theme   themes.Theme
	Filter  string // as session.ParseFilter reads it
	Notices <-chan Notice
}

// Notice is news from a live client. It stays in sight until the next replaces it or the user dismisses it.
type Notice struct {
	Text   string // if empty, it only clears the one before
	Failed bool
}

// Run shows a session, and follows it, until the user quits or ctx ends.
func Run(context.Context, *session.Session, Options) error {
	return errors.New("the inspector has no panes yet")
}
