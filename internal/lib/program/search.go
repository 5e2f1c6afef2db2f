package program

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Search is what decides which file a host runs for the name of a program.
type Search struct {
	Dir        string // the working folder; empty means ours
	Path       string // the value of PATH
	Extensions string // the value of PATHEXT, which only Windows has
}

// Find returns the absolute path of the file that runs for a name.
func (s Search) Find(name string) (path string, found bool) {
	for _, candidate := range s.candidates(name) {
		if !isRooted(candidate) {
			candidate = filepath.Join(s.Dir, candidate)
		}
		absolute, err := filepath.Abs(candidate)
		if err != nil {
			continue
		}
		if path, found := executable(absolute, s.Extensions); found {
			return path, true
		}
	}
	return "", false
}

func (s Search) candidates(name string) (paths []string) {
	if filepath.Base(name) != name {
		return []string{name}
	}
	if _, forbidden := os.LookupEnv("NoDefaultCurrentDirectoryInExePath"); runtime.GOOS == "windows" && !forbidden {
		paths = append(paths, name) // Windows looks in the working folder first.
	}
	for _, folder := range filepath.SplitList(s.Path) {
		if folder != "" || runtime.GOOS != "windows" {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// isRooted is true of an absolute path, and on Windows of \tools\server and C:server too.
func isRooted(path string) bool {
	return filepath.VolumeName(path) != "" || strings.HasPrefix(filepath.ToSlash(path), "/")
}
