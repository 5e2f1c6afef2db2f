// Package recordings lists, summarises and deletes the user's recordings.
package recordings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/session"
)

// Recording is one conversation. Its Label and By come from a file: sanitise them before showing them.
type Recording struct {
	Path, Label, By  string
	Started, Written time.Time
	Live             bool
	Size             int64
	Discover         *Recording // where the host's server/discover went, if it sent that to a copy of the server
}

// Open is session.Open for a recording whose server/discover may be in another beside it.
func Open(path string, extensions *catalog.Catalog) (*session.Session, error) {
	s, err := session.Open(path, extensions)
	if err != nil {
		return nil, err
	}
	if discoverFile := DiscoverFileOf(path); discoverFile != "" {
		_ = s.Prepend(discoverFile) // The session is whole without it.
	}
	return s, nil
}

// List lists the user's own folder of recordings, once.
func List() ([]Recording, error) { return (&Folder{Path: home.Recordings()}).List() }

// Folder lists the recordings in a folder. Listing again reads only the files that are new, changed or live.
// It is not safe for concurrent use.
type Folder struct {
	Path string

	seen map[string]listed
}

type listed struct {
	recording Recording
	opening   opening
}

// List returns the recordings, the latest to start first, with each discover file attached to its session.
// It leaves out any file that is not a capture.
func (f *Folder) List() ([]Recording, error) {
	entries, err := os.ReadDir(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return f.list(entries), nil
}

func (f *Folder) list(entries []fs.DirEntry) []Recording {
	seen := make(map[string]listed, len(entries))
	all := make([]Recording, 0, len(entries))
	openings := make([]opening, 0, len(entries))
	for _, entry := range entries {
		if l, isCapture := f.read(entry); isCapture {
			seen[l.recording.Path] = l
			all = append(all, l.recording)
			openings = append(openings, l.opening)
		}
	}
	f.seen = seen
	discoverFiles := pairOpenings(openings)
	attached := map[string]bool{}
	for i := range all {
		if path, found := discoverFiles[all[i].Path]; found {
			all[i].Discover = new(seen[path].recording)
			attached[path] = true
		}
	}
	all = slices.DeleteFunc(all, func(r Recording) bool { return attached[r.Path] })
	slices.SortFunc(all, func(a, b Recording) int {
		return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(a.Path, b.Path))
	})
	return all
}

func mayBeRecording(entry fs.DirEntry) bool {
	return entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".jsonl"
}

func (f *Folder) read(entry fs.DirEntry) (l listed, isCapture bool) {
	if !mayBeRecording(entry) {
		return l, false
	}
	info, err := entry.Info()
	if err != nil {
		return l, false
	}
	path := filepath.Join(f.Path, entry.Name())
	if l, found := f.seen[path]; found && !l.recording.Live && l.recording.unchanged(info) {
		return l, true
	}
	reader, err := capture.Open(path)
	if err != nil {
		return l, false
	}
	defer reader.Close()
	r := Recording{
		Path:    path,
		Label:   reader.Header.Label,
		By:      reader.Header.By,
		Started: reader.Header.Started,
		Written: info.ModTime(),
		Live:    reader.Live(),
		Size:    info.Size(),
	}
	return listed{r, readOpening(path)}, true
}

func (r Recording) unchanged(info fs.FileInfo) bool {
	return r.Size == info.Size() && r.Written.Equal(info.ModTime())
}

// Files returns the recording and its discover file, if it has one.
func (r Recording) Files() []Recording {
	if r.Discover == nil {
		return []Recording{r}
	}
	return []Recording{r, *r.Discover}
}

// Delete removes the recording and its discover file.
// It keeps one that is live, or has been written to since it was listed.
func (r Recording) Delete() error {
	for _, file := range r.Files() {
		reader, err := capture.Open(file.Path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s is kept: %w", file.Path, err)
		}
		live := reader.Live()
		_ = reader.Close()
		if info, err := os.Lstat(file.Path); live || err != nil || !file.unchanged(info) {
			return fmt.Errorf("%s is kept: it is live, or has just changed", file.Path)
		}
		if err := os.Remove(file.Path); err != nil {
			return err
		}
	}
	return nil
}
