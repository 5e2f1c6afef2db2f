package yamlfile

import (
	"embed"
	"io/fs"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// ParseEmbedded parses the program's own files, in the order of their names. It uses every core, since the first
// screen waits for it. It panics on an error, which a test of those files finds.
func ParseEmbedded[T any](files embed.FS, pattern string, parse func(name string, text []byte) (T, error)) []T {
	names, _ := fs.Glob(files, pattern)
	parsed := make([]T, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			text, _ := files.ReadFile(name)
			parsed[i], err = parse(name, text)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
	return parsed
}
