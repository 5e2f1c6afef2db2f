package tui

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/play/replay"
	"github.com/mcparley/mcparley/themes"
	"github.com/mcparley/mcparley/tui/drive"
	"github.com/mcparley/mcparley/tui/state"
)

var update = flag.Bool("update", false, "rewrite the golden screens and docs/reference/keys.md")

const atlas = "testdata/atlas.jsonl"

// user drives a model as Bubble Tea would, but waits for background work and never sleeps.
type user struct {
	testing.TB
	*model
	session  *session.Session
	replayer Replayer
	requests int // from the server
	copied   string
	quit     bool
	ticks    int

	expectsBugs bool

	inbox chan tea.Msg // with a live client, background work runs apart and reports here
}

func open(t testing.TB, path string, width, height int) *user {
	t.Helper()
	return openWith(t, path, Options{}).resize(width, height).catchUp()
}

func openWith(t testing.TB, path string, options Options) *user {
	t.Helper()
	s, err := session.Open(path, catalog.Builtin())
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	options.Theme, err = themes.Load("none")
	must(t, err)
	u := &user{TB: t, session: s}
	options.Replayer = func(ctx context.Context, p *replay.Plan, to string, tell func(string)) (*diff.Comparison, error) {
		return u.replayer(ctx, p, to, tell)
	}
	m, err := newModel(t.Context(), s, options)
	must(t, err)
	u.model = m
	m.host.clipboard = func(text string) error { u.copied = text; return nil }
	m.after = func(time.Duration, func(time.Time) tea.Msg) tea.Cmd { u.ticks++; return nil }
	return u
}

// record starts a live capture.
func record(t testing.TB, frames ...capture.Frame) *capture.Writer {
	t.Helper()
	w, err := capture.Create(filepath.Join(t.TempDir(), "live.jsonl"), capture.Header{Transport: "stdio"})
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	must(t, w.Append(frames...))
	return w
}

func call(id, tool string) capture.Frame {
	return capture.Body(capture.Client, `{"jsonrpc":"2.0","id":`+id+`,"method":"tools/call","params":{"name":"`+tool+`"}}`)
}

func answer(id, result string) capture.Frame {
	return capture.Body(capture.Server, `{"jsonrpc":"2.0","id":`+id+`,"result":`+result+`}`)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (u *user) send(message tea.Msg) *user {
	_, command := u.Update(message)
	if u.host.firstPanic != nil && !u.expectsBugs {
		u.Fatal(u.host.firstPanic)
	}
	u.run(command)
	return u
}

func (u *user) run(command tea.Cmd) {
	if command == nil {
		return
	} else if u.inbox != nil {
		go func() { u.post(command()) }()
		return
	}
	u.handle(command())
}

func (u *user) handle(message tea.Msg) {
	switch message := message.(type) {
	case tea.BatchMsg:
		for _, each := range message {
			u.run(each)
		}
	case tea.QuitMsg:
		u.quit = true
	case sessionGrew:
		u.catchUp()
	case *drive.ServerRequest:
		u.requests++
		u.send(message)
	default:
		u.send(message)
	}
}

func (u *user) catchUp() *user {
	_ = u.session.Load(u.Context()) // A failure is in the state.
	return u.send(state.TakeSnapshot(u.host.ctx, u.session))
}

func (u *user) resize(width, height int) *user {
	return u.send(tea.WindowSizeMsg{Width: width, Height: height})
}

// keyNamed returns the key of that name; any other text is typed.
func keyNamed(name string) tea.KeyMsg {
	if name == "space" {
		name = " "
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

func (u *user) presses(keys ...string) *user {
	for _, name := range keys {
		u.send(keyNamed(name))
	}
	return u
}

func (u *user) plainScreen() string { return ansi.Strip(u.View()) }

// points sends a mouse event at the first place that shows some text.
func (u *user) points(button tea.MouseButton, text string) *user {
	u.Helper()
	u.sees(text)
	above, _, _ := strings.Cut(u.plainScreen(), text)
	x := ansi.StringWidth(above[strings.LastIndex(above, "\n")+1:])
	return u.send(tea.MouseMsg{X: x, Y: strings.Count(above, "\n"), Button: button, Action: tea.MouseActionPress})
}

func (u *user) sees(texts ...string) *user {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(u.plainScreen(), text) {
			u.Fatalf("the screen lacks %q:\n%s", text, u.plainScreen())
		}
	}
	return u
}

func (u *user) misses(text string) *user {
	u.Helper()
	if strings.Contains(u.plainScreen(), text) {
		u.Fatalf("the screen has %q:\n%s", text, u.plainScreen())
	}
	return u
}

// isOn checks the focused pane, and the row that is drawn as selected in it.
func (u *user) isOn(title, text string) *user {
	u.Helper()
	front := u.navigator.frontBox().Title
	row := u.cursorRow()
	if front != title || !strings.Contains(row, text) {
		u.Fatalf("the cursor is in %s on %q, not in %s on %q:\n%s", front, row, title, text, u.plainScreen())
	}
	return u
}

func (u *user) hasCopied(text string) *user {
	u.Helper()
	if !strings.Contains(u.copied, text) {
		u.Fatalf("the clipboard has %q, not %q", u.copied, text)
	}
	return u
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	if strings.ReplaceAll(string(want), "\r\n", "\n") != got {
		t.Errorf("%s is stale; run go test ./tui -update. It would be:\n%s", path, got)
	}
}

// cursorRow returns the row that is drawn as selected in the focused pane.
func (u *user) cursorRow() string {
	glyphs := u.env.Style.Glyphs
	_, row, _ := strings.Cut(u.View(), "\x1b[7m"+glyphs.Cursor)
	row, _, _ = strings.Cut(row, glyphs.Box.Right)
	return ansi.Strip(row)
}
