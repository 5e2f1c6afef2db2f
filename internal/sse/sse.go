// Package sse reads server-sent events (HTML standard, "Interpreting an event stream").
package sse

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"
)

// MediaType is the Content-Type of an event stream.
const MediaType = "text/event-stream"

// Message is the type of an event that names none.
const Message = "message"

// Event is one event that has data.
type Event struct{ Type, Data string }

// Position is what a client needs to take up a stream again.
type Position struct {
	LastID string
	Retry  time.Duration // how long the server wants a client to wait first
}

// Reader reads the events of one connection.
type Reader struct {
	position *Position
	source   *bufio.Reader
	started  bool
	afterCR  bool
}

// NewReader returns a reader that keeps position up to date.
func NewReader(source io.Reader, position *Position) *Reader {
	return &Reader{position: position, source: bufio.NewReaderSize(source, 32<<10)}
}

// Next returns the next event that is not blank, or io.EOF. An event that the stream's end cuts short is dropped.
func (r *Reader) Next() (Event, error) {
	var data []string
	kind, id := "", r.position.LastID
	for {
		line, err := r.line()
		if err != nil {
			return Event{}, err
		}
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case line == "":
			r.position.LastID = id
			if text := strings.Join(data, "\n"); strings.TrimSpace(text) != "" {
				return Event{cmp.Or(kind, Message), text}, nil
			}
			kind, data = "", nil
		case name == "data":
			data = append(data, value)
		case name == "event":
			kind = value
		case name == "id" && !strings.Contains(value, "\x00"):
			id = value
		case name == "retry":
			if millis, err := strconv.ParseUint(value, 10, 32); err == nil {
				r.position.Retry = time.Duration(millis) * time.Millisecond
			}
		}
	}
}

// line reads up to CR, LF or CRLF. It never waits to see what follows a CR.
func (r *Reader) line() (string, error) {
	var line strings.Builder
	for {
		if _, err := r.source.Peek(1); err != nil {
			return "", err
		}
		arrived, _ := r.source.Peek(r.source.Buffered())
		if r.afterCR && arrived[0] == '\n' {
			r.afterCR = false
			_, _ = r.source.Discard(1)
			continue
		}
		end := bytes.IndexAny(arrived, "\r\n")
		r.afterCR = end >= 0 && arrived[end] == '\r'
		if end < 0 {
			line.Write(arrived)
			_, _ = r.source.Discard(len(arrived))
			continue
		}
		line.Write(arrived[:end])
		_, _ = r.source.Discard(end + 1)
		if !r.started {
			r.started = true
			return strings.TrimPrefix(line.String(), "\ufeff"), nil
		}
		return line.String(), nil
	}
}
