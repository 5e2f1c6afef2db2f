package recordings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var unsafeInName = lazy.Regexp(`[^A-Za-z0-9_-]+`)

var recorded atomic.Bool

// Recorded reports whether this program has called Record.
func Recorded() bool { return recorded.Load() }

// Record starts a capture among the user's recordings, named after the time and the header's label.
func Record(header capture.Header) (*capture.Writer, error) {
	recorded.Store(true)
	if err := os.MkdirAll(home.Recordings(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	label := unsafeInName().ReplaceAllString(header.Label, "-")
	name := fmt.Sprintf("%s-%.40s.jsonl", time.Now().Format(timeStamp), label)
	return capture.Create(filepath.Join(home.Recordings(), name), header)
}

// Newest returns the path of the recording that was written to last.
// If that one holds only a host's server/discover, it returns the session that followed.
func Newest() (string, error) {
	entries, _ := os.ReadDir(home.Recordings())
	var newest os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(info.Name()) != ".jsonl" {
			continue
		}
		if newest == nil || !info.ModTime().Before(newest.ModTime()) {
			newest = info
		}
	}
	if newest == nil {
		return "", fmt.Errorf("there is no recording in %s yet: name a file, or try `mcparley demo`", home.Recordings())
	}
	path := filepath.Join(home.Recordings(), newest.Name())
	return cmp.Or(sessionFileOf(path), path), nil
}
