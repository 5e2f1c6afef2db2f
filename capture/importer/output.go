package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcparley/mcparley/capture"
)

// output is a temporary capture of which a part may be written a second time.
// The same bytes again change nothing. Other bytes replace the rest of the file, once its reader has agreed.
type output struct {
	file      *os.File
	size      int64
	next      position // of the next Write
	existing  []byte   // a buffer
	err       error    // the first failure
	hasReader bool
	revisions chan revision
	cancelled <-chan struct{}
}

type position struct {
	offset int64
	lines  int // that end before the offset
}

// revision asks the capture's reader to forget what follows some frames.
type revision struct {
	keptFrames int
	truncate   func()
}

func newOutput() (*output, error) {
	file, err := os.CreateTemp("", "mcparley-*.jsonl")
	if err != nil {
		return nil, err
	}
	capture.Hold(file)
	o := &output{file: file, revisions: make(chan revision)}
	if _, err := o.Write([]byte(plainHeader + "\n")); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	o.rewind()
	return o, nil
}

func (o *output) rewind() { o.next = position{} }

func (o *output) Write(text []byte) (int, error) {
	same := o.countSame(text)
	o.advance(text[:same])
	if same < len(text) && o.cut() == nil {
		_, err := o.file.WriteAt(text[same:], o.next.offset)
		o.fail(err)
		o.advance(text[same:])
		o.size = o.next.offset
	}
	if o.err != nil {
		return 0, o.err
	}
	return len(text), nil
}

// writeProvisional ends the file with records that the next Write starts over.
func (o *output) writeProvisional(records []byte) error {
	start := o.next
	_, err := o.Write(records)
	err = cmp.Or(err, o.cut())
	o.next = start
	return err
}

// countSame returns how many bytes at the start of text the file already has.
func (o *output) countSame(text []byte) (same int) {
	o.existing = append(o.existing[:0], text[:min(int64(len(text)), o.size-o.next.offset)]...)
	_, err := o.file.ReadAt(o.existing, o.next.offset)
	o.fail(err)
	for same < len(o.existing) && o.existing[same] == text[same] {
		same++
	}
	return same
}

func (o *output) advance(text []byte) {
	o.next.offset += int64(len(text))
	o.next.lines += bytes.Count(text, []byte("\n"))
}

// cut ends the file at the place of the next Write.
func (o *output) cut() error {
	if o.next.offset == o.size || o.err != nil {
		return o.err
	}
	o.size = o.next.offset
	truncated := make(chan error, 1)
	truncate := func() { truncated <- o.file.Truncate(o.size) }
	if o.hasReader {
		select {
		case o.revisions <- revision{keptFrames: o.next.lines - 1, truncate: truncate}:
		case <-o.cancelled:
			truncated <- context.Canceled
		}
	} else {
		truncate()
	}
	o.fail(<-truncated)
	return o.err
}

func (o *output) grantRevision(forget func(keptFrames int)) {
	select {
	case r := <-o.revisions:
		forget(r.keptFrames)
		r.truncate()
	default:
	}
}

func (o *output) fail(err error) {
	if err != nil && o.err == nil {
		o.err = fmt.Errorf("cannot write a temporary copy: %w", err)
	}
}
