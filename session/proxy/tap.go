package proxy

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/process"
)

// holdLimit is how long the end of a message waits for its line break.
const holdLimit = 100 * time.Millisecond

// tap records one stream and forwards it. When its receiver has gone, it goes on recording.
type tap struct {
	log    *journal
	broken context.Context // ends when the receiver has gone
	breaks context.CancelFunc

	mu       sync.Mutex
	framer   process.Framer
	receiver io.Writer
	held     []byte
	timer    *time.Timer
}

func newTap(from capture.Source, log *journal, receiver io.Writer) *tap {
	t := &tap{log: log, framer: process.Framer{From: from}, receiver: receiver}
	t.broken, t.breaks = context.WithCancel(context.Background())
	return t
}

// Write records the lines that chunk completes, then forwards it.
// Some receivers act on a closing brace without waiting for the line break, which some senders write separately.
// So a brace that ends a chunk is held back for a moment, until its line is on record.
func (t *tap) Write(chunk []byte) (int, error) {
	if len(chunk) == 0 {
		return 0, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log.add(t.framer.Frames(chunk))
	ready := chunk
	if len(t.held) > 0 {
		t.timer.Stop()
		ready, t.held = slices.Concat(t.held, chunk), nil
	}
	if content := bytes.TrimRight(ready, " \t\r"); t.framer.From != capture.Stderr && bytes.HasSuffix(content, []byte("}")) {
		brace := len(content) - 1
		ready, t.held = ready[:brace], bytes.Clone(ready[brace:])
		t.timer = time.AfterFunc(holdLimit, t.release)
	}
	t.forward(ready)
	return len(chunk), nil
}

func (t *tap) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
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
	t.log.add(t.framer.Rest())
	t.mu.Unlock()
	t.release()
	return nil
}
