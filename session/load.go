package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
)

const (
	batchFrames = 256
	batchBytes  = 1 << 20

	busyPoll     = 20 * time.Millisecond
	idlePoll     = 250 * time.Millisecond
	publishEvery = 50 * time.Millisecond
)

// Load indexes all that the file holds now.
func (s *Session) Load(ctx context.Context) error { return s.load(ctx, nil) }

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
				nudge(changed)
			}
		}
		for s.load(ctx, signal) == nil {
			select {
			case <-ctx.Done():
			case <-s.moved:
			case <-time.After(pause):
				pause = min(idlePoll, pause+busyPoll)
			}
		}
	}()
	return changed
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// load indexes up to the file's end or the horizon. If someone watches, it publishes along the way too.
func (s *Session) load(ctx context.Context, published func()) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("mcparley failed at frame %d, which is a bug of its own: %v", s.state.Frames, problem)
		}
		if ctx.Err() == nil {
			s.state.Err = err
		}
		if s.publish(); published != nil {
			published()
		}
	}()
	for err = capture.ErrRewind; errors.Is(err, capture.ErrRewind); {
		if err = s.advance(ctx, published); errors.Is(err, capture.ErrRewind) {
			s.reset()
		}
	}
	return err
}

func (s *Session) advance(ctx context.Context, published func()) error {
	if s.state.Frames > int(s.horizon.Load()) {
		return capture.ErrRewind
	}
	s.state.Live = s.reader.Live() // Asked first, so that "not live" means that nothing is left to come.
	var due time.Time
	var err error
	for b := range s.batches(ctx) {
		s.ingest(b.frames)
		if s.state.Progress, err = b.progress, b.err; published != nil && err == nil && time.Now().After(due) {
			started := time.Now()
			s.publish()
			published()
			due = time.Now().Add(max(publishEvery, 10*time.Since(started)))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(err, ctx.Err())
}

type located struct {
	frame capture.Frame
	span  capture.Span
}

// batch is some frames, and with the last an error, which is io.EOF if all is well.
type batch struct {
	frames   []located
	progress float64
	err      error
}

// batches reads ahead on another core, since checking the JSON is about half of the work.
func (s *Session) batches(ctx context.Context) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		next, abandoned := make(chan batch), atomic.Bool{}
		go func(count int) {
			defer close(next)
			for b := (batch{}); b.err == nil && ctx.Err() == nil && !abandoned.Load(); count += len(b.frames) {
				b = s.read(count)
				next <- b
			}
		}(s.state.Frames)
		defer func() {
			abandoned.Store(true)
			for range next { // The reader must have stopped before anyone else uses it.
			}
		}()
		for b := range next {
			if !yield(b) {
				return
			}
		}
	}
}

// read returns the frames that follow the first count.
func (s *Session) read(count int) (b batch) {
	horizon := int(s.horizon.Load())
	for size := int64(0); len(b.frames) < batchFrames && size < batchBytes && b.err == nil; {
		var next located
		switch number := count + len(b.frames) + 1; {
		case number > horizon:
			b.err = io.EOF
		case number <= len(s.borrowed):
			b.frames = append(b.frames, located{frame: s.borrowed[number-1]})
		default:
			if next.frame, next.span, b.err = s.reader.Next(); b.err == nil {
				next.frame.Number = number
				b.frames, size = append(b.frames, next), size+next.span.Length
			}
		}
	}
	progress, gone := s.reader.Progress()
	if b.progress = max(progress, float64(count)/float64(max(1, horizon))); errors.Is(b.err, io.EOF) {
		b.progress, b.err = 1, cmp.Or(gone, b.err)
	}
	return b
}

func (s *Session) ingest(frames []located) {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	for i := range frames {
		frame := &frames[i].frame
		s.state.Frames, s.state.Elapsed = frame.Number, max(s.state.Elapsed, frame.Time)
		s.mu.Lock()
		s.index.addFrame(frames[i].span)
		if s.times.len < frame.Number {
			s.times.add(s.state.Elapsed)
		}
		s.mu.Unlock()
		s.decoder.Decode(frame, s.observe)
		if frame.Original.Exists() {
			s.state.Rewritten++
		}
		if frame.HTTP != nil && frame.HTTP.Event == "endpoint" {
			s.state.Transport = "sse"
		}
	}
}

func (s *Session) observe(m *decode.Message) {
	s.engine.Observe(m)
	status, outcome := outcomeOf(m) // This may read a whole body, so it is done outside the lock.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index.add(m, status, outcome)
	s.state.Rows = s.index.entries.len
	if m.IsRPC() {
		s.state.Messages++
		if !m.Record.Bodiless {
			s.state.Bodies++
		}
	}
}

// reset starts again from the first frame. What was published stands until there is something new.
func (s *Session) reset() {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reader.Rewind()
	s.state = State{Transport: s.Header.Transport, Live: s.reader.Live(), Borrowed: s.state.Borrowed, Lender: s.state.Lender, Generation: s.state.Generation + 1}
	s.index, s.decoder, s.engine = newIndex(), decode.New(s.Catalog), rules.NewEngine()
}

func (s *Session) publish() {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	next := &snapshot{state: s.state}
	if last := s.shown.Load(); last != nil && last.state.Frames == s.state.Frames && last.state.Generation == s.state.Generation {
		next.summary = last.summary
	} else {
		next.summary = s.summarize()
	}
	s.shown.Store(next)
}
