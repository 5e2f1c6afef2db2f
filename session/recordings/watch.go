package recordings

import (
	"context"
	"iter"
	"os"
	"time"

	"github.com/mcparley/mcparley/decode/catalog"
)

// Listing is what a folder holds.
type Listing struct {
	Recordings []Summarized
	Partial    bool // older recordings have not been listed yet
}

const (
	maxFirstFiles = 100                    // enough to fill a screen
	yieldEvery    = 100 * time.Millisecond // at most, while summaries come in
	pollEvery     = time.Second
	pausePerFile  = time.Millisecond // between two listings of a folder that has gained and lost no file
)

// Watch yields a folder's recordings about once a second until ctx ends, and sooner while it has summaries to add.
// It summarises only the recordings whose paths came last from wanted.
func Watch(ctx context.Context, path string, extensions *catalog.Catalog, wanted <-chan []string) iter.Seq[Listing] {
	return func(yield func(Listing) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop() // It ends the readings.
		w := &watcher{folder: Folder{Path: path}}
		w.listNewest()
		s := newSummarizer(extensions)
		poll := time.After(yieldEvery)
		var pause <-chan time.Time // nil once the next yield may come
		hasNews := true
		for ctx.Err() == nil {
			s.start(ctx, w.recordings)
			if hasNews && (s.isIdle() || pause == nil) {
				if !yield(Listing{Recordings: s.withSummaries(w.recordings), Partial: w.partial}) {
					return
				}
				pause = time.After(yieldEvery)
				hasNews = false
			}
			select {
			case <-ctx.Done():
				return
			case paths := <-wanted:
				s.want(paths)
			case <-pause:
				pause = nil
			case <-poll:
				w.refresh()
				poll = time.After(pollEvery)
				hasNews = true
			case r := <-s.done:
				s.finish(r)
				hasNews = true
			}
		}
	}
}

// watcher keeps the listing of a folder up to date. A folder that is not there yet holds nothing.
type watcher struct {
	folder     Folder
	recordings []Recording
	partial    bool
	modified   time.Time // the folder's, when it was listed
	validUntil time.Time // unless the folder is modified
}

// listNewest lists the last files by name, since a recording's name starts with its time.
func (w *watcher) listNewest() {
	entries, _ := os.ReadDir(w.folder.Path)
	older := max(0, len(entries)-maxFirstFiles)
	w.recordings = w.folder.list(entries[older:])
	w.partial = older > 0
}

// refresh lists the whole folder, if that is due.
func (w *watcher) refresh() {
	var modified time.Time
	if info, err := os.Stat(w.folder.Path); err == nil {
		modified = info.ModTime()
	}
	if modified.Equal(w.modified) && time.Now().Before(w.validUntil) {
		return
	}
	w.recordings, _ = w.folder.List()
	w.partial = false
	w.modified = modified
	w.validUntil = time.Now().Add(time.Duration(len(w.recordings)) * pausePerFile)
}
