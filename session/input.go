package session

import (
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
)

// input is one server's capture. A session has one, unless it comes from Merge.
// Each input has its own decoder and rules, so that no server's frames bear on another's findings.
type input struct {
	reader  *capture.Reader
	log     *convertedLog // nil if the input is a capture itself
	cleanUp func()
	prefix  []capture.Frame // from Prepend; they come before the file's own
	start   time.Duration   // of the capture, on the session's clock

	// For the goroutine that reads.
	prefixRead int
	next       parsedFrame // read, and waiting for the other inputs' earlier frames
	hasNext    bool
	drained    bool // it had no further frame during this chunk

	// Guarded by Session.decoding.
	decoder          *decode.Decoder
	engine           *rules.Engine
	connections      []int32 // the session's number for each of the decoder's connections
	messages, bodies int     // as in State
}

// reset returns to the first frame.
func (in *input) reset(extensions *catalog.Catalog) {
	in.reader.Rewind()
	in.prefixRead = 0
	in.hasNext = false
	in.connections = nil
	in.messages = 0
	in.bodies = 0
	in.decoder = decode.New(extensions)
	in.decoder.ClientCommand = in.reader.Header.By
	in.engine = rules.NewEngine()
}

// read returns the next frame. A frame of the prefix has a negative offset: -1 for the first.
func (in *input) read() (capture.Frame, capture.Span, error) {
	if in.prefixRead == len(in.prefix) {
		return in.reader.Next()
	}
	in.prefixRead++
	return in.prefix[in.prefixRead-1], capture.Span{Offset: -int64(in.prefixRead)}, nil
}

// at reads again the frame that read found at span.
func (in *input) at(span capture.Span) (capture.Frame, error) {
	if span.Offset < 0 {
		return in.prefix[-span.Offset-1], nil
	}
	return in.reader.At(span)
}

// nextTime returns when the waiting frame came, on the session's clock.
func (in *input) nextTime() time.Duration { return in.start + in.next.frame.Time }
