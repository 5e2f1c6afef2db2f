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

const (
	maxChunkFrames = 256
	maxChunkBytes  = 1 << 20
	maxChunksAhead = 2
)

// parsedFrame is a frame with all that can be told of it alone.
type parsedFrame struct {
	frame    capture.Frame
	span     capture.Span
	server   int // an index into the inputs
	messages []*decode.Envelope
}

// chunk is some frames that were read together.
// The last chunk has an error, which is io.EOF if all is well.
type chunk struct {
	frames   []parsedFrame
	progress float64
	err      error
}

// frameSource reads a session's frames in order. It merges those of several inputs by their times.
type frameSource struct {
	inputs    []*input
	lastFrame atomic.Int64 // the last one to read; see ShowUntil
}

// chunks yields the frames that follow the first count. Reading and parsing are half of the work, so they run ahead
// on a goroutine of their own, which has ended when the loop over the chunks does.
func (s *frameSource) chunks(ctx context.Context, count int) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		ctx, stop := context.WithCancel(ctx)
		ready := make(chan chunk, maxChunksAhead)
		go func() {
			defer close(ready)
			for c := (chunk{}); c.err == nil && ctx.Err() == nil; count += len(c.frames) {
				c = s.read(count)
				ready <- c
			}
		}()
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

// read returns the frames that follow the first count.
func (s *frameSource) read(count int) (c chunk) {
	defer func() {
		if problem := recover(); problem != nil {
			c = chunk{err: ownBug(count+len(c.frames), problem)}
		}
	}()
	lastFrame := int(s.lastFrame.Load())
	for _, in := range s.inputs {
		in.drained = false
	}
	for size := int64(0); len(c.frames) < maxChunkFrames && size < maxChunkBytes; {
		var next parsedFrame
		if next, c.err = s.next(count+len(c.frames)+1, lastFrame); c.err != nil {
			break
		}
		if c.frames == nil {
			c.frames = make([]parsedFrame, 0, maxChunkFrames)
		}
		c.frames = append(c.frames, next)
		added := &c.frames[len(c.frames)-1]
		added.messages = decode.Parse(&added.frame)
		for _, message := range added.messages {
			message.CheckShapeAhead()
		}
		size += next.span.Length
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

// next reads the frame of that number, which must be the one after the latest.
func (s *frameSource) next(number, lastFrame int) (parsedFrame, error) {
	if number > lastFrame {
		return parsedFrame{}, io.EOF
	}
	var earliest *input
	for server, in := range s.inputs {
		if !in.hasNext && !in.drained {
			frame, span, err := in.read()
			in.drained = errors.Is(err, io.EOF)
			if err != nil && !in.drained {
				return parsedFrame{}, err
			}
			in.next = parsedFrame{frame: frame, span: span, server: server}
			in.hasNext = !in.drained
		}
		if in.hasNext && (earliest == nil || in.nextTime() < earliest.nextTime()) {
			earliest = in
		}
	}
	if earliest == nil {
		return parsedFrame{}, io.EOF
	}
	next := earliest.next
	next.frame.Number = number
	earliest.next = parsedFrame{}
	earliest.hasNext = false
	return next, nil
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
