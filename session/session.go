// Package session is a conversation, live or recorded, indexed for viewing. Its subpackages make one.
package session

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
)

const (
	batchSize = 256 // frames indexed for each turn at the lock
	busyPoll  = 20 * time.Millisecond
	idlePoll  = 200 * time.Millisecond
)

// Session is an open capture. Bodies stay on disk. All its methods are safe for concurrent use, but only one goroutine may Load or Follow.
type Session struct {
	Name    string // the file, as the user knows it
	Header  capture.Header
	Catalog *catalog.Catalog

	reader  *capture.Reader
	cleanUp func()

	mu      sync.Mutex
	state   State
	index   index
	decoder *decode.Decoder
	engine  *rules.Engine
	summary *Summary // nil if a frame has come since
}

// State is how far a session has got.
type State struct {
	Rows, Frames int
	Messages     int           // JSON-RPC messages
	Bodies       int           // those of them whose bodies were kept
	Rewritten    int           // frames that a proxy changed
	Elapsed      time.Duration // the time of the latest frame
	Transport    string        // "stdio", "http" or "sse"
	Live         bool          // a writer holds the file
	Progress     float64       // the share of the file that is indexed
	Generation   int           // changes if the rows were numbered anew
	Err          error         // why the file is no longer followed
}

func newSession(name string, reader *capture.Reader, extensions *catalog.Catalog, cleanUp func()) *Session {
	s := &Session{Name: name, Header: reader.Header, Catalog: extensions, reader: reader, cleanUp: cleanUp}
	s.reset()
	return s
}

func (s *Session) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reader.Rewind()
	s.state = State{Transport: s.Header.Transport, Live: s.reader.Live(), Generation: s.state.Generation + 1}
	s.index, s.decoder, s.engine, s.summary = newIndex(), decode.New(s.Catalog), rules.NewEngine(), nil
}

// State returns how far the session has got.
func (s *Session) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// Load indexes all that the file holds now.
func (s *Session) Load(ctx context.Context) error { return s.load(ctx, func() {}) }

// Follow indexes the file in the background, as it grows, until ctx ends or reading fails.
// The channel gets a value when the State has changed, without ever holding up the reading, and is closed at the end.
func (s *Session) Follow(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	go func() {
		defer close(changed)
		var last State
		pause := busyPoll
		signal := func() {
			if state := s.State(); state != last {
				last, pause = state, busyPoll
				select {
				case changed <- struct{}{}:
				default:
				}
			}
		}
		for s.load(ctx, signal) == nil {
			select {
			case <-ctx.Done():
			case <-time.After(pause):
				pause = min(idlePoll, pause+busyPoll)
			}
		}
	}()
	return changed
}

type located struct {
	frame capture.Frame
	span  capture.Span
}

func (s *Session) load(ctx context.Context, progressed func()) error {
	for ctx.Err() == nil {
		live := s.reader.Live() // Asked first, so that "not live" means that nothing is left to come.
		batch, err := s.readBatch()
		if errors.Is(err, capture.ErrRewind) {
			s.reset()
			continue
		}
		progress, gone := s.reader.Progress()
		caughtUp := errors.Is(err, io.EOF)
		if caughtUp {
			progress, err = 1, gone
		}
		s.ingest(batch, live, progress, err)
		progressed()
		if caughtUp || err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Session) readBatch() (batch []located, err error) {
	const batchBytes = 1 << 20
	for size := int64(0); len(batch) < batchSize && size < batchBytes; {
		frame, span, err := s.reader.Next()
		if err != nil {
			return batch, err
		}
		batch, size = append(batch, located{frame, span}), size+span.Length
	}
	return batch, nil
}

func (s *Session) ingest(batch []located, live bool, progress float64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range batch {
		frame := &batch[i].frame
		s.index.addFrame(batch[i].span)
		s.decoder.Decode(frame, s.observe)
		s.state.Elapsed, s.summary = max(s.state.Elapsed, frame.Time), nil
		if frame.Original.Exists() {
			s.state.Rewritten++
		}
		if frame.HTTP != nil && frame.HTTP.Event == "endpoint" {
			s.state.Transport = "sse"
		}
	}
	s.state.Rows, s.state.Frames = len(s.index.entries), len(s.index.frames)
	s.state.Live, s.state.Progress, s.state.Err = live, progress, err
}

func (s *Session) observe(m *decode.Message) {
	s.engine.Observe(m)
	s.index.add(m)
	if m.IsRPC() {
		s.state.Messages++
		if !m.Record.Bodiless {
			s.state.Bodies++
		}
	}
}

// Frame reads a frame from the file. Frames count from 1.
func (s *Session) Frame(number int) (capture.Frame, error) {
	s.mu.Lock()
	if number < 1 || number > len(s.index.frames) {
		s.mu.Unlock()
		return capture.Frame{}, errors.New("no such frame")
	}
	span := s.index.frames[number-1].span
	s.mu.Unlock()
	frame, err := s.reader.At(span)
	frame.Number = number
	return frame, err
}

// Close releases the file, and removes it if it was only a spool.
func (s *Session) Close() error {
	defer s.cleanUp()
	return s.reader.Close()
}
