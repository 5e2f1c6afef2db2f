// Package homescreen is the screen of bare mcparley: a list of recordings and configured servers.
package homescreen

import (
	"cmp"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// Choice is what the user picked. The zero Choice means that they quit.
type Choice struct {
	Recordings     []string // captures to open as one timeline
	Server, Config string   // an entry to connect to, and its host's file
	Demo           bool
}

// IsZero reports whether the user picked nothing.
func (c Choice) IsZero() bool {
	return c.Recordings == nil && c.Server == "" && c.Config == "" && !c.Demo
}

// Listing is the message that gives the screen its entries.
type Listing struct {
	Recordings []recordings.Summarized
	Partial    bool // older recordings have not been listed yet
	Config     hostconfig.Config
}

// Screen is a tea.Model that quits once the user has chosen.
type Screen struct {
	style      *style.Styles
	list       *list
	box        *widget.Box
	size       widget.Size
	notice     string
	view       string
	shown      chan []string
	choice     Choice
	done       bool
	firstPanic *job.Panic
}

// New returns a screen that shows a notice, if that is not empty.
func New(theme themes.Theme, notice string) *Screen {
	s := &Screen{style: style.New(theme), notice: notice, shown: make(chan []string, 1)}
	s.list = &list{style: s.style, now: time.Now, choose: s.choose}
	s.box = &widget.Box{Pane: s.list, Title: "Home"}
	return s
}

// Keys returns the screen's own keys, for the help.
func Keys() []pane.Binding { return (&list{}).Keys() }

// Shown gives the paths of the recordings on the screen, each time it is drawn. It holds only the latest list.
func (s *Screen) Shown() <-chan []string { return s.shown }

func (s *Screen) announceShown() {
	select {
	case <-s.shown:
	default:
	}
	s.shown <- s.list.pathsBetween(s.box.RowsInSight())
}

// Result returns the user's choice. If they quit after a panic, it returns the first one.
func (s *Screen) Result() (Choice, error) {
	if s.firstPanic != nil && s.choice.IsZero() {
		return s.choice, s.firstPanic
	}
	return s.choice, nil
}

func (s *Screen) choose(choice Choice) {
	s.choice = choice
	s.done = true
}

// Init implements tea.Model.
func (s *Screen) Init() tea.Cmd { return nil }

// View implements tea.Model.
func (s *Screen) View() string { return s.view }

// Update implements tea.Model. It shows a *job.Panic as a notice.
func (s *Screen) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	s.guard(func() { s.handle(message) })
	if !s.guard(s.render) {
		s.view = widget.CrashScreen(s.style, s.size, s.notice)
	}
	if s.done {
		return s, tea.Quit
	}
	return s, nil
}

func (s *Screen) guard(work func()) (ok bool) {
	caught := job.CatchPanic(work)
	if caught != nil {
		s.firstPanic = cmp.Or(s.firstPanic, caught)
		s.notice = "A bug in mcparley (its report is printed when you quit): " + caught.Message
	}
	return caught == nil
}

func (s *Screen) handle(message tea.Msg) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		s.size = widget.SizeOf(message)
	case Listing:
		s.list.setListing(message)
	case *job.Panic:
		panic(message) // for the guard to report
	case tea.KeyMsg:
		if run := pane.FindAction(append(s.list.Keys(), s.box.MovingKeys(s.box.Move)...), message); run != nil {
			run()
		}
	case tea.MouseMsg:
		if message.Action == tea.MouseActionPress {
			s.box.Mouse(message)
		}
	}
}

func (s *Screen) render() {
	if s.size.TooSmall() {
		s.view = widget.TooSmallScreen(s.style, s.size)
		return
	}
	width := s.size.Width
	lines := []styled.Line{styled.Join(s.style.Brand(), s.style.Muted("what an MCP client and server agreed on, and why"))}
	lines = append(lines, s.style.Clip(s.style.Banner(rules.Error, s.notice, width), s.size.Height/3, width)...)
	area := widget.Rect{Y: len(lines), Width: width, Height: s.size.Height - len(lines) - 1}
	s.box.Load(s.box.Frame(area, true))
	s.box.Place(area)
	lines = append(lines, s.box.Draw(s.style, []*widget.Box{s.box}, true)...)
	lines = append(lines, styled.Join(styled.Space(1), widget.Hints(s.style, s.list.Keys(), width-2)))
	s.view = widget.Render(lines, width)
	s.announceShown()
}
