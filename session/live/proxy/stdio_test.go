//go:build unix

package proxy

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/process"
	"github.com/mcparley/mcparley/session/live/transport"
)

func shell(script string) transport.Target {
	return transport.Target{Command: []string{"sh", "-c", script}}
}

// idle is the stdin of a host that stays and says nothing.
func idle(t *testing.T) io.Reader {
	reader, writer := io.Pipe()
	t.Cleanup(func() { writer.Close() })
	return reader
}

func TestBytesPassUnchangedAndAreRecorded(t *testing.T) {
	wire := " {\"id\": 1e400} \r\n\xfe\x00\n\n" + `{"a":"` + strings.Repeat("}", 3<<20) + "\"}\n{}"
	var log recorder
	var stdout, stderr bytes.Buffer
	target := shell(`cat; printf "%s" "$WORD" >&2; exit 3`)
	target.Env = []string{"WORD=bye"}
	code, err := Proxy{Target: target, Record: log.record}.Stdio(t.Context(), strings.NewReader(wire), &stdout, &stderr)
	if code != 3 || err != nil || stdout.String() != wire || stderr.String() != "bye" {
		t.Errorf("got status %d, %v, %d of %d bytes and stderr %q", code, err, stdout.Len(), len(wire), &stderr)
	}
	if log.wire(capture.Client) != wire || log.wire(capture.Server) != wire || log.wire(capture.Stderr) != "bye" {
		t.Error("the frames do not add up to the streams")
	}
	if want := (capture.Frame{Event: capture.Exit, Code: 3, EndedBy: capture.Client}); log.last() != want {
		t.Errorf("the ending is %+v", log.last())
	}
}

func TestAMessageIsRecordedBeforeItsEndIsForwarded(t *testing.T) {
	var log recorder
	forwarded := make(chan string, 10)
	tap := Proxy{}.newTap(capture.Server, &frameLog{record: log.record}, writerFunc(func(chunk []byte) {
		forwarded <- string(chunk) + "|" + log.wire(capture.Server)
	}))
	for _, step := range []struct{ written, want string }{
		{"1\n2\n", "1\n2\n|1\n2\n"},
		{`{"a":1}`, `{"a":1|` + "1\n2\n"},
		{"", "}|1\n2\n"}, // No line break comes, and the brace is let go.
	} {
		_, _ = tap.Write([]byte(step.written))
		if got := <-forwarded; got != step.want {
			t.Errorf("after %q: forwarded|recorded is %q, want %q", step.written, got, step.want)
		}
	}
}

// A receiver that has hung is when the message matters most.
func TestAMessageThatHasArrivedIsRecordedBeforeAnyOfItIsForwarded(t *testing.T) {
	line := `["` + strings.Repeat("x", 2*process.PipeSize) + `"]` + "\n"
	var log recorder
	var recordedByThen []int
	tap := Proxy{}.newTap(capture.Server, &frameLog{record: log.record}, writerFunc(func([]byte) {
		recordedByThen = append(recordedByThen, len(log.wire(capture.Server)))
	}))
	_, _ = tap.Write([]byte(line))
	if len(recordedByThen) == 0 || recordedByThen[0] != len(line) {
		t.Errorf("of %d bytes, %v were recorded at each write", len(line), recordedByThen)
	}
}

func TestTheWholeTreeEnds(t *testing.T) {
	// Each script leaves a descendant that ignores TERM and holds the FIFO open for as long as it lives.
	const stubborn = `exec 3>"$FIFO"; trap '' TERM; sleep 600 & `
	for name, test := range map[string]struct {
		script            string
		eof, signal, gone bool
		want              capture.Frame
	}{
		"the host's EOF":    {script: "wait", eof: true, want: capture.Frame{Code: 137, Signal: "SIGKILL", Stopped: true}},
		"a signal":          {script: "wait", signal: true, want: capture.Frame{Code: 137, Signal: "SIGKILL", Stopped: true}},
		"a broken stdout":   {script: "wait", gone: true, want: capture.Frame{Code: 137, Signal: "SIGKILL", Stopped: true}},
		"the server's exit": {script: "exit 5", want: capture.Frame{Code: 5}},
		"a crash": {
			script: "kill -USR1 $$", want: capture.Frame{Code: 128 + int(syscall.SIGUSR1), Signal: "SIGUSR1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fifo := t.TempDir() + "/fifo"
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			released := make(chan struct{})
			go func() {
				_, _ = os.ReadFile(fifo)
				close(released)
			}()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			stdin, toServer := io.Pipe()
			defer toServer.Close()
			fromServer, stdout := io.Pipe()
			go func() {
				if test.gone {
					fromServer.Close()
				}
				_, _ = bufio.NewReader(fromServer).ReadString('\n')
				if test.eof {
					toServer.Close()
				} else if test.signal {
					cancel()
				}
			}()
			target := shell(stubborn + "echo up; " + test.script)
			target.Env = []string{"FIFO=" + fifo}
			var log recorder
			code, _ := Proxy{Target: target, Record: log.record}.Stdio(ctx, stdin, stdout, io.Discard)
			test.want.Event = capture.Exit
			test.want.EndedBy = capture.Server
			if test.want.Stopped {
				test.want.EndedBy = capture.Client
			}
			if log.last() != test.want || code != test.want.Code {
				t.Errorf("the status is %d and the ending %+v", code, log.last())
			}
			select {
			case <-released:
			case <-time.After(time.Minute):
				t.Error("a descendant lives on")
			}
		})
	}
}

func TestASlowHostLosesNoOutput(t *testing.T) {
	t.Parallel()
	received := 0
	slow := writerFunc(func(chunk []byte) {
		if received == 0 {
			time.Sleep(time.Second)
		}
		received += len(chunk)
	})
	_, _ = Proxy{
		Target: shell("echo a; sleep 0.1; echo b"),
		Record: new(recorder).record,
	}.Stdio(
		t.Context(),
		idle(t),
		slow,
		io.Discard,
	)
	if received != 4 {
		t.Errorf("%d bytes arrived, want 4", received)
	}
}

func TestAServerThatCannotStart(t *testing.T) {
	var log recorder
	_, err := Proxy{
		Target: transport.Target{Command: []string{"/no/such/server"}},
		Record: log.record,
	}.Stdio(
		t.Context(),
		idle(t),
		io.Discard,
		io.Discard,
	)
	if err == nil || !strings.Contains(err.Error(), "/no/such/server") || log.last().Event != capture.Fail {
		t.Errorf("got %v and %+v", err, log.frames)
	}
}

func TestTheSDKTalksThroughIt(t *testing.T) {
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	var log recorder
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = Proxy{
			Target: transport.Target{Command: testserver.Command()},
			Record: log.record,
		}.Stdio(
			t.Context(),
			stdin,
			stdout,
			io.Discard,
		)
	}()
	host, err := sdk.NewClient(&sdk.Implementation{Name: "host"}, nil).
		Connect(t.Context(), &sdk.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	sum, err := host.CallTool(t.Context(), &sdk.CallToolParams{Name: "add", Arguments: map[string]int{"a": 40, "b": 2}})
	if err != nil || sum.Content[0].(*sdk.TextContent).Text != "42" ||
		!strings.Contains(log.wire(capture.Server), `"42"`) {
		t.Errorf("got %v, %v", sum, err)
	}
	host.Close()
	<-ended
	if want := (capture.Frame{Event: capture.Exit, EndedBy: capture.Client}); log.last() != want {
		t.Errorf("the ending is %+v", log.last())
	}
}
