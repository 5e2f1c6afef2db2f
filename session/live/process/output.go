package process

import (
	"io"
	"os"
	"sync"
	"time"
)

const (
	drainRounds = 20
	drainPause  = 25 * time.Millisecond
)

// output carries one of the server's streams to its sink.
type output struct {
	source *os.File
	ended  chan struct{}

	mu   sync.Mutex
	sink io.WriteCloser // nil once closed
}

func newOutput(source *os.File, sink io.WriteCloser) *output {
	return &output{source: source, sink: sink, ended: make(chan struct{})}
}

// copy calls atEnd when the stream ends, before the sink is closed.
func (o *output) copy(atEnd func()) {
	defer close(o.ended)
	defer o.source.Close()
	defer o.close()
	defer atEnd()
	buffer := make([]byte, ReadSize)
	for {
		n, err := o.source.Read(buffer)
		if err != nil || !o.write(buffer[:n]) {
			return
		}
	}
}

func (o *output) write(chunk []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sink == nil {
		return false
	}
	_, err := o.sink.Write(chunk)
	return err == nil
}

func (o *output) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sink != nil {
		o.sink.Close()
		o.sink = nil
	}
}

// drain waits for the stream's end, which never comes if a daemon left the tree and took the pipe along.
// So it waits a bounded time, not counting what a slow sink takes.
func (o *output) drain() {
	for range drainRounds {
		select {
		case <-o.ended:
			return
		case <-time.After(drainPause):
			o.write(nil)
		}
	}
	o.close()
}
