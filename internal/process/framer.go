package process

import (
	"bytes"
	"strings"

	"github.com/mcparley/mcparley/capture"
)

// Framer cuts one of a server's streams into frames, a line each, of any length.
type Framer struct {
	From capture.Source
	line strings.Builder
}

// Frames returns the lines that chunk completes.
func (f *Framer) Frames(chunk []byte) []capture.Frame {
	var frames []capture.Frame
	for part := range bytes.Lines(chunk) {
		f.line.Grow(len(part)) // Doubles, where Write alone would grow a long line by a quarter at a time.
		f.line.Write(part)
		if part[len(part)-1] == '\n' {
			frames = append(frames, f.take())
		}
	}
	return frames
}

// Rest returns the line, if any, that the stream's end cut short.
func (f *Framer) Rest() []capture.Frame {
	if f.line.Len() == 0 {
		return nil
	}
	return []capture.Frame{f.take()}
}

func (f *Framer) take() capture.Frame {
	defer f.line.Reset()
	return capture.Line(f.From, f.line.String())
}
