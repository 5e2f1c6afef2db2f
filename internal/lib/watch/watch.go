// Package watch reports which source files were saved.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	quietPeriod = 150 * time.Millisecond // joins the steps of one save, and the files of one build
	maxDelay    = 2 * time.Second        // for files that never stop changing
	maxFolders  = 10_000
)

// Watcher watches files and folders. Only one goroutine may use it.
type Watcher struct {
	events   *fsnotify.Watcher
	roots    []root
	excluded []string
	folders  map[string]bool
	files    map[string]stamp
}

// root is a path that the user named. It is watched even if it would be ignored inside another.
type root struct {
	path   string
	useGit bool // false if Git ignores the root itself, as it does a build's output
}

// stamp tells a file's versions apart.
type stamp struct{ modified, size int64 }

// New starts watching paths, apart from the excluded files and folders. The caller must close the watcher.
func New(ctx context.Context, paths, excluded []string) (*Watcher, error) {
	w := &Watcher{folders: map[string]bool{}, files: map[string]stamp{}}
	for _, path := range excluded {
		w.excluded = append(w.excluded, resolve(path))
	}
	var err error
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		return nil, explainLimit(err)
	}
	for _, path := range paths {
		if err := w.addRoot(ctx, path); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", path, err), w.Close())
		}
	}
	return w, nil
}

// Close stops watching.
func (w *Watcher) Close() error { return w.events.Close() }

func (w *Watcher) addRoot(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err != nil {
		return errors.Unwrap(err)
	}
	r := root{path: resolve(path)}
	parent := filepath.Dir(r.path)
	r.useGit = len(ignoredByGit(ctx, parent, []string{r.path})) == 0
	w.roots = append(w.roots, r)
	// An editor replaces a file, and a build replaces a folder. Only the parent sees that.
	if err := w.events.Add(parent); err != nil && !errors.Is(err, fs.ErrPermission) {
		return explainLimit(err)
	}
	_, err := w.scan(ctx, r, []string{r.path})
	return err
}

// Next waits until files are saved, added or removed, and returns their absolute paths in order.
func (w *Watcher) Next(ctx context.Context) (changed []string, err error) {
	for changed == nil {
		touched, err := w.collect(ctx)
		if err != nil {
			return nil, err
		}
		for _, r := range w.roots {
			inRoot := slices.DeleteFunc(slices.Clone(touched), func(path string) bool { return !contains(r.path, path) })
			found, err := w.scan(ctx, r, inRoot)
			if err != nil {
				return nil, err
			}
			changed = append(changed, found...)
		}
	}
	slices.Sort(changed)
	return changed, nil
}

// collect returns the paths of the next burst of events.
func (w *Watcher) collect(ctx context.Context) ([]string, error) {
	touched := map[string]bool{}
	var quiet, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return nil, cmp.Or(err, fsnotify.ErrClosed)
			}
			return slices.Concat(slices.Collect(maps.Keys(w.folders)), slices.Collect(maps.Keys(w.files))), nil
		case event := <-w.events.Events:
			if slices.ContainsFunc(w.roots, func(r root) bool { return contains(r.path, event.Name) }) &&
				!w.isExcluded(event.Name) {
				touched[event.Name] = true
				quiet = time.After(quietPeriod)
				overdue = cmp.Or(overdue, time.After(maxDelay))
			}
		case <-quiet:
			return slices.Collect(maps.Keys(touched)), nil
		case <-overdue:
			return slices.Collect(maps.Keys(touched)), nil
		}
	}
}

// scan compares paths, and all below them, with what was there before. It asks Git once for each level.
func (w *Watcher) scan(ctx context.Context, r root, paths []string) (changed []string, err error) {
	for len(paths) > 0 {
		var below []string
		for _, path := range w.withoutIgnored(ctx, r, paths) {
			info, err := os.Stat(path)
			switch {
			case err != nil:
				changed = append(changed, w.forget(path)...)
			case info.IsDir():
				entries, err := w.addFolder(path)
				if err != nil {
					return nil, err
				}
				below = append(below, entries...)
			case info.Mode().IsRegular() && !isCapture(path):
				if now := (stamp{info.ModTime().UnixNano(), info.Size()}); w.files[path] != now {
					w.files[path] = now
					changed = append(changed, path)
				}
			}
		}
		paths = below
	}
	return changed, nil
}

// addFolder watches a folder, and returns the paths in it. It follows no link, which could lead in a circle.
func (w *Watcher) addFolder(folder string) (paths []string, err error) {
	if resolve(folder) != folder {
		return nil, nil
	}
	w.folders[folder] = true
	if len(w.folders) > maxFolders {
		return nil, fmt.Errorf("there are more than %d folders; name the folder of the server's source", maxFolders)
	}
	if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
		return nil, explainLimit(err)
	}
	entries, _ := os.ReadDir(folder) // A folder that cannot be read holds no source.
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths, nil
}

// forget drops a path that is gone, and returns the files that went with it.
func (w *Watcher) forget(gone string) (files []string) {
	if _, known := w.files[gone]; known {
		delete(w.files, gone)
		return []string{gone}
	}
	if !w.folders[gone] {
		return nil
	}
	maps.DeleteFunc(w.folders, func(folder string, _ bool) bool { return contains(gone, folder) })
	for file := range w.files {
		if contains(gone, file) {
			delete(w.files, file)
			files = append(files, file)
		}
	}
	return files
}

// contains reports whether a path is a folder, or lies below it.
func contains(folder, path string) bool {
	const separator = string(filepath.Separator)
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator)
}

// resolve returns the absolute path without links, as far as it exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path) // Without a current folder, the path does not exist either.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func explainLimit(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return fmt.Errorf("the system allows no more watched files (%w); name a smaller folder", err)
	}
	return err
}
