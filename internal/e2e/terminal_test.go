//go:build unix

package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/authtest"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// terminal is the program running in a terminal emulator.
type terminal struct {
	*user
	cmd      *exec.Cmd
	keyboard io.Writer
	drawn    chan struct{} // closed when all output is on the screen
	changed  chan struct{} // holds a value if the screen has changed since the last look

	mu     sync.Mutex
	screen *vt.Emulator
}

func (u *user) start(width, height int, args ...string) *terminal {
	u.Helper()
	cmd := u.command(args...)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color", "CI=", "NO_COLOR=", "TMUX=")
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		u.Fatal(err)
	}
	term := &terminal{
		user:     u,
		cmd:      cmd,
		keyboard: device,
		drawn:    make(chan struct{}),
		changed:  make(chan struct{}, 1),
		screen:   vt.NewEmulator(width, height),
	}
	go func() { _, _ = io.Copy(device, term.screen) }() // The emulator's answers to queries.
	go func() {
		defer close(term.drawn)
		_, _ = io.Copy(term, device)
	}()
	u.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = device.Close()
	})
	return term
}

func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.changed) == 0 {
		t.changed <- struct{}{}
	}
	return t.screen.Write(output)
}

func (t *terminal) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.String()
}

// shows waits until the screen has all the wanted parts.
func (t *terminal) shows(wanted ...string) {
	t.Helper()
	t.waits(fmt.Sprintf("all of %q", wanted), func(screen string) bool {
		return !slices.ContainsFunc(wanted, func(part string) bool { return !strings.Contains(screen, part) })
	})
}

func (t *terminal) waits(what string, holds func(screen string) bool) {
	t.Helper()
	timeout := time.After(waitTimeout / 2)
	for !holds(t.text()) {
		select {
		case <-t.changed:
			continue
		case <-timeout:
			t.Fatalf("never saw %s on:\n%s", what, t.text())
		}
	}
}

func (t *terminal) types(keys string) { _, _ = io.WriteString(t.keyboard, keys) }

// exits waits for the program to end with a status, and to have given the screen back.
func (t *terminal) exits(status int) {
	t.Helper()
	err := t.cmd.Wait()
	<-t.drawn
	if t.cmd.ProcessState.ExitCode() != status || t.screen.IsAltScreen() || t.screen.CursorHidden() {
		t.Fatalf("ended with %v, want status %d, on:\n%s", err, status, t.text())
	}
}

var paneTitles = []string{"Exchanges", "Detail", "Negotiation", "Settings", "Warnings"}

func TestTheInspectorShowsALiveServer(t *testing.T) {
	u := newUser(t)
	term := u.start(160, 50, append([]string{"--with", "ui"}, spawn()...)...)
	term.shows(append(paneTitles, "live", "server/discover", "resources/read", "Both sides advertise it",
		testserver.Vendor)...)
	term.types("q")
	term.exits(0)
	term.shows("recorded to")
	stdout, _ := u.run(0, "log", "--filter", "method:exit")
	u.sees(stdout, "code 0")
}

func TestOpenFollowsAGrowingCapture(t *testing.T) {
	u := newUser(t)
	recording, err := capture.Create(filepath.Join(u.dir, "c.jsonl"), capture.Header{})
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Close()
	term := u.start(120, 40, "open", recording.Path())
	term.shows(paneTitles...)
	_ = recording.Append(capture.Line(capture.Stderr, "warming \x1b[2Jup\n"),
		capture.Body(capture.Client, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	term.shows(`warming \u001b[2Jup`, "tools/list")
	_ = recording.Append(capture.Body(capture.Server, `{"jsonrpc":"2.0","id":1,"result":{"tools":[{},{},{}]}}`))
	term.shows("3 tools")
	_ = term.cmd.Process.Signal(syscall.SIGTERM)
	term.exits(0)
}

func TestAServerThatCannotStartLeavesOneMessage(t *testing.T) {
	term := newUser(t).start(100, 30, "--", "sh", "-c", "echo no module named weather >&2; exit 3")
	term.exits(2)
	term.shows("no module named weather", "mcparley open")
}

func TestARecordingAppearsOnTheHomeScreenAsAHostStartsIt(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "HOME="+u.dir, "XDG_CONFIG_HOME="+u.dir, "CLAUDE_CONFIG_DIR=", "CODEX_HOME=")
	term := u.start(100, 30)
	term.shows("three ways to start")
	command := testserver.Command()
	u.write(".mcp.json", string(`{"mcpServers":{"forecasts":{"command":`+rawjson.Quote(command[0])+`,"args":`+
		rawjson.Marshal(command[1:])+`}}}`))
	term.shows("forecasts", "Claude Code")
	term.types("\r")
	term.shows("Negotiation", "tools/list")
	term.types("q")
	term.shows("1 recording", "just now")

	proxy := u.command("proxy", "--server", "forecasts")
	host, _ := proxy.StdinPipe()
	if err := proxy.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(host, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",`+
		`"capabilities":{},"clientInfo":{"name":"an-editor"}}}`)
	term.shows("live", "an-editor", "2025-11-25")
	term.types("\r")
	term.shows("Negotiation", "initialize #")
	if err := cmp.Or(host.Close(), proxy.Wait()); err != nil {
		t.Error(err)
	}
}

func TestADiscoverInAnotherRecordingIsShownWithItsSession(t *testing.T) {
	u := newUser(t)
	meta := `"_meta":{"` + mcp.MetaVersion + `":"2026-07-28","` + mcp.MetaCapabilities + `":{}}`
	for _, method := range []string{mcp.Discover, mcp.ListPrompts} {
		proxy := u.command(append([]string{"proxy"}, spawn()...)...)
		host, _ := proxy.StdinPipe()
		replies, _ := proxy.StdoutPipe()
		if err := proxy.Start(); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(host, `{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`+"\n", method, meta)
		_, err := bufio.NewReader(replies).ReadString('\n')
		if err := cmp.Or(err, host.Close(), proxy.Wait()); err != nil {
			t.Fatal(err)
		}
	}
	stdout, _ := u.run(0, "check")
	u.sees(stdout, "by the server in server/discover #", "second copy")
	term := u.start(120, 40, "open")
	term.shows("prompts/list", "discover #")
	term.types("g")
	term.shows("where the host sent server/discover to a second")
}

func TestAReplayIsStartedFromTheInspector(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"call", "add", "a:=1"}, spawn()...)...)
	term := u.start(120, 40, "open", "--play")
	term.shows("paused", "tools/call")
	term.types("P")
	term.shows("replay against")
	term.types("\t\r")
	term.shows("1 call that may have effects")
	term.types("\r")
	term.shows("no differences")
	term.types("q")
	term.exits(0)
}

func TestSigningInFromTheInspector(t *testing.T) {
	u, issuer, url := newGuest(t)
	term := u.start(500, 40, url) // Wide enough for the URL to stay on one line.
	term.shows("code_challenge", "copy URL")
	authtest.Browse(regexp.MustCompile(`http://\S+code_challenge\S+`).FindString(term.text()))
	term.shows("signed in at", "(masked) token", "tools/list")
	if leaks := issuer.Leaks(term.text()); leaks != nil {
		t.Errorf("the screen shows %q", leaks)
	}
	term.types("q")
	term.exits(0)
}
