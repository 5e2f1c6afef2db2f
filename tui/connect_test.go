package tui

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
)

func TestMain(m *testing.M) {
	testserver.Main()
	os.Exit(m.Run())
}

// connect opens the inspector at 80×24 with a client that is connected to the Go SDK's server.
func connect(t *testing.T, modes ...testserver.Mode) *user {
	return connectTo(t, transport.Target{Command: testserver.Command(append(modes, testserver.Interactive)...)})
}

func connectTo(t *testing.T, target transport.Target) *user {
	t.Helper()
	t.Parallel()
	recording := testserver.Record(t, capture.Header{Transport: "stdio", Label: "bench"})
	answerer := NewAnswerer()
	c, err := client.Connect(t.Context(), target, recording, client.Options{Answerer: answerer, Watch: true})
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	must(t, c.Survey(t.Context()))
	options := Options{Client: c, Answerer: answerer, Views: &notedViews{}}
	u := openWith(t, recording.Path(), options).resize(80, 24).catchUp()
	u.inbox = make(chan tea.Msg)
	go options.followClient(t.Context(), u.post)
	// The user's own session is read only on the test's goroutine, so a second one tells when the file has grown.
	watcher, err := session.Open(recording.Path(), catalog.Builtin())
	must(t, err)
	t.Cleanup(func() { _ = watcher.Close() })
	go func() {
		for range watcher.Follow(t.Context()) {
			u.post(sessionGrew{})
		}
	}()
	return u
}

func inBothEras(t *testing.T, story func(*user)) {
	t.Parallel()
	for _, mode := range []testserver.Mode{testserver.ModernOnly, testserver.LegacyOnly} {
		t.Run(string(mode), func(t *testing.T) { story(connect(t, mode)) })
	}
}

func (u *user) post(message tea.Msg) {
	select {
	case u.inbox <- message:
	case <-u.host.ctx.Done():
	}
}

func (u *user) awaits(texts ...string) *user {
	u.Helper()
	return u.until(func() bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(u.plainScreen(), text) })
	}, strings.Join(texts, " and "))
}

// relists presses keys that have the client list anew, and waits for the last request of that, which reads the view.
// A call that was made sooner would have the listing come after it.
func (u *user) relists(keys ...string) *user {
	u.Helper()
	first := u.catchUp().env.State.Status().Rows
	return u.presses(keys...).until(func() bool {
		for index := first; index < u.env.State.Status().Rows; index++ {
			if row := u.env.State.Row(index); row.Name == testserver.View && row.Status == session.OK {
				return u.driver.State().Err == nil
			}
		}
		return false
	}, "the lists")
}

// seesEnded goes to Exchanges, and waits until a tool's call is the latest there and has ended.
func (u *user) seesEnded(tool string) *user {
	u.Helper()
	return u.presses("1").until(func() bool {
		row, _ := u.env.State.SelectedCall()
		return strings.HasPrefix(row.Name, tool) && row.Status == session.OK
	}, "the end of "+tool)
}

// sent waits for a frame of the client's with some text in it.
func (u *user) sent(text string) *user {
	u.Helper()
	return u.until(func() bool {
		for number := u.env.State.Status().Frames; number > 0; number-- {
			if frame, _ := u.session.Frame(number); frame.From == capture.Client && strings.Contains(frame.Content(), text) {
				return true
			}
		}
		return false
	}, "a frame with "+text)
}

func (u *user) calls(tool string) *user {
	u.Helper()
	return u.finds(tool).presses("enter").sees("Arguments").presses("ctrl+s")
}

type sessionGrew struct{}

// waitFor handles events until a condition is true.
func (u *user) waitFor(condition func() bool, what string) *user {
	u.Helper()
	timeout := time.After(time.Minute)
	for !condition() {
		select {
		case message := <-u.inbox:
			u.handle(message)
			u.checkFit()
		case <-timeout:
			u.Fatalf("timed out waiting for %s:\n%s", what, u.plainScreen())
		}
	}
	return u
}

// until is waitFor, with a keyboard that has been idle for long.
func (u *user) until(condition func() bool, what string) *user {
	u.Helper()
	if condition() {
		return u
	}
	u.lastKey = time.Time{}
	return u.catchUp().waitFor(condition, what)
}

// takeIn handles an event if one is ready.
func (u *user) takeIn() {
	select {
	case message := <-u.inbox:
		u.handle(message)
	default:
		u.catchUp()
	}
	u.checkFit()
}

// finds opens Browse with the cursor on an item.
func (u *user) finds(name string) *user {
	u.Helper()
	return u.presses("1", "b", "/", name, "enter").until(func() bool {
		columns := strings.Fields(u.cursorRow()) // The item's kind comes first.
		return len(columns) > 1 && strings.HasPrefix(columns[1], name) && u.driver.State().Err == nil
	}, name).isOn("Browse", name)
}
