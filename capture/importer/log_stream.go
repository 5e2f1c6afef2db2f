package importer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"
)

const (
	quietTime = 20 * time.Millisecond  // without a byte, which makes a pause
	maxDelay  = 500 * time.Millisecond // between two pauses of a stream that is never quiet for so long

	maxChunksAhead = 4
)

// streamLog is a pipe, or whatever else can be read only once.
type streamLog struct {
	reader io.ReadCloser
	chunks chan []byte
	err    error // set before chunks is closed
	closed chan struct{}

	unread   []byte
	kept     []byte // all that was read, for a rewind
	forgets  bool
	pauseDue time.Time
}

// Stream returns the log that a reader gives, and starts to read it. The reader is closed with the log.
func Stream(reader io.ReadCloser) Log {
	s := &streamLog{
		reader:   reader,
		chunks:   make(chan []byte, maxChunksAhead),
		closed:   make(chan struct{}),
		pauseDue: time.Now().Add(maxDelay),
	}
	go s.readAhead()
	return s
}

// readAhead has a goroutine of its own, because nothing can interrupt a read of standard input.
func (s *streamLog) readAhead() {
	defer close(s.chunks)
	buffer := make([]byte, chunkSize)
	for s.err == nil {
		var n int
		n, s.err = s.reader.Read(buffer)
		select {
		case s.chunks <- bytes.Clone(buffer[:n]):
		case <-s.closed:
			return
		}
	}
}

func (s *streamLog) read(ctx context.Context, buffer []byte, mayPause bool) (int, error) {
	for len(s.unread) == 0 {
		var pause <-chan time.Time
		if mayPause && len(s.chunks) == 0 {
			pause = time.After(min(quietTime, time.Until(s.pauseDue)))
		}
		if err := s.receive(ctx, pause); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, s.unread)
	if !s.forgets {
		s.kept = append(s.kept, s.unread[:n]...)
	}
	s.unread = s.unread[n:]
	return n, nil
}

func (s *streamLog) receive(ctx context.Context, pause <-chan time.Time) error {
	select {
	case chunk, open := <-s.chunks:
		if !open {
			return s.err
		}
		s.unread = chunk
		return nil
	case <-pause:
		return errPause
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *streamLog) awaitChange(ctx context.Context) error {
	err := s.receive(ctx, nil)
	s.pauseDue = time.Now().Add(maxDelay)
	if errors.Is(err, io.EOF) { // The next read finds that too.
		return nil
	}
	return err
}

func (s *streamLog) rewind() {
	s.unread = append(s.kept, s.unread...)
	s.kept = nil
}

func (s *streamLog) expectNoRewind() {
	s.forgets = true
	s.kept = nil
}

func (s *streamLog) isStream() bool    { return true }
func (s *streamLog) isSettled() bool   { return false }
func (s *streamLog) isLive() bool      { return true }
func (s *streamLog) progress() float64 { return 1 }

// close also ends a read that waits on a named pipe.
func (s *streamLog) close() {
	close(s.closed)
	_ = s.reader.Close() // It was only read.
}
