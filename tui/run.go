// Package tui is the inspector: a thin root model, and a type for each pane.
package tui

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/internal/quiet"
)

func init() { quiet.Restore() }

// refresh is the least time between two looks at a changing session.
const refresh = time.Second / 30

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

// snapshot is a session as it stood at one moment.
type snapshot struct {
	state   session.State
	summary *session.Summary
}

func snapshotOf(s *session.Session) snapshot {
	state := s.State() // Taken first, so that the summary covers all its rows.
	return snapshot{state, s.Summary()}
}

// Run shows a session, and follows it, until the user quits or ctx ends.
func Run(ctx context.Context, s *session.Session, options Options) error {
	// Bubble Tea's own handler can deadlock when the same signal also ends ctx.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	m, err := newModel(ctx, s, options)
	if err != nil {
		return err
	}
	program := tea.NewProgram(m, tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	go func() {
		for range s.Follow(ctx) {
			program.Send(snapshotOf(s))
			time.Sleep(refresh)
		}
	}()
	go relay(ctx, options.Notices, program)
	_, err = program.Run()
	return err
}

func relay(ctx context.Context, notices <-chan Notice, program *tea.Program) {
	for {
		select {
		case <-ctx.Done():
			program.Quit()
			return
		case notice, open := <-notices:
			if open {
				program.Send(notice)
			} else {
				notices = nil
			}
		}
	}
}
