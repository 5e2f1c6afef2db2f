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

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/longtext"
)

// MediaType is the Content-Type of an event stream.
const MediaType = "text/event-stream"

// Message is the type of an event that names none.
const Message = "message"

// Endpoint is the type of the event in which an HTTP+SSE server names the URL for its client's messages.
const Endpoint = "endpoint"

// Event is one event. A blank one has no Type and no Data, but may still prepare a client to resume the stream.
type Event struct {
	Type, Data string
	ID         string        // its own id field
	Retry      time.Duration // its own retry field
}

// Position is what a client needs to resume a stream.
type Position struct {
	LastID string
	Retry  time.Duration // how long the server wants a client to wait first
}

// Block is a part of a stream that ends between events. Joined together, the blocks are the stream's exact bytes.
type Block struct {
	Text string
	Event
	Overlong bool // an event passed the limit here; it comes in several blocks, none with an Event
}

// Reader reads the events of one connection.
type Reader struct {
	// Limit, if set, bounds the size of an event.
	Limit int

	position *Position
	source   *bufio.Reader
	block    longtext.Buffer // under way

	started  bool // the first block is read, so no byte-order mark can follow
	afterCR  bool // the last byte was a CR, so an LF that follows belongs to it
	midLine  bool // the last line has no line break yet
	inEvent  bool // an event has begun, and no blank line has ended it
	skipping bool // that event passed Limit
}

// NewReader returns a reader that keeps position up to date.
func NewReader(source io.Reader, position *Position) *Reader {
	return &Reader{position: position, source: bufio.NewReaderSize(source, 32<<10)}
}

// Next returns the next event that is not blank, or io.EOF. An event that the stream's end cuts short is dropped.
func (r *Reader) Next() (Event, error) {
	for {
		if block, err := r.NextBlock(); err != nil || block.Type != "" {
			return block.Event, err
		}
	}
}

// NextBlock returns the next block as soon as it has arrived. With an error, it returns the bytes that were left.
func (r *Reader) NextBlock() (Block, error) {
	for {
		if _, err := r.source.Peek(1); err != nil {
			return Block{Text: r.block.Take(nil)}, err
		}
		arrived, _ := r.source.Peek(r.source.Buffered())
		length := r.scan(arrived)
		r.block.Add(arrived[:length])
		_, _ = r.source.Discard(length)
		ended := !r.inEvent && !r.midLine
		switch {
		case r.skipping || r.Limit > 0 && r.block.Len() > r.Limit:
			block := Block{Text: r.block.Take(nil), Overlong: !r.skipping}
			r.skipping = !ended
			return block, nil
		case ended:
			text := r.block.Take(nil)
			return Block{Text: text, Event: r.parse(text)}, nil
		}
	}
}

// scan reads up to one line, ended by CR, LF or CRLF, and returns its length.
// It never waits to see what follows a CR.
func (r *Reader) scan(arrived []byte) int {
	if r.afterCR && arrived[0] == '\n' {
		r.afterCR = false
		return 1
	}
	line, _, ended := bytes.Cut(arrived, []byte("\n"))
	line, _, r.afterCR = bytes.Cut(line, []byte("\r"))
	if !r.midLine {
		r.inEvent = len(line) > 0 && (r.inEvent || line[0] != ':')
	}
	r.midLine = !ended && !r.afterCR
	switch {
	case r.midLine:
		return len(line)
	case bytes.HasPrefix(arrived[len(line):], []byte("\r\n")):
		r.afterCR = false
		return len(line) + 2
	}
	return len(line) + 1
}

const byteOrderMark = "\ufeff"

func (r *Reader) parse(block string) Event {
	if !r.started {
		r.started = true
		block = strings.TrimPrefix(block, byteOrderMark)
	}
	var event Event
	var data []string
	kind := ""
	for lines := range strings.SplitSeq(block, "\n") {
		for line := range strings.SplitSeq(lines, "\r") {
			name, value, _ := strings.Cut(line, ":")
			value = strings.TrimPrefix(value, " ")
			switch {
			case name == "data":
				data = append(data, value)
			case name == "event":
				kind = value
			case name == "id" && !strings.Contains(value, "\x00"):
				event.ID = strings.Clone(value)
				r.position.LastID = event.ID
			case name == "retry":
				if millis, err := strconv.ParseUint(value, 10, 32); err == nil {
					event.Retry = time.Duration(millis) * time.Millisecond
					r.position.Retry = event.Retry
				}
			}
		}
	}
	if text := strings.Join(data, "\n"); strings.TrimSpace(text) != "" {
		event.Type = cmp.Or(kind, Message)
		event.Data = text
	}
	return event
}

var endedLine = lazy.Regexp("[^\r\n]+(\r\n|\r|\n)")

// WithData returns the block's text with one line of data in place of its own.
func (b Block) WithData(data string) string {
	replaced := false
	return endedLine().ReplaceAllStringFunc(b.Text, func(line string) string {
		content := strings.TrimRight(line, "\r\n")
		name, _, _ := strings.Cut(content, ":")
		switch {
		case strings.TrimPrefix(name, byteOrderMark) != "data":
			return line
		case replaced:
			return ""
		}
		replaced = true
		return name + ": " + data + line[len(content):]
	})
}
