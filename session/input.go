package session

import (
	"errors"
	"io"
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
	next       *parsedFrame // read, and waiting for the other inputs' earlier frames
	spare      *parsedFrame // whose memory the next one may use
	drained    bool         // it had no further frame during this chunk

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
	in.next = nil
	in.connections = nil
	in.messages = 0
	in.bodies = 0
	in.decoder = decode.New(extensions)
	in.decoder.ClientCommand = in.reader.Header.By
	in.engine = rules.NewEngine()
}

// readNext sets next, unless it is set or the input has no further frame.
func (in *input) readNext(server int) error {
	if in.next != nil || in.drained {
		return nil
	}
	next := in.spare
	in.spare = nil
	if next == nil {
		next = new(parsedFrame)
	}
	switch err := in.read(&next.Record); {
	case errors.Is(err, io.EOF):
		in.drained = true
	case err != nil:
		return err
	default:
		next.server = server
		in.next = next
	}
	return nil
}

// read reads the next frame. A frame of the prefix has a negative offset: -1 for the first.
func (in *input) read(record *capture.Record) error {
	if in.prefixRead == len(in.prefix) {
		return in.reader.Read(record)
	}
	record.Frame = in.prefix[in.prefixRead]
	record.Parts.Split(record.Msg)
	in.prefixRead++
	record.Span = capture.Span{Offset: -int64(in.prefixRead)}
	return nil
}

// at reads again the frame that read found at span.
func (in *input) at(span capture.Span) (capture.Frame, error) {
	if span.Offset < 0 {
		return in.prefix[-span.Offset-1], nil
	}
	return in.reader.At(span)
}

// nextTime returns when the waiting frame came, on the session's clock.
func (in *input) nextTime() time.Duration { return in.start + in.next.Time }
