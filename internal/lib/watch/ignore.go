package watch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// ignoredNames are folders of dependencies, caches and version control.
var ignoredNames = []string{
	".git", ".hg", ".svn", ".jj", ".idea", ".DS_Store", "node_modules", "vendor", ".yarn", ".gradle",
	".venv", "venv", "site-packages", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox",
}

// scratchFile matches the swap, lock and backup files of Vim, Emacs and JetBrains, and our own drafts.
var scratchFile = lazy.Regexp(`~$|^\..*\.sw[a-x]$|^\.#|^#.*#$|___jb_\w+___$|^\.mcparley-`)

func (w *Watcher) isExcluded(path string) bool {
	return slices.ContainsFunc(w.excluded, func(excluded string) bool { return contains(excluded, path) })
}

func (w *Watcher) withoutIgnored(ctx context.Context, r root, paths []string) []string {
	paths = slices.DeleteFunc(paths, func(path string) bool {
		name := filepath.Base(path)
		isIgnoredName := slices.Contains(ignoredNames, name) || scratchFile().MatchString(name)
		return path != r.path && (isIgnoredName || w.isExcluded(path))
	})
	if !r.useGit || len(paths) == 0 {
		return paths
	}
	ignored := ignoredByGit(ctx, r.path, paths)
	return slices.DeleteFunc(paths, func(path string) bool { return ignored[path] })
}

// ignoredByGit asks Git itself, which knows nested and global rules. Without Git or a repository, nothing is ignored.
func ignoredByGit(ctx context.Context, folder string, paths []string) map[string]bool {
	// Without the index, Git runs no file monitor, and accepts paths inside a submodule.
	git := exec.CommandContext(ctx, "git", "-C", folder, "check-ignore", "--no-index", "--stdin", "-z")
	git.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	output, _ := git.Output()
	ignored := map[string]bool{}
	for path := range strings.FieldsFuncSeq(string(output), func(r rune) bool { return r == 0 }) {
		ignored[path] = true
	}
	return ignored
}

// isCapture reports whether mcparley recorded a file, in this run or in another.
func isCapture(path string) bool {
	const start = `{"mcparley":`
	if filepath.Ext(path) != ".jsonl" {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(start))
	_, err = file.Read(head)
	return err == nil && string(head) == start
}
