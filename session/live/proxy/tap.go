package proxy

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/session/live/process"
)

// lineBreakTimeout is how long the end of a message waits for its line break.
const lineBreakTimeout = 100 * time.Millisecond

// tap records one stream and forwards it. When its receiver has gone, it goes on recording.
type tap struct {
	log     *frameLog
	rewrite Rewrite
	byLine  bool // a line may be rewritten, so none of it goes out before its end
	limit   int
	broken  context.Context // ends when the receiver has gone
	breaks  context.CancelFunc

	mu       sync.Mutex
	framer   process.Framer
	frames   []capture.Frame // only its memory is kept between writes
	skipping bool            // the line under way is past the limit
	receiver io.Writer
	held     []byte
	timer    *time.Timer
}

func (p Proxy) newTap(from capture.Source, log *frameLog, receiver io.Writer) *tap {
	t := &tap{
		log:      log,
		rewrite:  p.Rewrite,
		byLine:   p.Rewrite.touches(from),
		limit:    p.limit(),
		framer:   process.Framer{From: from},
		receiver: receiver,
	}
	t.broken, t.breaks = context.WithCancel(context.Background())
	return t
}

// Write records the lines that chunk completes, then forwards it.
func (t *tap) Write(chunk []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	rest := t.skip(chunk)
	t.record(t.framer.Complete(rest))
	if !t.byLine {
		t.pass(rest)
	}
	if t.framer.Pending() > t.limit {
		t.log.add(tooLong(t.framer.From, t.limit))
		if start := t.framer.Take(); t.byLine {
			t.forward([]byte(start))
		}
		t.skipping = true
		t.forwardHeld()
	}
	return len(chunk), nil
}

// skip forwards what belongs to a line that is past the limit, and returns the rest.
func (t *tap) skip(chunk []byte) []byte {
	if !t.skipping {
		return chunk
	}
	_, rest, ended := bytes.Cut(chunk, []byte("\n"))
	t.skipping = !ended
	t.forward(chunk[:len(chunk)-len(rest)])
	return rest
}

// record appends the lines together. Where the stream goes by line, it then forwards them.
func (t *tap) record(lines string) {
	var delivered []byte
	for line := range strings.Lines(lines) {
		frame := parse(capture.Line, t.framer.From, line)
		if t.rewrite.apply(&frame) {
			line = frame.Wire()
		}
		t.frames = append(t.frames, frame)
		if t.byLine {
			delivered = append(delivered, line...)
		}
	}
	t.log.add(t.frames...)
	clear(t.frames)
	t.frames = t.frames[:0]
	t.forward(delivered)
}

// pass forwards a chunk as it came. Some receivers act on a closing brace without waiting for the line break, which
// some senders write separately. So a brace that ends a chunk is held back for a moment, until its line is recorded.
func (t *tap) pass(chunk []byte) {
	if len(chunk) == 0 {
		return
	}
	if len(t.held) > 0 {
		t.timer.Stop()
		chunk = slices.Concat(t.held, chunk)
		t.held = nil
	}
	content := bytes.TrimRight(chunk, " \t\r")
	if t.framer.From != capture.Stderr && bytes.HasSuffix(content, []byte("}")) {
		brace := len(content) - 1
		t.held = bytes.Clone(chunk[brace:])
		chunk = chunk[:brace]
		t.timer = time.AfterFunc(lineBreakTimeout, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.forwardHeld()
		})
	}
	t.forward(chunk)
}

func (t *tap) forwardHeld() {
	t.forward(t.held)
	t.held = nil
}

func (t *tap) forward(chunk []byte) {
	if len(chunk) == 0 {
		return
	}
	if _, err := t.receiver.Write(chunk); err != nil {
		t.receiver = io.Discard
		t.breaks()
	}
}

// Close records a last line that has no line break.
func (t *tap) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record(t.framer.Take())
	t.forwardHeld()
	return nil
}
