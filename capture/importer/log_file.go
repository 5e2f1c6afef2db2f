package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/mcparley/mcparley/internal/lib/wait"
)

const (
	pollInterval = 100 * time.Millisecond
	// settleTime is how long the rest of a line is awaited. A log that a person saved often lacks its last line break.
	settleTime = 2 * time.Second
	// tailSize is how many bytes show that a file still has what was read from it.
	tailSize = 256
)

var (
	errTruncated = errors.New("it was truncated or rewritten while it was open; open it again to see the new lines")
	errRotated   = errors.New("it was renamed, replaced or removed while it was open, as when a host rotates its log; " +
		"open it again to see the new lines")
)

// fileLog is a regular file, to which a program may add lines.
type fileLog struct {
	file    *os.File
	offset  int64
	end     int64     // of all that was ever read
	tail    []byte    // the bytes before end
	grown   time.Time // when end last moved
	paused  bool      // at some time
	settled bool
	live    bool
}

// File returns the log in a regular file.
func File(file *os.File) Log { return &fileLog{file: file} }

func (f *fileLog) read(_ context.Context, buffer []byte, mayPause bool) (int, error) {
	n, err := f.file.ReadAt(buffer, f.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	if err := f.checkTail(); err != nil { // After the read, so that no byte of a new log passes for the old one's.
		return 0, err
	}
	f.offset += int64(n)
	if f.offset > f.end {
		f.tail = append(f.tail, buffer[n-int(min(f.offset-f.end, tailSize)):n]...)
		f.tail = f.tail[max(0, len(f.tail)-tailSize):]
		f.end = f.offset
		f.grown = time.Now()
		f.live = f.paused
	}
	if n > 0 {
		return n, nil
	}
	if !mayPause {
		return 0, io.EOF
	}
	info, err := f.file.Stat()
	f.paused = true
	f.settled = err == nil && f.isQuiet(info)
	return 0, cmp.Or(err, errPause)
}

func (f *fileLog) checkTail() error {
	now := make([]byte, len(f.tail))
	n, err := f.file.ReadAt(now, f.end-int64(len(now)))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !bytes.Equal(now[:n], f.tail) {
		return errTruncated
	}
	return nil
}

// isQuiet also goes by our own clock, since that of a file server may be ahead.
func (f *fileLog) isQuiet(info os.FileInfo) bool {
	return time.Since(info.ModTime()) > settleTime || time.Since(f.grown) > settleTime
}

func (f *fileLog) awaitChange(ctx context.Context) error {
	for wait.For(ctx, pollInterval) == nil {
		named, nameErr := os.Stat(f.file.Name()) // First, so that the last lines before a rotation are read.
		info, err := f.file.Stat()
		if err = cmp.Or(err, f.checkTail()); err != nil {
			return err
		}
		if info.Size() > f.end || !f.settled && f.isQuiet(info) {
			return nil
		}
		if f.settled && (nameErr != nil || !os.SameFile(info, named)) {
			return errRotated
		}
	}
	return ctx.Err()
}

// progress stays below 1, which is for a conversion that has caught up.
func (f *fileLog) progress() float64 {
	info, err := f.file.Stat()
	if err != nil {
		return 0
	}
	return float64(f.offset) / float64(max(f.offset, info.Size())+1)
}

func (f *fileLog) rewind()         { f.offset = 0 }
func (f *fileLog) expectNoRewind() {}
func (f *fileLog) isStream() bool  { return false }
func (f *fileLog) isSettled() bool { return f.settled }
func (f *fileLog) isLive() bool    { return f.live }
func (f *fileLog) close()          { _ = f.file.Close() }
