// Package proxy stands between a host and its server, and records what passes.
package proxy

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/process"
	"github.com/mcparley/mcparley/session/transport"
)

const (
	// hostGrace is how long a server may go on once its host has left.
	hostGrace = 3 * time.Second
	// signalGrace is shorter, because a host that sends TERM sends KILL about two seconds later.
	signalGrace = 500 * time.Millisecond
	// flushLimit is how long after a signal we wait for a host that is not reading.
	flushLimit = 3 * time.Second
)

// Stdio runs the target's command behind the given streams, changing no byte, and returns its exit status.
// The server's tree ends when stdin does, when stdout breaks, or when ctx ends.
// The error is set only if the server could not start. Calls of record never overlap.
func Stdio(ctx context.Context, target transport.Target, record func(...capture.Frame),
	stdin io.Reader, stdout, stderr io.Writer) (exitCode int, err error) {
	// Unless SIGPIPE is caught, Go ends a program whose standard output breaks.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	defer signal.Stop(broken)

	log := &journal{record: record}
	output, diagnostics := newTap(capture.Server, log, stdout), newTap(capture.Stderr, log, stderr)
	server, err := process.Start(target.Command, target.Env, target.Dir, output, diagnostics)
	if err != nil {
		log.end(capture.Frame{Event: capture.Fail, Text: err.Error()})
		return 0, err
	}
	var hostLeft, interrupted atomic.Bool
	input := newTap(capture.Client, log, server.Stdin)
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

// journal records until the ending. The host's stdin cannot be interrupted, so its tap may outlive Stdio.
type journal struct {
	mu     sync.Mutex
	record func(...capture.Frame) // nil after the ending
}

func (j *journal) add(frames []capture.Frame) {
	if len(frames) == 0 {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.record != nil {
		j.record(frames...)
	}
}

func (j *journal) end(event capture.Frame) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.record(event)
	j.record = nil
}
