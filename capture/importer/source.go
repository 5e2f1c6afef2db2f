package importer

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxInflated = 1 << 30  // bytes that a gzipped log may grow to
	chunkSize   = 64 << 10 // bytes that are read or written at once
)

// source is a log as UTF-8 text with LF line ends.
// It keeps a failure for the conversion to report, so that a format sees only the end.
type source struct {
	text       io.Reader
	err        error
	compressed bool
	midLine    bool // the text so far does not end with a line break
	cut        bool // the gzip stream broke off
}

func newSource(log io.Reader, limit int64) (*source, error) {
	buffered := bufio.NewReaderSize(log, chunkSize)
	log = buffered
	magic, err := buffered.Peek(2)
	compressed := string(magic) == "\x1f\x8b"
	if compressed {
		inflated, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("its gzip header is damaged: %w", err)
		}
		log = &limitedReader{inflated, limit, limit}
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	decoded := transform.NewReader(log, unicode.BOMOverride(transform.Nop))
	return &source{text: transform.NewReader(decoded, &lineFeeds{}), compressed: compressed}, nil
}

func (s *source) Read(buffer []byte) (int, error) {
	n, err := s.text.Read(buffer)
	if n > 0 {
		s.midLine = buffer[n-1] != '\n'
	}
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

// lineFeeds ends every line with LF, whether the file has CR, CRLF, or CRLF that was converted twice.
type lineFeeds struct{ afterCR bool }

func (l *lineFeeds) Reset() { l.afterCR = false }

func (l *lineFeeds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for read < len(src) {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		next := src[read]
		if l.afterCR && (next == '\r' || next == '\n') {
			l.afterCR = next == '\r'
			read++
			continue
		}
		line, _, _ := bytes.Cut(src[read:], []byte("\r"))
		length := copy(dst[written:], line)
		l.afterCR = next == '\r'
		if l.afterCR {
			dst[written] = '\n'
			length = 1
		}
		written += length
		read += length
	}
	return written, read, nil
}

type limitedReader struct {
	inflated    io.Reader
	limit, left int64
}

func (l *limitedReader) Read(buffer []byte) (int, error) {
	n, err := l.inflated.Read(buffer)
	l.left -= int64(n)
	if l.left < 0 {
		return 0, fmt.Errorf("it unpacks to more than %d MiB, the limit for a gzipped file: gunzip it first",
			l.limit>>20)
	}
	return n, err
}
