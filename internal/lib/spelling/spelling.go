// Package spelling finds the name that someone meant to write.
// It ignores letter case, dashes and underscores, and counts two swapped letters as one edit.
package spelling

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxCompared keeps a long string from a peer out of the comparisons.
const maxCompared = 100 // bytes

// IsSame reports whether two names differ only in letter case, dashes and underscores.
func IsSame(a, b string) bool {
	for {
		a = strings.TrimLeft(a, "_-")
		b = strings.TrimLeft(b, "_-")
		if a == "" || b == "" {
			return a == b
		}
		letterA, sizeA := utf8.DecodeRuneInString(a)
		letterB, sizeB := utf8.DecodeRuneInString(b)
		if unicode.ToLower(letterA) != unicode.ToLower(letterB) {
			return false
		}
		a = a[sizeA:]
		b = b[sizeB:]
	}
}

// IsTypo is the strict test, for a name that may be lawful as it is. It allows one edit, and two in a very long name.
func IsTypo(written, intended string) bool {
	const veryLong = 16
	edits := distance(written, intended)
	return edits <= 1 || edits == 2 && utf8.RuneCountInString(intended) >= veryLong
}

// IsClose is the loose test, for a name that is known to be wrong. It allows more edits in a longer name.
func IsClose(written, intended string) bool {
	const lettersPerEdit = 6
	maxEdits := 1 + utf8.RuneCountInString(intended)/lettersPerEdit
	return utf8.RuneCountInString(written) > 1 && distance(written, intended) <= maxEdits
}

// Closest returns the nearest of the names if it IsClose, and "" otherwise.
func Closest(written string, names []string) string {
	if nearest := Nearest(written, names, 1); len(nearest) == 1 && IsClose(written, nearest[0]) {
		return nearest[0]
	}
	return ""
}

// Nearest returns up to count names, the nearest first, however far they are.
func Nearest(written string, names []string, count int) []string {
	distances := map[string]int{}
	for _, name := range names {
		distances[name] = distance(written, name)
	}
	nearest := slices.SortedStableFunc(slices.Values(names), func(a, b string) int {
		return cmp.Compare(distances[a], distances[b])
	})
	return nearest[:min(count, len(nearest))]
}

func distance(a, b string) int {
	a = letters(a)
	b = letters(b)
	if isSwapped(a, b) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

var separators = strings.NewReplacer("_", "", "-", "")

func letters(name string) string {
	return separators.Replace(strings.ToLower(name[:min(len(name), maxCompared)]))
}

func isSwapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
