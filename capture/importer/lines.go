package importer

import (
	"bufio"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const (
	maxPrefixLength = 400 // bytes of a line that a pattern is tried on
	indentation     = " \t\ufeff"
)

// lines yields each line without its line break.
func lines(text *bufio.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			line, _ := text.ReadString('\n')
			if line == "" || !yield(strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n")) {
				return
			}
		}
	}
}

var colourCodes = lazy.Regexp(`\x1b\[[0-9;]*m`)

// plainLine undoes what a terminal, a web page or a chat did to a line: colours, and no-break spaces in its prefix.
// A line with such a space only inside its JSON or its quotes keeps it.
func plainLine(line string) string {
	if strings.Contains(line, "\x1b") {
		line = colourCodes().ReplaceAllLiteralString(line, "")
	}
	prefix := line[:min(len(line), maxPrefixLength)]
	if at := strings.IndexAny(prefix, "\u00a0{\"'"); at >= 0 && strings.HasPrefix(prefix[at:], "\u00a0") {
		return strings.ReplaceAll(line, "\u00a0", " ")
	}
	return line
}

// cutPrefix splits a line into the groups of a pattern that matches its start, and the rest.
func cutPrefix(pattern func() *regexp.Regexp, line string) (groups []string, rest string) {
	line = strings.TrimLeft(line, indentation)
	groups = pattern().FindStringSubmatch(line[:min(len(line), maxPrefixLength)])
	if groups == nil {
		return nil, ""
	}
	return groups, line[len(groups[0]):]
}

// startsWith returns a test of whether a line's start matches a pattern.
func startsWith(pattern func() *regexp.Regexp) func(line string) bool {
	return func(line string) bool {
		return pattern().MatchString(strings.TrimLeft(plainLine(line[:min(len(line), maxPrefixLength)]), indentation))
	}
}

// anyLine recognises a format by a line that matches a pattern, which should start with ^.
// If there are words, each such line has one of them. Looking for those first spares most lines a slow pattern.
func anyLine(pattern string, words ...string) func(string) bool {
	matches := startsWith(lazy.Regexp(pattern))
	return func(head string) bool {
		for line := range strings.Lines(head) {
			if (words == nil || containsAny(line, words)) && matches(line) {
				return true
			}
		}
		return false
	}
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// anyObject recognises JSON Lines by a line that has all these members.
func anyObject(keys ...string) func(string) bool {
	return func(head string) bool {
		for line := range strings.Lines(head) {
			if objectWith(line, keys...) != nil {
				return true
			}
		}
		return false
	}
}

// objectWith returns the object that a line holds, if it has all these members.
func objectWith(line string, keys ...string) rawjson.Object {
	if !strings.Contains(line, `"`+keys[0]+`"`) {
		return nil
	}
	value, _ := rawjson.Parse(line)
	object := value.Object()
	for _, key := range keys {
		if !object.Get(key).Exists() {
			return nil
		}
	}
	return object
}
