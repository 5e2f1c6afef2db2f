package proxy

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/process"
)

const (
	// hostGrace is how long a server may go on once its host has left.
	hostGrace = 3 * time.Second
	// signalGrace is shorter, because a host that sends TERM sends KILL about two seconds later.
	signalGrace = 500 * time.Millisecond
	// flushLimit is how long after a signal we wait for a host that is not reading.
	flushLimit = 3 * time.Second
)

// Stdio runs the target's command behind the given streams, and returns its exit status.
// The server's tree ends when stdin does, when stdout breaks, or when ctx ends.
// The error is set only if the server could not start.
func (p Proxy) Stdio(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (exitCode int, err error) {
	defer catchBrokenPipe()()
	log := &journal{record: p.Record}
	output, diagnostics := p.newTap(capture.Server, log, stdout), p.newTap(capture.Stderr, log, stderr)
	server, err := process.Start(p.Target.Command, p.Target.Env, p.Target.Dir, output, diagnostics)
	if err != nil {
		log.end(capture.Frame{Event: capture.Fail, Text: err.Error()})
		return 0, err
	}
	var hostLeft, interrupted atomic.Bool
	input := p.newTap(capture.Client, log, server.Stdin)
	go func() {
		// The wrapper hides WriteTo, which would choose its own, smaller reads.
		_, _ = io.CopyBuffer(input, struct{ io.Reader }{stdin}, make([]byte, process.ReadSize))
		input.Close()
		hostLeft.Store(true)
		server.Stop(hostGrace)
	}()

	flushing, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	context.AfterFunc(output.broken, func() { server.Stop(hostGrace) })
	defer context.AfterFunc(ctx, func() {
		interrupted.Store(!hostLeft.Load())
		server.Stop(signalGrace)
		time.AfterFunc(flushLimit, giveUp)
	})()
	exit := server.Wait(flushing)
	exit.Stopped = exit.Stopped || interrupted.Load()
	log.end(exit)
	return exit.Code, nil
}

// catchBrokenPipe keeps Go from ending the program when its standard output breaks.
func catchBrokenPipe() (stop func()) {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	return func() { signal.Stop(broken) }
}
