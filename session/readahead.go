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
	maxBatchFrames  = 256
	maxBatchBytes   = 1 << 20
	maxBatchesAhead = 2
)

// parsedFrame is a frame with all that can be told of it alone.
type parsedFrame struct {
	frame    capture.Frame
	span     capture.Span
	server   int // an index into the inputs
	messages []*decode.Envelope
}

// batch is some frames, and with the last an error, which is io.EOF if all is well.
type batch struct {
	frames   []parsedFrame
	progress float64
	err      error
}

// frameSource reads a session's frames in order. It merges those of several inputs by their times.
type frameSource struct {
	inputs    []*input
	lastFrame atomic.Int64 // the last one to read; see ShowUntil
}

// batches yields the frames that follow the first count. Reading and parsing are half of the work, so they run ahead
// on a goroutine of their own, which has ended when the loop over the batches does.
func (s *frameSource) batches(ctx context.Context, count int) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		ctx, stop := context.WithCancel(ctx)
		ready := make(chan batch, maxBatchesAhead)
		go func() {
			defer close(ready)
			for b := (batch{}); b.err == nil && ctx.Err() == nil; count += len(b.frames) {
				b = s.read(count)
				ready <- b
			}
		}()
		defer func() {
			stop()
			for range ready {
				continue
			}
		}()
		for b := range ready {
			if !yield(b) {
				return
			}
		}
	}
}

// read returns the frames that follow the first count.
func (s *frameSource) read(count int) (b batch) {
	defer func() {
		if problem := recover(); problem != nil {
			b = batch{err: ownBug(count+len(b.frames), problem)}
		}
	}()
	lastFrame := int(s.lastFrame.Load())
	for _, in := range s.inputs {
		in.drained = false
	}
	for size := int64(0); len(b.frames) < maxBatchFrames && size < maxBatchBytes; {
		var next parsedFrame
		if next, b.err = s.next(count+len(b.frames)+1, lastFrame); b.err != nil {
			break
		}
		if b.frames == nil {
			b.frames = make([]parsedFrame, 0, maxBatchFrames)
		}
		b.frames = append(b.frames, next)
		added := &b.frames[len(b.frames)-1]
		added.messages = decode.Parse(&added.frame)
		for _, message := range added.messages {
			message.CheckShapeAhead()
		}
		size += next.span.Length
	}
	progress, fileErr := s.progress()
	if errors.Is(fileErr, capture.ErrTruncated) {
		return batch{progress: 1, err: fileErr}
	}
	b.progress = max(progress, float64(count)/float64(max(1, lastFrame)))
	if errors.Is(b.err, io.EOF) {
		b.progress = 1
		b.err = cmp.Or(fileErr, b.err)
	}
	return b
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
