package session

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
)

// Open opens a capture, without reading its frames yet: call Load or Follow.
func Open(path string, extensions *catalog.Catalog) (*Session, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		reader, err := capture.Open(path)
		if err == nil {
			return newSession(path, reader, extensions, func() {}), nil
		} else if !errors.Is(err, capture.ErrNotCapture) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file, extensions)
}

// Read is Open for a stream, which it spools to a temporary capture.
func Read(name string, stream io.Reader, extensions *catalog.Catalog) (*Session, error) {
	spool, err := os.CreateTemp("", "mcparley-*.jsonl")
	if err != nil {
		return nil, err
	}
	remove := func() { _ = os.Remove(spool.Name()) }
	_, err = io.Copy(spool, transform.NewReader(stream, unicode.BOMOverride(transform.Nop)))
	var reader *capture.Reader
	if err = errors.Join(err, spool.Close()); err == nil {
		reader, err = capture.Open(spool.Name())
	}
	if err != nil {
		remove()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return newSession(name, reader, extensions, remove), nil
}
