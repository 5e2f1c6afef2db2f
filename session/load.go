package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/wait"
)

const (
	busyPoll       = 20 * time.Millisecond
	convertingPoll = 10 * time.Millisecond
	idlePoll       = 250 * time.Millisecond
	publishEvery   = 50 * time.Millisecond
)

// Load indexes all that the file holds now.
func (s *Session) Load(ctx context.Context) error { return loader{s}.load(ctx, nil) }

// Follow is Watch in the background.
// The channel gets a value when the State has changed, without ever holding up the reading, and is closed at the end.
func (s *Session) Follow(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	go func() {
		defer close(changed)
		s.Watch(ctx, func() { notify(changed) })
	}()
	return changed
}

// Watch indexes the file as it grows, until ctx ends or reading fails.
// It calls onChange when the State has changed, and indexes nothing until that returns.
func (s *Session) Watch(ctx context.Context, onChange func()) {
	var last State
	pause := busyPoll
	signal := func() {
		if state := s.State(); state != last {
			last = state
			pause = busyPoll
			onChange()
		}
	}
	for (loader{s}).load(ctx, signal) == nil {
		select {
		case <-ctx.Done():
		case <-s.lastFrameMoved:
		case <-time.After(pause):
			pause = min(idlePoll, pause+busyPoll)
		}
	}
}

func notify(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// loader reads a session's inputs into its index.
type loader struct{ session *Session }

// load indexes up to the file's end, or as far as ShowUntil asks.
// If onPublish is set, it also publishes the state along the way.
func (ld loader) load(ctx context.Context, onPublish func()) (err error) {
	s := ld.session
	defer func() {
		if problem := recover(); problem != nil {
			err = ownBug(s.state.Frames, problem)
		}
		if ctx.Err() == nil {
			s.state.Err = err
		}
		ld.publish()
		if onPublish != nil {
			onPublish()
		}
	}()
	for {
		err := ld.advance(ctx, onPublish)
		if ctx.Err() == nil && ld.releasedTooEarly() {
			s.keepsIdle = true
			err = capture.ErrRewind // Any other error comes again in the second reading.
		}
		if !errors.Is(err, capture.ErrRewind) {
			return err
		}
		ld.reset()
	}
}

func ownBug(frame int, problem any) error {
	return fmt.Errorf("a bug in mcparley stopped the reading at frame %d: %v", frame, problem)
}

// advance goes on until the conversions have caught up with their logs, and the index with the captures.
func (ld loader) advance(ctx context.Context, onPublish func()) error {
	s := ld.session
	var due time.Time
	betweenChunks := func() {
		if onPublish == nil { // Nobody is watching, so it does no harm if the reading has to start again.
			ld.releaseIdle()
		} else if time.Now().After(due) {
			started := time.Now()
			ld.publish()
			onPublish()
			due = time.Now().Add(max(publishEvery, 10*time.Since(started)))
		}
	}
	for ctx.Err() == nil {
		if s.state.Frames > int(s.source.lastFrame.Load()) {
			return capture.ErrRewind
		}
		logs := ld.noteLogs()
		ld.noteLive() // Asked first, so that "not live" means that nothing is left to come.
		var err error
		if logs.caughtUp || !s.IsMerged() { // To be put in order, a frame needs the other files' frames up to its time.
			err = ld.readChunks(ctx, logs.progress, betweenChunks)
		} else {
			s.state.Progress = 0
		}
		if err != nil || logs.caughtUp {
			return cmp.Or(err, logs.err)
		}
		if s.state.Frames > 0 || s.IsMerged() {
			betweenChunks()
		}
		_ = wait.For(ctx, convertingPoll) // The loop's condition has the error.
	}
	return ctx.Err()
}

// readChunks indexes up to the end of the captures, which hold the given share of all that is to come.
func (ld loader) readChunks(ctx context.Context, share float64, afterChunk func()) (err error) {
	s := ld.session
	for c := range s.source.chunks(ctx, s.state.Frames) {
		ld.ingest(c.frames)
		s.state.Progress = c.progress * share
		if err = c.err; err == nil {
			afterChunk()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(err, ctx.Err())
}

func (ld loader) noteLive() {
	s := ld.session
	s.state.liveServers = 0
	for server, in := range s.source.inputs {
		live := in.reader.Live()
		if in.log != nil {
			live = in.log.status.Live
		}
		if live {
			s.state.liveServers |= 1 << server
		}
	}
	s.state.Live = s.state.liveServers != 0
}

func (ld loader) ingest(frames []*parsedFrame) {
	s := ld.session
	s.decoding.Lock()
	defer s.decoding.Unlock()
	var m decode.Message // One serves them all, which spares an allocation for each.
	for i := range frames {
		frame := &frames[i].Frame
		server := frames[i].server
		in := s.source.inputs[server]
		s.state.Frames = frame.Number
		s.state.Elapsed = max(s.state.Elapsed, in.start+frame.Time)
		s.mu.Lock()
		s.index.addFrame(frames[i].Span, server)
		if s.times.len < frame.Number {
			s.times.add(s.state.Elapsed)
		}
		s.mu.Unlock()
		for _, envelope := range frames[i].Messages {
			in.decoder.SkipRows(s.state.Rows)
			m = decode.Message{Envelope: envelope}
			in.decoder.Complete(&m)
			ld.observe(&m, server)
		}
		if frame.Original.Exists() {
			s.state.Rewritten++
		}
	}
}

func (ld loader) observe(m *decode.Message, server int) {
	s := ld.session
	in := s.source.inputs[server]
	in.engine.Observe(m)
	own := outcomeOf(m) // This may read a whole body, so it is done outside the lock.
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.Conn.Number > len(in.connections) {
		added := indexedConnection{server: server, ownNumber: int32(m.Conn.Number), start: in.start}
		s.index.connections = append(s.index.connections, added)
		in.connections = append(in.connections, int32(len(s.index.connections)))
	}
	s.index.add(m, in.connections[m.Conn.Number-1], own)
	s.state.Rows = s.index.rows.len
	if m.Conn.OnSSE && !s.IsMerged() {
		s.state.Transport = "sse"
	}
	if m.IsRPC() {
		s.state.Messages++
		in.messages++
		if !m.Record.Bodiless {
			s.state.Bodies++
			in.bodies++
		}
	}
}

// reset starts again from the first frame. What was published stands until there is something new.
func (ld loader) reset() {
	s := ld.session
	s.decoding.Lock()
	defer s.decoding.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, in := range s.source.inputs {
		in.reset(s.Catalog)
	}
	s.state = State{
		Transport:    s.Header.Transport,
		PrefixFrames: s.state.PrefixFrames,
		PrefixFile:   s.state.PrefixFile,
		Generation:   s.state.Generation + 1,
	}
	s.index = newIndex()
	ld.noteLive()
}

func (ld loader) publish() {
	s := ld.session
	s.decoding.Lock()
	defer s.decoding.Unlock()
	next := &snapshot{state: s.state}
	last := s.published.Load()
	if last != nil && last.state.Frames == s.state.Frames && last.state.Generation == s.state.Generation {
		next.summary = last.summary
	} else {
		next.summary = summarizer{s}.summarize()
	}
	next.summary = s.withLogsUnjudged(next.summary)
	s.published.Store(next)
}
