package process

import (
	"bytes"
	"iter"
	"strings"

	"github.com/mcparley/mcparley/capture"
)

// Framer cuts one of a server's streams into frames, a line each, of any length.
type Framer struct {
	From    capture.Source
	parts   []string // of the line under way
	pending int
}

// Lines returns the lines that chunk completes, with their line breaks.
func (f *Framer) Lines(chunk []byte) iter.Seq[string] {
	end, whole := bytes.LastIndexByte(chunk, '\n')+1, ""
	if end > 0 {
		f.add(chunk[:end])
		whole = f.Take()
	}
	f.add(chunk[end:])
	return strings.Lines(whole)
}

func (f *Framer) add(part []byte) {
	if len(part) > 0 {
		f.parts, f.pending = append(f.parts, string(part)), f.pending+len(part)
	}
}

// Pending returns the length of the line under way.
func (f *Framer) Pending() int { return f.pending }

// Take removes and returns the line under way.
func (f *Framer) Take() string {
	line := strings.Join(f.parts, "")
	clear(f.parts)
	f.parts, f.pending = f.parts[:0], 0
	return line
}

// Frames returns the frames that chunk completes.
func (f *Framer) Frames(chunk []byte) (frames []capture.Frame) {
	for line := range f.Lines(chunk) {
		frames = append(frames, capture.Line(f.From, line))
	}
	return frames
}

// Rest returns the line, if any, that the stream's end cut short.
func (f *Framer) Rest() []capture.Frame {
	if f.pending == 0 {
		return nil
	}
	return []capture.Frame{capture.Line(f.From, f.Take())}
}
