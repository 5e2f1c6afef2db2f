package recordings

import (
	"os"
	"time"
)

// Usage is how much a folder of recordings holds.
type Usage struct {
	Count  int
	Size   int64
	Oldest time.Time // when the oldest was last written to
}

// UsageOf measures a folder without opening a file in it. What cannot be read counts as nothing.
func UsageOf(folder string) Usage {
	usage := Usage{Oldest: time.Now()}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !mayBeRecording(entry) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue
		}
		usage.Count++
		usage.Size += info.Size()
		if info.ModTime().Before(usage.Oldest) {
			usage.Oldest = info.ModTime()
		}
	}
	return usage
}
