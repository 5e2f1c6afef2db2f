package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/mcparley/mcparley/internal/home"
)

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// Record starts a capture among the user's recordings, named after the time and the header's label.
func Record(header Header) (*Writer, error) {
	if err := os.MkdirAll(home.Recordings(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	name := fmt.Sprintf("%s-%.40s.jsonl", time.Now().Format("20060102-150405"), unsafeInName.ReplaceAllString(header.Label, "-"))
	return Create(filepath.Join(home.Recordings(), name), header)
}

// Newest returns the path of the recording that was written to last.
func Newest() (string, error) {
	entries, _ := os.ReadDir(home.Recordings())
	var newest os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && filepath.Ext(info.Name()) == ".jsonl" && (newest == nil || !info.ModTime().Before(newest.ModTime())) {
			newest = info
		}
	}
	if newest == nil {
		return "", fmt.Errorf("there is no recording in %s yet: name a file, or try `mcparley demo`", home.Recordings())
	}
	return filepath.Join(home.Recordings(), newest.Name()), nil
}
