package importer

import (
	"context"
	"errors"
)

// errPause means that a log has no more bytes for now.
var errPause = errors.New("the log pauses")

// Log is the input of a Conversion: a File or a Stream.
type Log interface {
	// read is io.Reader's Read. If it may pause, it returns errPause where it would wait, or at the end of a file.
	read(ctx context.Context, buffer []byte, mayPause bool) (int, error)
	// awaitChange waits after a pause, until read or isSettled has another answer.
	awaitChange(ctx context.Context) error
	rewind()
	// expectNoRewind lets a stream forget what it has read.
	expectNoRewind()
	isStream() bool
	// isSettled reports whether an unended line before the latest pause is likely to stay so.
	isSettled() bool
	isLive() bool
	progress() float64
	close()
}
