package homescreen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/job"
)

func TestHomeKeepsItsSelectionAsRecordingsAppear(t *testing.T) {
	t.Parallel()
	h := New(themes.Theme{}, "")
	screen := func(messages ...tea.Msg) string {
		for _, message := range messages {
			h.Update(message)
		}
		return ansi.Strip(h.View())
	}
	got := screen(tea.WindowSizeMsg{Width: 80, Height: 24}, Listing{})
	if !strings.Contains(got, "three ways") || !strings.Contains(got, "mcparley wrap NAME") {
		t.Errorf("the empty screen is:\n%s", got)
	}
	past := func(names ...string) (listing Listing) {
		for _, name := range names {
			listing.Recordings = append(listing.Recordings, recordings.Summarized{
				Recording: recordings.Recording{Path: name, Label: name + "\x1b[2J", Written: time.Now()},
				Summary:   &recordings.Summary{Errors: 2},
			})
		}
		return listing
	}
	screen(past("b", "a"), tea.KeyMsg{Type: tea.KeyDown}, past("c", "b", "a"))
	for width := 1; width < 130; width += 7 {
		got := screen(tea.WindowSizeMsg{Width: width, Height: width / 3})
		for line := range strings.Lines(got) {
			tooTall := strings.Count(got, "\n") >= cmp.Or(width/3, 24)
			if ansi.StringWidth(line) > width || tooTall || strings.Contains(h.View(), "\x1b[2J") {
				t.Fatalf("at width %d:\n%s", width, got)
			}
		}
	}
	screen(tea.KeyMsg{Type: tea.KeyEnter})
	if !slices.Equal(h.choice.Recordings, []string{"a"}) {
		t.Errorf("chose %+v", h.choice)
	}
}

func TestAPanicLeavesTheHomeScreenUsable(t *testing.T) {
	t.Parallel()
	news := Listing{Recordings: []recordings.Summarized{{Recording: recordings.Recording{Path: "a"}}}}
	for where, fail := range map[string]func(*Screen){
		"drawing": func(h *Screen) {
			h.list.now = func() time.Time { panic("drawing") }
			h.Update(news)
		},
		"listing": func(h *Screen) {
			h.Update(job.CatchPanic(func() { panic("listing") }))
		},
	} {
		h := New(themes.Theme{}, "")
		h.Update(tea.WindowSizeMsg{Width: 120, Height: 24})
		fail(h)
		if !strings.Contains(h.View(), "A bug in mcparley") || !strings.Contains(h.View(), where) || h.firstPanic == nil {
			t.Errorf("after a panic in %s, the screen is:\n%s", where, h.View())
		}
		if _, quit := h.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("D")}); quit == nil || !h.choice.Demo {
			t.Errorf("after a panic in %s, keys do nothing", where)
		}
	}
}

func TestHomeStartsOnTheLatestRecording(t *testing.T) {
	t.Parallel()
	h := New(themes.Theme{}, "")
	h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	h.Update(Listing{
		Recordings: []recordings.Summarized{
			{Recording: recordings.Recording{Path: "a", By: "probe"}, Summary: &recordings.Summary{}},
		},
		Config: hostconfig.Config{Servers: []hostconfig.Server{{Name: "weather"}}},
	})
	h.Update(tea.KeyMsg{Type: tea.KeyEnter})
	if !slices.Equal(h.choice.Recordings, []string{"a"}) || !strings.Contains(h.View(), "mcparley probe") {
		t.Errorf("chose %+v on:\n%s", h.choice, h.View())
	}
}

func TestHomeSaysWhyARecordingCouldNotBeRead(t *testing.T) {
	t.Parallel()
	h := New(themes.Theme{}, "")
	h.Update(tea.WindowSizeMsg{Width: 120, Height: 24})
	h.Update(Listing{Recordings: []recordings.Summarized{{
		Recording: recordings.Recording{Path: "a"},
		Summary:   &recordings.Summary{},
		Err:       errors.New("a bug in mcparley: the cause\ngoroutine 1"),
	}}})
	screen := h.View()
	explained := strings.Contains(screen, "unreadable") && strings.Contains(screen, "the cause")
	if !explained || strings.Contains(screen, "goroutine") {
		t.Errorf("the screen is:\n%s", screen)
	}
}

func TestHomeOpensTheMarkedOrAllLiveRecordings(t *testing.T) {
	t.Parallel()
	var listing Listing
	for i := range 40 {
		r := recordings.Recording{Path: fmt.Sprint("r", i), Live: i < 3}
		listing.Recordings = append(listing.Recordings, recordings.Summarized{Recording: r})
	}
	listing.Recordings[1].By = "probe"
	space := tea.KeyMsg{Type: tea.KeySpace}
	down := tea.KeyMsg{Type: tea.KeyDown}
	for want, keys := range map[string][]tea.KeyMsg{
		"r0 r2": {{Type: tea.KeyRunes, Runes: []rune("a")}},
		"r0 r3": {space, down, space, space, down, down, space, down, {Type: tea.KeyEnter}},
	} {
		h := New(themes.Theme{}, "")
		h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		h.Update(listing)
		for _, key := range keys {
			h.Update(key)
		}
		if got := strings.Join(h.choice.Recordings, " "); got != want {
			t.Errorf("chose %q, want %q", got, want)
		}
	}
}

func TestALineSetsALongListApartFromItsDetails(t *testing.T) {
	t.Parallel()
	theme, err := themes.Load("none")
	if err != nil {
		t.Fatal(err)
	}
	h := New(theme, "")
	h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	h.Update(Listing{Recordings: make([]recordings.Summarized, 40)})
	if rule := " " + strings.Repeat(theme.Glyphs.Box.Top, 76) + " "; !strings.Contains(h.View(), rule) {
		t.Errorf("the screen is:\n%s", h.View())
	}
}

func TestOnlyTheRecordingsOnTheScreenAreAskedFor(t *testing.T) {
	t.Parallel()
	listing := Listing{Partial: true}
	for i := range 100 {
		r := recordings.Recording{Path: fmt.Sprint(i)}
		listing.Recordings = append(listing.Recordings, recordings.Summarized{Recording: r})
	}
	h := New(themes.Theme{}, "")
	h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	h.Update(listing)
	if shown := <-h.Shown(); !slices.Contains(shown, "0") || slices.Contains(shown, "24") {
		t.Errorf("at the top: %v", shown)
	}
	h.Update(tea.KeyMsg{Type: tea.KeyEnd})
	if shown := <-h.Shown(); !slices.Contains(shown, "99") || slices.Contains(shown, "0") {
		t.Errorf("at the end: %v", shown)
	}
	if got := ansi.Strip(h.View()); !strings.Contains(got, "the latest 100 recordings") {
		t.Errorf("the screen is:\n%s", got)
	}
}

func TestTheCursorPassesAServerThatTwoHostsReadFromOneFile(t *testing.T) {
	t.Parallel()
	h := New(themes.Theme{}, "")
	h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	h.Update(Listing{Config: hostconfig.Config{Servers: []hostconfig.Server{
		{Name: "weather", File: ".mcp.json", Host: "Claude Code"},
		{Name: "weather", File: ".mcp.json", Host: "Copilot CLI"},
		{Name: "notes", File: "mcp-config.json", Host: "Copilot CLI"},
	}}})
	for _, key := range []tea.KeyType{tea.KeyDown, tea.KeyDown, tea.KeyEnter} {
		h.Update(tea.KeyMsg{Type: key})
	}
	if h.choice.Server != "notes" {
		t.Errorf("chose %+v", h.choice)
	}
}
