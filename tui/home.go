package tui

import (
	"cmp"
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/homescreen"
)

// minConfigInterval is the least time between two readings of the hosts' configs.
// A new listing comes with each summary, and so with each row that the user scrolls to.
const minConfigInterval = 900 * time.Millisecond

// Choice is what the user picked on the home screen. The zero Choice means that they quit.
type Choice = homescreen.Choice

// Home lists recordings and configured servers until the user picks one. It shows a notice, if there is one.
// A panic becomes the notice, and is returned if the user then quits.
func Home(ctx context.Context, theme themes.Theme, extensions *catalog.Catalog, notice string) (Choice, error) {
	screen := homescreen.New(theme, notice)
	err := runProgram(ctx, screen, func(ctx context.Context, send func(tea.Msg)) {
		var config hostconfig.Config
		var readAt time.Time
		for listed := range recordings.Watch(ctx, home.Recordings(), extensions, screen.Shown()) {
			if time.Since(readAt) >= minConfigInterval {
				config = hostconfig.All()
				readAt = time.Now()
			}
			send(homescreen.Listing{Recordings: listed.Recordings, Partial: listed.Partial, Config: config})
		}
	})
	choice, caught := screen.Result()
	return choice, cmp.Or(err, caught)
}
