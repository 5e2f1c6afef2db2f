package process

import (
	"bytes"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/longtext"
)

// Framer cuts one of a server's streams into frames, a line each, of any length.
type Framer struct {
	From capture.Source
	line longtext.Buffer // under way
}

// Complete returns the lines that chunk completes, as one text.
func (f *Framer) Complete(chunk []byte) (lines string) {
	end := 0
	if bytes.IndexByte(chunk, '\n') >= 0 { // Searching forwards is much the faster, and most of a long line has no break.
		end = bytes.LastIndexByte(chunk, '\n') + 1
		lines = f.line.Take(chunk[:end])
	}
	f.line.Add(chunk[end:])
	return lines
}

// Pending returns the length of the line under way.
func (f *Framer) Pending() int { return f.line.Len() }

// Take removes and returns the line under way.
func (f *Framer) Take() string { return f.line.Take(nil) }

// Frames returns the frames that chunk completes.
func (f *Framer) Frames(chunk []byte) (frames []capture.Frame) {
	for line := range strings.Lines(f.Complete(chunk)) {
		frames = append(frames, capture.Line(f.From, line))
	}
	return frames
}

// Rest returns the line, if any, that the stream's end cut short.
func (f *Framer) Rest() []capture.Frame {
	if f.line.Len() == 0 {
		return nil
	}
	return []capture.Frame{capture.Line(f.From, f.Take())}
}
