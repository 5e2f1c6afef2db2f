//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// desktopCalls returns Claude Desktop's log of a handshake and some tool calls.
func desktopCalls(count int) string {
	var log strings.Builder
	log.WriteString(desktopEntry(`Message from client: {"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"desk","version":"3"}}}`))
	log.WriteString(desktopEntry(`Message from server: {"jsonrpc":"2.0","id":0,"result":{"protocolVersion":` +
		`"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"tides","version":"2"}}}`))
	log.WriteString(desktopEntry(`Message from client: {"jsonrpc":"2.0","method":"notifications/initialized"}`))
	call := desktopEntry(`Message from client: {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"level"}}`)
	call += desktopEntry(`Message from server: {"jsonrpc":"2.0","id":%[1]d,"result":{"content":[{"type":"text","text":"` +
		strings.Repeat("high water at noon; ", 30) + `"}]}}`)
	for id := range count {
		fmt.Fprintf(&log, call, id+1)
	}
	return log.String()
}

func desktopEntry(text string) string {
	return "2026-05-04T08:00:00.000Z [tides] [info] " + text + "\n"
}

func gzipText(text string) []byte {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid, and a buffer takes any write.
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.Bytes()
}

var (
	forecastCall = desktopEntry(`Message from client: {"jsonrpc":"2.0","id":"f","method":"tools/call",` +
		`"params":{"name":"forecast"}}`)
	crash = "KeyError: 'moon'\n" + desktopEntry("Server transport closed") +
		desktopEntry("Server transport closed unexpectedly, this is likely due to the process exiting early.")
)

// withOwnTemporaryFolder returns a check that the program has left nothing there.
func (u *user) withOwnTemporaryFolder() (leavesNothing func()) {
	folder := u.TempDir()
	u.env = append(u.env, "TMPDIR="+folder)
	return func() {
		u.Helper()
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			u.Errorf("left behind: %v", left)
		}
	}
}

func (u *user) appendToLog(text string) {
	file, err := os.OpenFile(filepath.Join(u.dir, "tides.log"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		u.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		u.Fatal(err)
	}
}

// namedPipe makes a pipe that stays open until the test ends. It starts to send the text.
func (u *user) namedPipe(name string, text []byte) *os.File {
	path := filepath.Join(u.dir, name)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		u.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = pipe.Close() })
	go func() { _, _ = pipe.Write(text) }()
	return pipe
}

func TestOpenFollowsAHostsLogToTheFindingsOfCheck(t *testing.T) {
	for name, calls := range map[string]int{"short": 1, "long": 2000} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			leavesNothing := u.withOwnTemporaryFolder()
			term := u.start(140, 40, "open", u.write("tides.log", desktopCalls(calls)))
			term.shows("tides (Claude Desktop log)", fmt.Sprint(calls+2, " rows"), "No findings")
			u.appendToLog(forecastCall[:90])
			u.appendToLog(forecastCall[90:])
			term.shows("forecast", "live")
			before, after, _ := strings.Cut(crash, "closed\n")
			u.appendToLog(before + "closed\n")
			term.shows("close", "KeyError")
			u.appendToLog(after) // It takes back the close.
			term.shows("log-server-closed", fmt.Sprint(calls+5, " rows"))
			findings := u.check(1, "tides.log").Findings
			if len(findings) != 1 || findings[0].Rule != "log-server-closed" {
				t.Errorf("check finds %+v", findings)
			}
			u.write("tides.log", "")
			term.shows("No longer following", "truncated", "log-server-closed")
			term.types("q")
			term.exits(0)
			leavesNothing()
		})
	}
}

func TestOpenShowsAPipeBeforeItsEnd(t *testing.T) {
	packed := gzipText(desktopCalls(5000))
	for name, text := range map[string][]byte{"plain": []byte(desktopCalls(1)), "gzip": packed[:len(packed)*3/4]} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			leavesNothing := u.withOwnTemporaryFolder()
			u.namedPipe("pipe", text)
			term := u.start(140, 40, "open", "pipe")
			term.shows("tides (Claude Desktop log)", "level", "live")
			term.types("q")
			term.exits(0)
			leavesNothing()
		})
	}
}

func TestAnErrorLateInALogIsShownWithTheRowsBeforeIt(t *testing.T) {
	u := newUser(t)
	packed := gzipText(desktopCalls(5000))
	packed[len(packed)-6]++ // in the checksum
	term := u.start(140, 40, "open", u.write("tides.log.gz", string(packed)))
	term.shows("invalid checksum", "5002 rows", "was not read to its end")
	_, stderr := u.run(2, "check", "tides.log.gz")
	u.sees(stderr, "invalid checksum")
}

func TestLogFollowsStandardInputToItsEnd(t *testing.T) {
	u := newUser(t)
	leavesNothing := u.withOwnTemporaryFolder()
	cmd := u.command("log", "--follow", "-")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	host, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	prints := func(added, wanted string) {
		t.Helper()
		_, _ = io.WriteString(host, added)
		for lines.Scan() {
			if strings.Contains(lines.Text(), wanted) {
				return
			}
		}
		t.Fatalf("never printed %q", wanted)
	}
	prints(desktopCalls(1), "high water")
	prints(forecastCall+desktopEntry("Server transport closed"), "close")
	prints(desktopEntry("Server transport closed unexpectedly"), "unexpectedly")
	_ = host.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	u.sees(stderr.String(), "frames from 7 on")
	leavesNothing()
}

func TestAClosedPipeLeavesNoTemporaryFile(t *testing.T) {
	for command, status := range map[string]int{"log": 0, "export": 2, "check": 2, "diff tides.log": 2} {
		t.Run(command, func(t *testing.T) {
			u := newUser(t)
			leavesNothing := u.withOwnTemporaryFolder()
			reader, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer writer.Close()
			_ = reader.Close()
			var stderr strings.Builder
			cmd := u.command(append(strings.Fields(command), u.write("tides.log", desktopCalls(500)))...)
			cmd.Stdout = writer
			cmd.Stderr = &stderr
			if err := cmd.Run(); cmd.ProcessState.ExitCode() != status || stderr.Len() > 0 {
				t.Errorf("%v, want status %d and no message\n%s", err, status, &stderr)
			}
			leavesNothing()
		})
	}
}
