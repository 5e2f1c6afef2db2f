package foreign

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxInflated = 1 << 30 // bytes that a gzipped log may grow to

// source is a log as UTF-8 text. It keeps a failure for Convert to report, so that a format sees only the end.
type source struct {
	text io.Reader
	err  error
	cut  bool // the gzip stream broke off
}

func newSource(log io.Reader, limit int64) (*source, error) {
	buffered := bufio.NewReader(log)
	log = buffered
	if magic, err := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		inflated, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("its gzip header is damaged: %w", err)
		}
		log = &limited{inflated, limit, limit}
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return &source{text: transform.NewReader(log, unicode.BOMOverride(transform.Nop))}, nil
}

func (s *source) Read(buffer []byte) (int, error) {
	n, err := s.text.Read(buffer)
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		s.cut = true
	default:
		s.err = err
	}
	return n, io.EOF
}

type limited struct {
	inflated    io.Reader
	limit, left int64
}

func (l *limited) Read(buffer []byte) (int, error) {
	n, err := l.inflated.Read(buffer)
	l.left -= int64(n)
	if l.left < 0 {
		return 0, fmt.Errorf("it unpacks to more than %d MiB, the limit for a gzipped file: gunzip it first", l.limit>>20)
	}
	return n, err
}
