//go:build unix

package e2e

import (
	"image/color"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// hasColour reports whether any text on the screen has a colour.
func (t *terminal) hasColour(wanted color.Color) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for y := range t.screen.Height() {
		for x := range t.screen.Width() {
			if cell := t.screen.CellAt(x, y); cell != nil && cell.Style.Fg != nil && sameColour(cell.Style.Fg, wanted) {
				return true
			}
		}
	}
	return false
}

// sameColour allows each channel to be off by one, since termenv rounds it down after a division.
func sameColour(a, b color.Color) bool {
	near := func(x, y uint32) bool { return max(x, y)>>8-min(x, y)>>8 <= 1 }
	redA, greenA, blueA, _ := a.RGBA()
	redB, greenB, blueB, _ := b.RGBA()
	return near(redA, redB) && near(greenA, greenB) && near(blueA, blueB)
}

func TestAThemeOfTheFirstReleaseColoursTheScreen(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "COLORTERM=truecolor")
	u.restore("config", "home")
	u.restore("files", ".")
	term := u.start(160, 50, "open", "proxy.jsonl")
	for name, colour := range map[string]color.RGBA{
		"blue":   {R: 0x7a, G: 0xa2, B: 0xf7, A: 0xff},
		"yellow": {R: 0xe0, G: 0xaf, B: 0x68, A: 0xff},
		"muted":  {R: 0x56, G: 0x5f, B: 0x89, A: 0xff},
	} {
		term.waits("the theme's "+name, func(string) bool { return term.hasColour(colour) })
	}
	term.types("q")
	term.exits(0)
}

func TestTheInspectorTakesThePreferencesOfTheFirstRelease(t *testing.T) {
	for name, target := range map[string][]string{"stdio": spawn(), "http": {testserver.URL(t)}} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.restore("config", "home")
			term := u.start(160, 50, target...)
			term.shows("resources/read")
			term.types("q")
			term.exits(0)
			u.sees(u.check(0, "--fail-on", "never").outline(), "ui=on", "tasks=off")
		})
	}
}

func TestTheHomeScreenOpensARecordingOfTheFirstRelease(t *testing.T) {
	u := newHostUser(t)
	u.restore("recordings", "home/recordings")
	term := u.start(160, 50)
	term.shows("weather")
	term.types("\r")
	term.shows("ui-mime-unsupported")
}
