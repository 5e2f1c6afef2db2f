package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/spelling"

	"github.com/kballard/go-shellquote"
)

// similarNames returns the names that contain what was typed, or else the closest name.
func similarNames(typed string, names []string) []string {
	containing := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(typed) < 3 || !strings.Contains(name, typed)
	})
	if meant := spelling.Closest(typed, names); meant != "" && len(containing) == 0 {
		return []string{meant}
	}
	return containing[:min(len(containing), maxSuggestions)]
}

const maxSuggestions = 3

// didYouMean puts suggestions, if there are any, before another sentence.
func didYouMean(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("did you mean %s? ", strings.Join(names, " or "))
}

// shellPath quotes a path in a command that the user may paste.
// Every platform takes forward slashes, which need no quotes.
func shellPath(path string) string { return shellquote.Join(filepath.ToSlash(path)) }
