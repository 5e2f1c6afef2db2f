// Package longtext collects a text that arrives in parts and may be very long, such as a message with a file in it.
// That takes at most twice the text's size, where a buffer that grows by copying takes up to five times.
package longtext

import (
	"bytes"
	"io"
	"strings"
	"sync"
)

const (
	// maxReusedBytes is how much of its memory a Buffer uses again for the next text.
	maxReusedBytes = 8 << 20
	// maxReservedBytes bounds the memory that is reserved for a text on its sender's word.
	maxReservedBytes = 256 << 20
)

// Buffer holds the parts of one text after another. Its zero value is ready to use.
type Buffer struct {
	start  []byte
	rest   [][]byte // the parts that did not fit in start
	length int
}

// Add appends a copy of part.
func (b *Buffer) Add(part []byte) {
	b.length += len(part)
	if b.length > maxReusedBytes {
		b.rest = append(b.rest, bytes.Clone(part))
		return
	}
	if b.length > cap(b.start) {
		b.start = append(make([]byte, 0, min(2*b.length, maxReusedBytes)), b.start...)
	}
	b.start = append(b.start, part...)
}

// Write is Add for io.Copy. It never fails.
func (b *Buffer) Write(part []byte) (int, error) {
	b.Add(part)
	return len(part), nil
}

// Len returns the length of the text so far.
func (b *Buffer) Len() int { return b.length }

// Take returns the text with last appended, and empties the buffer.
func (b *Buffer) Take(last []byte) string {
	var text strings.Builder
	text.Grow(b.length + len(last))
	text.Write(b.start)
	for _, part := range b.rest {
		text.Write(part)
	}
	text.Write(last)
	*b = Buffer{start: b.start[:0]}
	return text.String()
}

type readBuffer [128 << 10]byte

var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// Read returns all of source, or with an error what came before it.
// Given the length to expect, such as a Content-Length, it holds the text only once.
func Read(source io.Reader, expected int64) (string, error) {
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	if expected <= 0 {
		var text Buffer
		_, err := io.CopyBuffer(&text, source, buffer[:])
		return text.Take(nil), err
	}
	var text strings.Builder
	text.Grow(int(min(expected, maxReservedBytes)))
	_, err := io.CopyBuffer(&text, source, buffer[:])
	return text.String(), err
}
