package files

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// Read returns a file's text, whichever Unicode encoding an editor or a shell chose for it.
func Read(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(string(content))
}

// Decode is Read for bytes that have been read already.
func Decode(content string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

// pasteMistakes are what pasting from a web page or a chat leaves behind. Parsers describe them badly.
var pasteMistakes = []struct {
	pattern func() *regexp.Regexp
	advice  string
}{
	{lazy.Regexp("(?m)^[ \t]*```"), "is a Markdown fence; delete it, and the one that closes it"},
	{lazy.Regexp(`[\x{a0}\x{202f}]`), "has a no-break space; type a plain one in its place"},
}

// Advise adds a likely cause, if it sees one, to the error of parsing a text.
// It quotes nothing, since the text may hold secrets.
func Advise(err error, text string) error {
	for _, mistake := range pasteMistakes {
		if at := mistake.pattern().FindStringIndex(text); at != nil {
			return fmt.Errorf("%w\nLine %d %s", err, 1+strings.Count(text[:at[0]], "\n"), mistake.advice)
		}
	}
	return err
}
