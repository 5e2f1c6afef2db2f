package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/redact"
)

// Writer appends frames to a capture, masking credentials on the way. It is safe for concurrent use.
type Writer struct {
	mu      sync.Mutex
	file    *os.File
	started time.Time
	secrets redact.Secrets
	buffer  []byte
	err     error
}

// Create starts a capture at path, or at a numbered name beside it if that file exists.
// The file stays locked, which makes it live, until Close.
func Create(path string, header Header) (*Writer, error) {
	file, err := createUnused(path)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	lock(file)
	w := &Writer{file: file, started: time.Now()}
	w.secrets.Environment(os.Environ())
	header.Version, header.Started = Version, w.started.UTC()
	header.Command = w.secrets.Command(header.Command)
	header.URL = w.secrets.URL(header.URL)
	header.Label = w.secrets.Text(header.Label)
	if err := w.write([]byte(rawjson.Marshal(header) + "\n")); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

func createUnused(path string) (*os.File, error) {
	extension := filepath.Ext(path)
	name := path
	for number := 2; ; number++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
	}
}

// Path returns the name that the capture took.
func (w *Writer) Path() string { return w.file.Name() }

// Conceal learns the secrets among NAME=value settings, to mask them wherever a peer repeats them.
func (w *Writer) Conceal(environment []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.secrets.Environment(environment)
}

// Append stamps the frames with the time and puts them in the file with one write.
// After a failure it writes nothing more, and keeps returning that error.
func (w *Writer) Append(frames ...Frame) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return w.err
	}
	w.buffer = w.buffer[:0]
	for _, frame := range frames {
		frame.Time = time.Since(w.started)
		w.buffer = w.mask(frame).AppendRecord(w.buffer)
	}
	return w.write(w.buffer)
}

func (w *Writer) mask(f Frame) Frame {
	text := f.Text
	if f.HTTP != nil {
		masked := *f.HTTP
		masked.URL = w.secrets.URL(masked.URL)
		if f.From == Client {
			masked.Headers = w.secrets.RequestHeaders(masked.Headers)
		} else {
			masked.Headers = w.secrets.ResponseHeaders(masked.Headers)
		}
		if masked.Event == "endpoint" {
			text = w.secrets.URL(text)
		}
		f.HTTP = &masked
	}
	message, text := w.secrets.JSON(f.Msg), w.secrets.Text(text)
	f.Redacted = f.Redacted || message != f.Msg || text != f.Text
	f.Msg, f.Text = message, text
	return f
}

func (w *Writer) write(lines []byte) error {
	if _, err := w.file.Write(lines); err != nil {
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
