package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
)

const (
	batchFrames = 256
	batchBytes  = 1 << 20
)

// located is a frame with all that can be told of it alone.
type located struct {
	frame    capture.Frame
	span     capture.Span
	messages []*decode.Message
}

// batch is some frames, and with the last an error, which is io.EOF if all is well.
type batch struct {
	frames   []located
	progress float64
	err      error
}

// batches reads ahead on another core, since checking and splitting the JSON is about half of the work.
func (s *Session) batches(ctx context.Context) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		ctx, abandon := context.WithCancel(ctx)
		next := make(chan batch)
		go func(count int) {
			defer close(next)
			for b := (batch{}); b.err == nil && ctx.Err() == nil; count += len(b.frames) {
				b = s.read(count)
				next <- b
			}
		}(s.state.Frames)
		defer func() {
			abandon()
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
	defer func() {
		if problem := recover(); problem != nil {
			b = batch{err: ownBug(count+len(b.frames), problem)}
		}
	}()
	horizon := int(s.horizon.Load())
	for size := int64(0); len(b.frames) < batchFrames && size < batchBytes; {
		var next located
		if next, b.err = s.next(count+len(b.frames)+1, horizon); b.err != nil {
			break
		}
		if b.frames == nil {
			b.frames = make([]located, 0, batchFrames) // It never moves, so messages can point into it.
		}
		b.frames, size = append(b.frames, next), size+next.span.Length
		added := &b.frames[len(b.frames)-1]
		added.messages = decode.Split(&added.frame)
	}
	progress, gone := s.reader.Progress()
	b.progress = max(progress, float64(count)/float64(max(1, horizon)))
	if errors.Is(b.err, io.EOF) {
		b.progress, b.err = 1, cmp.Or(gone, b.err)
	}
	return b
}

// next reads the frame of that number, which must be the one after the latest.
func (s *Session) next(number, horizon int) (located, error) {
	switch {
	case number > horizon:
		return located{}, io.EOF
	case number <= len(s.borrowed):
		return located{frame: s.borrowed[number-1]}, nil
	}
	frame, span, err := s.reader.Next()
	frame.Number = number
	return located{frame: frame, span: span}, err
}
