package proxy

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/session/live/process"
)

const (
	// hostExitTimeout is how long a server may go on once its host has left.
	hostExitTimeout = 3 * time.Second
	// signalExitTimeout is shorter, because a host that sends TERM sends KILL about two seconds later.
	signalExitTimeout = 500 * time.Millisecond
	// flushTimeout is how long after a signal we wait for a host that is not reading.
	flushTimeout = 3 * time.Second
	// eofDelay lets the exit that usually follows the end of stdout be recorded first: a host may kill us on EOF.
	eofDelay = 2 * quitWindow
)

// Stdio runs the target's command behind the given streams, and returns its exit status.
// The server's tree ends when stdin does, when stdout breaks, or when ctx ends.
// If the server closes its stdout and runs on, stdout is closed too.
// The error is set only if the server could not start.
func (p Proxy) Stdio(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (exitCode int, err error) {
	log := &frameLog{record: p.Record}
	tracker := newExitTracker()
	output := &serverOutput{tap: p.newTap(capture.Server, log, stdout), exit: tracker, host: stdout}
	diagnostics := p.newTap(capture.Stderr, log, stderr)
	server, err := process.Start(p.Target.Command, p.Target.Env, p.Target.Dir, output, diagnostics)
	if err != nil {
		log.end(capture.Frame{Event: capture.Fail, Text: err.Error()})
		return 0, err
	}
	// The server's stdin keeps its size: a server has only hostExitTimeout to read what that pipe holds.
	process.EnlargePipe(stdin)
	process.EnlargePipe(stdout)
	server.EnlargeStdout()
	go tracker.watch(server.Ended())
	s := &stdioServer{server: server, exit: tracker, progress: make(chan struct{}, 1)}
	go s.forwardInput(stdin, p.newTap(capture.Client, log, s))
	onHangup(stdin, s.stopIfStuck)

	flushing, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	context.AfterFunc(output.tap.broken, func() {
		s.hostLeft(errHostClosed)
		server.Stop(hostExitTimeout)
	})
	defer context.AfterFunc(ctx, func() {
		s.hostLeft(errHostSignalled)
		server.Stop(signalExitTimeout)
		time.AfterFunc(flushTimeout, giveUp)
	})()
	exit := tracker.complete(server.Wait(flushing))
	log.end(exit)
	return exit.Code, nil
}

// stdioServer is a server behind the stdio proxy.
type stdioServer struct {
	server   *process.Process
	exit     *exitTracker
	progress chan struct{} // has a value when the server has taken more input
}

func (s *stdioServer) hostLeft(way error) {
	s.exit.hostLeaves(way)
	s.server.ClientLeft()
}

func (s *stdioServer) forwardInput(stdin io.Reader, input *tap) {
	buffer := make([]byte, process.ReadSize)
	for {
		n, err := stdin.Read(buffer)
		if n > 0 {
			s.exit.noteTraffic()
			_, _ = input.Write(buffer[:n]) // A tap never fails.
		}
		if err != nil {
			break
		}
	}
	s.hostLeft(errHostClosed)
	input.Close()
	s.server.Stop(hostExitTimeout)
}

// Write gives the server input, a pipeful at a time, so that a slow server's progress shows.
func (s *stdioServer) Write(input []byte) (written int, err error) {
	for part := range slices.Chunk(input, process.PipeSize) {
		n, err := s.server.Stdin.Write(part)
		written += n
		if err != nil {
			return written, err
		}
		select {
		case s.progress <- struct{}{}:
		default:
		}
	}
	return written, nil
}

// stopIfStuck ends a server that takes none of the input that its host left behind. One that is only slow gets it all.
func (s *stdioServer) stopIfStuck() {
	s.hostLeft(errHostClosed)
	for {
		select {
		case <-s.progress:
		case <-time.After(hostExitTimeout):
			s.server.Stop(0)
			return
		}
	}
}

// serverOutput is the tap on the server's stdout, which also passes on that stream's end.
type serverOutput struct {
	tap  *tap
	exit *exitTracker
	host io.Writer
}

func (o *serverOutput) Write(chunk []byte) (int, error) {
	if len(chunk) > 0 {
		o.exit.noteTraffic()
	}
	return o.tap.Write(chunk)
}

func (o *serverOutput) Close() error {
	err := o.tap.Close()
	if host, closes := o.host.(io.Closer); closes {
		time.AfterFunc(eofDelay, func() { _ = host.Close() })
	}
	return err
}
