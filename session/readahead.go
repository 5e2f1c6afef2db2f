package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"sync/atomic"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
)

// The chunks on their way are few and small enough to stay in the processor's cache.
const (
	maxChunkFrames = 64
	maxChunkBytes  = 1 << 20
	maxChunksAhead = 2
)

// parsedFrame is a frame with all that can be told of it alone.
type parsedFrame struct {
	decode.ParsedRecord
	server int // an index into the inputs
}

// chunk is some frames that were read together.
// The last chunk has an error, which is io.EOF if all is well.
type chunk struct {
	frames   []*parsedFrame
	bytes    int64
	progress float64
	err      error
}

// frameSource reads a session's frames in order. It merges those of several inputs by their times.
type frameSource struct {
	inputs    []*input
	lastFrame atomic.Int64 // the last one to read; see ShowUntil
}

// chunks yields the frames that follow the first count. A chunk is valid until the next. Reading and parsing are half
// of the work, so they run ahead on a goroutine of their own, which has ended when the loop over the chunks does.
func (s *frameSource) chunks(ctx context.Context, count int) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		ctx, stop := context.WithCancel(ctx)
		ready := make(chan chunk, maxChunksAhead)
		go s.readAhead(ctx, count, ready)
		defer func() {
			stop()
			for range ready {
				continue
			}
		}()
		for c := range ready {
			if !yield(c) {
				return
			}
		}
	}
}

// readAhead sends chunks up to the last one. It reads each into the frames of one that is no longer in use.
func (s *frameSource) readAhead(ctx context.Context, count int, ready chan<- chunk) {
	defer close(ready)
	var sent [maxChunksAhead + 2][]*parsedFrame // Beside those that wait, one is in use and one is being read.
	for turn := 0; ctx.Err() == nil; turn = (turn + 1) % len(sent) {
		c := s.read(count, sent[turn])
		count += len(c.frames)
		sent[turn] = c.frames
		if c.bytes >= maxChunkBytes { // Its frames would keep a huge message alive.
			sent[turn] = nil
		}
		ready <- c
		if c.err != nil {
			return
		}
	}
}

// read returns the frames that follow the first count. It uses the memory of the spare ones.
func (s *frameSource) read(count int, spare []*parsedFrame) (c chunk) {
	defer func() {
		if problem := recover(); problem != nil {
			c = chunk{err: ownBug(count+len(c.frames), problem)}
		}
	}()
	lastFrame := int(s.lastFrame.Load())
	for _, in := range s.inputs {
		in.drained = false
	}
	c.frames = spare[:0]
	for len(c.frames) < maxChunkFrames && c.bytes < maxChunkBytes {
		number := count + len(c.frames) + 1
		if number > lastFrame {
			c.err = io.EOF
			break
		}
		var in *input
		if in, c.err = s.earliest(); c.err != nil {
			break
		}
		next := in.next
		in.next = nil
		if len(c.frames) < len(spare) {
			in.spare = spare[len(c.frames)] // The append below overwrites that place.
		}
		next.Number = number
		next.Parse()
		for _, message := range next.Messages {
			message.CheckShapeAhead()
		}
		c.frames = append(c.frames, next)
		c.bytes += next.Span.Length
	}
	progress, fileErr := s.progress()
	if errors.Is(fileErr, capture.ErrTruncated) {
		return chunk{progress: 1, err: fileErr}
	}
	c.progress = max(progress, float64(count)/float64(max(1, lastFrame)))
	if errors.Is(c.err, io.EOF) {
		c.progress = 1
		c.err = cmp.Or(fileErr, c.err)
	}
	return c
}

// earliest returns the input whose frame comes next.
func (s *frameSource) earliest() (earliest *input, err error) {
	for server, in := range s.inputs {
		if err := in.readNext(server); err != nil {
			return nil, err
		}
		if in.next != nil && (earliest == nil || in.nextTime() < earliest.nextTime()) {
			earliest = in
		}
	}
	if earliest == nil {
		return nil, io.EOF
	}
	return earliest, nil
}

// progress is capture.Reader.Progress over all inputs.
func (s *frameSource) progress() (mean float64, err error) {
	for _, in := range s.inputs {
		share, fileErr := in.reader.Progress()
		mean += share / float64(len(s.inputs))
		err = errors.Join(err, fileErr)
	}
	return mean, err
}
