package recordings

import (
	"context"
	"time"

	"github.com/mcparley/mcparley/decode/catalog"
)

// Summarized is a recording with its summary, which is nil until it has been read.
type Summarized struct {
	Recording
	Summary *Summary
	Err     error // why the summary is empty
}

const (
	maxReaders   = 2  // so that one huge recording does not hold up the rest
	rereadFactor = 10 // a growing recording is reread after this many times its reading time
)

// summarizer reads recordings in the background. Its maps are by path.
type summarizer struct {
	extensions *catalog.Catalog
	wanted     map[string]bool
	readings   map[string]reading
	busy       map[string]bool
	done       chan reading // for finish
}

// reading is the summary of a recording whose files had a certain size.
type reading struct {
	path       string
	size       int64
	summary    *Summary
	err        error
	validUntil time.Time // even if the file grows
}

func newSummarizer(extensions *catalog.Catalog) *summarizer {
	return &summarizer{
		extensions: extensions,
		wanted:     map[string]bool{},
		readings:   map[string]reading{},
		busy:       map[string]bool{},
		done:       make(chan reading, maxReaders),
	}
}

func (s *summarizer) want(paths []string) {
	clear(s.wanted)
	for _, path := range paths {
		s.wanted[path] = true
	}
}

func (s *summarizer) isIdle() bool { return len(s.busy) == 0 }

// start begins to read the wanted recordings whose summaries are missing or stale.
func (s *summarizer) start(ctx context.Context, listed []Recording) {
	for _, r := range listed {
		if len(s.busy) == maxReaders {
			return
		}
		if s.wanted[r.Path] && !s.busy[r.Path] && s.isStale(r) {
			s.busy[r.Path] = true
			go s.read(ctx, r)
		}
	}
}

func (s *summarizer) isStale(r Recording) bool {
	last := s.readings[r.Path]
	return last.size != sizeOfFiles(r) && time.Now().After(last.validUntil)
}

// sizeOfFiles also changes when a recording gains or loses its discover file.
func sizeOfFiles(r Recording) (size int64) {
	for _, file := range r.Files() {
		size += file.Size
	}
	return size
}

func (s *summarizer) read(ctx context.Context, r Recording) {
	started := time.Now()
	summary, err := r.Summarize(ctx, s.extensions)
	validUntil := time.Now().Add(rereadFactor * time.Since(started))
	s.done <- reading{path: r.Path, size: sizeOfFiles(r), summary: &summary, err: err, validUntil: validUntil}
}

func (s *summarizer) finish(r reading) {
	s.readings[r.path] = r
	delete(s.busy, r.path)
}

// withSummaries returns the recordings with the summaries so far.
func (s *summarizer) withSummaries(listed []Recording) []Summarized {
	all := make([]Summarized, len(listed))
	for i, r := range listed {
		last := s.readings[r.Path]
		all[i] = Summarized{Recording: r, Summary: last.summary, Err: last.err}
	}
	return all
}
