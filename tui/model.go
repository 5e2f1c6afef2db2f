package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/internal/lib/browser"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/tui/drive"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// model routes events to the parts of the inspector.
type model struct {
	env       pane.Env
	store     *state.Store
	host      *host
	navigator *navigator
	driver    *drive.Driver
	screen    *screen
	keymap    *keymap
	guide     pane.Guide // may be nil

	view     string
	lastKey  time.Time
	autoplay bool // playback starts once the capture has been read
	ticking  bool
	now      func() time.Time
	after    func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
}

type (
	tick          struct{}
	clientChanged struct{}
	filesSaved    []string
)

func newModel(ctx context.Context, s *session.Session, options Options) (*model, error) {
	m := &model{autoplay: options.Play, now: time.Now, after: tea.Tick}
	m.store = state.NewStore(ctx, s, func() time.Time { return m.now() })
	m.host = &host{ctx: ctx, env: &m.env, clipboard: writeClipboard, browser: browser.Open}
	m.navigator = &navigator{store: m.store}
	m.env = pane.Env{
		Style: style.New(options.Theme), State: m.store.State(), Hints: options.Hints,
		Host: m.host, Navigator: m.navigator, Selector: m.store,
		Views: options.Views, Rerunner: options.Rerunner, Calls: options.Calls,
	}
	if options.Replayer != nil {
		m.env.Operations = options.Replayer
	}
	m.driver = drive.New(m.env, drive.Options{
		Client: options.Client, Arguments: options.Arguments, Watching: options.Saves != nil, Sources: options.Sources,
	})
	m.env.Client = m.driver
	for i, kind := range paneKinds {
		box := &widget.Box{Pane: kind.create(m.env), Title: kind.title, Number: i + 1}
		m.navigator.slots = append(m.navigator.slots, &slot{kind: kind, box: box})
	}
	m.navigator.focusOn(exchangesPane)
	if options.Guide != nil {
		m.guide = options.Guide(m.env)
	}
	m.keymap = &keymap{env: m.env, store: m.store, host: m.host, navigator: m.navigator, driver: m.driver}
	m.keymap.exporter = options.Exporter
	m.keymap.guide = m.guide
	m.screen = &screen{
		env: m.env, host: m.host, navigator: m.navigator,
		bars: &bars{env: m.env, host: m.host, driver: m.driver, keymap: m.keymap, guide: m.guide},
	}
	return m, m.store.SetFilter(options.Filter)
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) View() string { return m.view }

// Update also draws, so that a panic in drawing can be caught and shown.
func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	m.host.guard(nil, func() { m.handle(message) })
	m.refresh()
	m.host.guard(nil, m.scheduleTick)
	return m, m.host.takeCommands()
}

func (m *model) handle(message tea.Msg) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.screen.resize(widget.SizeOf(message))
	case tea.KeyMsg:
		m.handleKeys(message)
	case tea.MouseMsg:
		m.handleMouse(message)
	case state.Snapshot:
		m.receive(message)
	case Notice:
		m.host.Notify(message)
	case clientChanged:
		m.driver.ClientChanged()
	case filesSaved:
		m.driver.FilesSaved(message)
	case *drive.ServerRequest:
		m.driver.Receive(message)
	case job.Apply:
		message()
	case *job.Panic:
		panic(message) // A feed's, for the guard to report.
	case tick:
		m.ticking = false
	}
}

func (m *model) receive(next state.Snapshot) {
	firstMatrix := m.env.State.Matrix() == nil && next.Matrix != nil
	if renumbered := m.store.Receive(next); renumbered {
		m.navigator.history = nil
	}
	if firstMatrix && m.lastKey.IsZero() && !m.autoplay {
		m.navigator.toggle(matrixKind, m.env)
	}
}

// refresh brings everything up to date after an event, and draws it.
func (m *model) refresh() {
	m.host.guard(nil, m.advancePlayback)
	m.host.guard(nil, func() { m.driver.Sync(m.now().Sub(m.lastKey), m.host.prompt != nil) })
	m.host.guard(nil, m.syncGuide)
	m.host.guard(nil, func() { m.store.Sync(m.host) })
	if !m.host.guard(nil, func() { m.view = m.screen.render() }) {
		m.view = widget.CrashScreen(m.env.Style, m.screen.size, m.host.notice.Text)
	}
	m.host.guard(nil, func() { m.store.LoadOmissions(m.host, m.screen.visibleRows()) })
}

func (m *model) syncGuide() {
	if m.guide == nil {
		return
	}
	front := m.navigator.frontBox().Number
	if m.host.prompt != nil {
		front = 0
	}
	m.guide.Sync(front)
}

func (m *model) advancePlayback() {
	player := m.store.Player()
	if m.autoplay && player.Begin() {
		m.autoplay = false
		player.PlayOrPause()
	}
	player.Advance()
}

// scheduleTick asks for another screen if something on this one moves with the clock.
func (m *model) scheduleTick() {
	if m.ticking {
		return
	}
	delays := m.screen.refreshDelays()
	if m.env.State.Playback().Playing {
		delays = append(delays, minFrameInterval)
	}
	if m.driver.NeedsRefresh() {
		delays = append(delays, pane.TimerRefresh)
	}
	if len(delays) > 0 {
		m.ticking = true
		m.host.queue(m.after(slices.Min(delays), func(time.Time) tea.Msg { return tick{} }))
	}
}

func (m *model) handleKeys(keys tea.KeyMsg) {
	if keys.Type != tea.KeyRunes || keys.Paste || len(keys.Runes) == 1 {
		m.press(keys)
		return
	}
	if strings.Contains(string(keys.Runes), ";rgb:") {
		return // The terminal's answer about its background came too late.
	}
	for _, r := range keys.Runes { // Fast typing arrives as one message.
		m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		m.refresh()
	}
}

func (m *model) press(key tea.KeyMsg) {
	m.host.Flash("")
	m.lastKey = m.now()
	m.keymap.dispatch(key)
}

func (m *model) handleMouse(event tea.MouseMsg) {
	leftButton := event.Button == tea.MouseButtonLeft
	if leftButton && event.Y == playbarLine && m.env.State.Playback().Active {
		if moment, onBar := newPlaybar(m.env, m.screen.size.Width).momentAt(event.X); onBar {
			m.store.Player().Seek(moment)
		}
	}
	box, tabs := m.screen.boxAt(event.X, event.Y)
	if event.Action != tea.MouseActionPress || m.host.prompt != nil || box == nil {
		return
	}
	m.host.guard(box, func() { box.Mouse(event) })
	if !leftButton {
		return
	}
	m.host.Flash("")
	if clicked := box.TabAt(tabs, event.X, event.Y); clicked.Number > 0 {
		m.navigator.focusOn(clicked.Number - 1)
	}
}
