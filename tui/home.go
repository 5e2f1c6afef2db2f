package tui

import (
	"cmp"
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/homescreen"
)

// Choice is what the user picked on the home screen. The zero Choice means that they quit.
type Choice = homescreen.Choice

// Home lists recordings and configured servers until the user picks one. It shows a notice, if there is one.
// A panic becomes the notice, and is returned if the user then quits.
func Home(ctx context.Context, theme themes.Theme, extensions *catalog.Catalog, notice string) (Choice, error) {
	screen := homescreen.New(theme, notice)
	err := runProgram(ctx, screen, func(ctx context.Context, send func(tea.Msg)) {
		for listed := range recordings.Watch(ctx, home.Recordings(), extensions, screen.Shown()) {
			send(homescreen.Listing{Recordings: listed.Recordings, Partial: listed.Partial, Config: hostconfig.All()})
		}
	})
	choice, caught := screen.Result()
	return choice, cmp.Or(err, caught)
}
