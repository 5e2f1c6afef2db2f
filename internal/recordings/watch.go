package recordings

import (
	"context"
	"iter"
	"time"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/session"
)

// Summarized is a recording with its summary, which is nil until it has been read.
type Summarized struct {
	Recording
	Summary *Summary
}

// Watch yields a folder's recordings about once a second until ctx ends, and sooner while it has summaries to add.
func Watch(ctx context.Context, path string, extensions *catalog.Catalog) iter.Seq[[]Summarized] {
	type known struct {
		summary *Summary
		size    int64
		fresh   time.Time // until when it will do, though the file grows
		busy    bool
	}
	type finished struct {
		path string
		known
	}
	return func(yield func([]Summarized) bool) {
		const readers = 2 // so that one huge recording does not hold up the rest
		folder, summaries, done, busy := &Folder{Path: path}, map[string]known{}, make(chan finished, readers), 0
		var listed []Recording
		for relist, shown := time.Now(), time.Now(); ctx.Err() == nil; {
			due := !time.Now().Before(relist)
			if due {
				listed, _ = folder.List() // A folder that is not there yet holds nothing.
				relist = time.Now().Add(time.Second)
			}
			all := make([]Summarized, len(listed))
			for i, r := range listed {
				k := summaries[r.Path]
				if all[i] = (Summarized{r, k.summary}); busy < readers && !k.busy && k.size != r.Size && time.Now().After(k.fresh) {
					k.busy, busy = true, busy+1
					summaries[r.Path] = k
					go func() {
						started := time.Now()
						summary, _ := r.Summarize(ctx, extensions)
						done <- finished{r.Path, known{&summary, r.Size, time.Now().Add(10 * time.Since(started)), false}}
					}()
				}
			}
			if due || busy == 0 || time.Since(shown) > 100*time.Millisecond {
				if shown = time.Now(); !yield(all) {
					return
				}
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Until(relist)):
			case f := <-done:
				summaries[f.path], busy = f.known, busy-1
			}
		}
	}
}

// Open is session.Open for a recording whose probe may be in another beside it.
func Open(path string, extensions *catalog.Catalog) (*session.Session, error) {
	s, err := session.Open(path, extensions)
	if err != nil {
		return nil, err
	}
	if probe := ProbeOf(path); probe != "" {
		_ = s.Borrow(probe) // The session is whole without it.
	}
	return s, nil
}
