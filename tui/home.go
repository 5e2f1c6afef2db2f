package tui

import (
	"cmp"
	"context"
	"time"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/home"
	"github.com/mcparley/mcparley/internal/hosts"
	"github.com/mcparley/mcparley/internal/recordings"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/internal/ink"

	tea "github.com/charmbracelet/bubbletea"
)

// Choice is what the user picked on the home screen. The zero Choice means that they quit.
type Choice struct {
	Recording      string // a capture to open
	Server, Config string // an entry to connect to, and its host's file
	Demo           bool
}

// Home lists recordings and configured servers until the user picks one. It shows a notice, if there is one.
func Home(ctx context.Context, theme themes.Theme, extensions *catalog.Catalog, notice string) (Choice, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	h := newHome(theme, notice)
	program := tea.NewProgram(h, tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	go func() {
		defer program.Quit()
		for listing := range recordings.Watch(ctx, home.Recordings(), extensions) {
			program.Send(homeNews{listing, hosts.All()})
		}
	}()
	_, err := program.Run()
	return h.choice, err
}

type homeNews struct {
	recordings []recordings.Summarized
	config     hosts.Config
}

type homeScreen struct {
	look
	inert
	homeNews
	box           *box
	width, height int
	loaded, done  bool
	notice        string
	selected      Choice // follows its entry as new ones come
	choice        Choice
	now           func() time.Time
}

func newHome(theme themes.Theme, notice string) *homeScreen {
	h := &homeScreen{look: newLook(theme), notice: notice, now: time.Now}
	h.box = &box{pane: h, name: "Home"}
	return h
}

func (h *homeScreen) keys() []binding {
	by := func(rows int) func() { return func() { h.box.move(rows) } }
	leave := func(choice Choice) func() { return func() { h.choice, h.done = choice, true } }
	return []binding{
		{"enter", "open the recording, or connect to the server", textIf(len(h.recordings)+len(h.config.Servers) > 0, "open"), func() {
			if entries := h.entries(); len(entries) > 0 {
				leave(entries[h.cursor(entries)].Choice)()
			}
		}},
		{"up k", "up", "", by(-1)},
		{"down j", "down", "", by(1)},
		{"pgup ctrl+u", "a page up", "", by(-max(1, h.box.visible-1))},
		{"pgdown ctrl+d", "a page down", "", by(max(1, h.box.visible-1))},
		{"home g", "to the top", "", by(-h.box.shown.rows)},
		{"end G", "to the end", "", by(h.box.shown.rows)},
		{"D", "run the demo", "demo", leave(Choice{Demo: true})},
		{"q esc ctrl+c", "quit", "quit", leave(Choice{})},
	}
}

func (h *homeScreen) Init() tea.Cmd { return nil }

func (h *homeScreen) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		h.width, h.height = cmp.Or(message.Width, 80), cmp.Or(message.Height, 24)
	case homeNews:
		h.homeNews, h.loaded = message, true
	case tea.KeyMsg:
		if b := find(h.keys(), message); b != nil {
			b.run()
		}
	case tea.MouseMsg:
		if row := message.Y - h.box.rowY; message.Button == tea.MouseButtonLeft && row >= 0 && row < h.box.visible {
			h.pick(h.box.top + row)
		}
		h.box.move(map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[message.Button])
	}
	if h.done {
		return h, tea.Quit
	}
	return h, nil
}

func (h *homeScreen) View() string {
	if h.width < minWidth || h.height < minHeight {
		return h.muted("The terminal is too small.").Cut(h.width).String()
	}
	lines := []ink.Line{ink.Join(h.accent(" mcparley  ").On(h.title), h.muted("what an MCP client and server agreed on, and why"))}
	if h.notice != "" {
		notice := h.bad.Hang(h.bad(" "+h.Error+" "), h.notice, h.width-1)
		lines = append(lines, notice[:min(len(notice), h.height/3)]...)
	}
	h.box.place(rect{0, len(lines), h.width, h.height - len(lines) - 1})
	lines = append(lines, h.box.draw(&h.look, []*box{h.box}, true)...)
	return render(append(lines, ink.Join(ink.Space(1), h.hints(h.keys(), h.width-2))), h.width)
}
