package capture

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// writeBufferSize holds the records of all the usual messages that one read of a pipe returns.
const writeBufferSize = 512 << 10

// Writer appends frames to a capture, masking credentials on the way. It is safe for concurrent use.
type Writer struct {
	mu      sync.Mutex
	file    *os.File
	started time.Time
	secrets redact.Secrets
	out     *bufio.Writer // empty between calls
	masked  []Frame       // only its memory is kept between calls
	err     error

	connections atomic.Int64
}

// Create starts a capture at path, or at a numbered name beside it if that file exists.
// The file stays locked, which makes it live, until Close.
func Create(path string, header Header) (*Writer, error) {
	file, err := files.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	lock(file)
	w := &Writer{file: file, started: time.Now()}
	// With the file's WriteString hidden, a long message goes out a buffer at a time.
	// For one long write Linux takes huge pages, which are slow to get in a virtual machine.
	w.out = bufio.NewWriterSize(struct{ io.Writer }{file}, writeBufferSize)
	w.secrets.LearnEnvironment(os.Environ())
	header.Version = Version
	header.Started = w.started.UTC()
	fmt.Fprintln(w.out, rawjson.Marshal(header.Masked(&w.secrets)))
	if err := w.flush(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Path returns the name that the capture took.
func (w *Writer) Path() string { return w.file.Name() }

// NewConnection returns the number for the frames of one more connection: 0, then 1, and so on.
func (w *Writer) NewConnection() int { return int(w.connections.Add(1)) - 1 }

// Connections counts the numbers that NewConnection has given out. It is also the next number.
func (w *Writer) Connections() int { return int(w.connections.Load()) }

// LearnSecrets learns the secrets among NAME=value settings, to mask them wherever a peer repeats them.
func (w *Writer) LearnSecrets(environment []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.secrets.LearnEnvironment(environment)
}

// Redact masks the frames to come by the rules of secrets too, and wherever they repeat a secret that it knows.
func (w *Writer) Redact(secrets *redact.Secrets) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.secrets.Include(secrets)
}

// Append stamps the frames with the time, and returns when they are in the file.
// After a failure it writes nothing more, and keeps returning that error.
func (w *Writer) Append(frames ...Frame) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return w.err
	}
	// All are masked before any is written, so that a panic in masking leaves the file as it was.
	now := time.Since(w.started)
	w.masked = append(w.masked[:0], frames...)
	defer clear(w.masked)
	for i := range w.masked {
		w.masked[i].Time = now
		w.masked[i].mask(&w.secrets)
	}
	for i := range w.masked {
		w.masked[i].writeRecord(w.out)
	}
	return w.flush()
}

func (w *Writer) flush() error {
	if err := w.out.Flush(); err != nil {
		w.err = fmt.Errorf("cannot record: %w", err)
	}
	return w.err
}

// Close releases the file. It returns the first error that recording met.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.err, w.file.Close())
}
