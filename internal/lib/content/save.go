package content

import (
	"cmp"
	"errors"
	"mime"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

const maxStemLength = 60

// extensions is short on purpose: a server must not choose one that the system would run.
var extensions = map[string]string{
	"application/gzip": ".gz", "application/json": ".json", "application/pdf": ".pdf", "application/zip": ".zip",
	"audio/mpeg": ".mp3", "audio/ogg": ".ogg", "audio/wav": ".wav", "video/mp4": ".mp4",
	"image/gif": ".gif", "image/jpeg": ".jpg", "image/png": ".png", "image/svg+xml": ".svg", "image/webp": ".webp",
	"text/csv": ".csv", "text/html": ".html", "text/markdown": ".md", "text/plain": ".txt",
}

var (
	unsafeCharacters = lazy.Regexp(`[^A-Za-z0-9_]+`)
	deviceName       = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`) // Windows opens these in any folder.
)

// FileName suggests a name that is safe on any system, and names no folder.
func (b Block) FileName() string {
	base := path.Base(b.URI)
	stem := unsafeCharacters().ReplaceAllString(strings.TrimSuffix(base, path.Ext(base)), "-")
	stem = strings.Trim(stem[:min(len(stem), maxStemLength)], "-")
	if stem == "" || deviceName().MatchString(stem) {
		stem = "content"
	}
	mediaType, _, _ := mime.ParseMediaType(b.MediaType)
	switch {
	case b.JSON.Exists():
		return stem + ".json"
	case b.Kind == Binary:
		return stem + cmp.Or(extensions[mediaType], ".bin")
	case b.Kind == Text:
		return stem + cmp.Or(extensions[mediaType], ".txt")
	}
	return stem + ".txt"
}

// Save writes the block into a folder and returns the file's path. A name that is taken gets a number.
func (b Block) Save(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := files.Create(filepath.Join(folder, b.FileName()))
	if err != nil {
		return "", err
	}
	_, err = file.Write(b.Data())
	return file.Name(), errors.Join(err, file.Close())
}
