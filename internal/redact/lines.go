package redact

import (
	"regexp"
	"strings"
)

var (
	keyBegins = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*$`)
	keyGoesOn = regexp.MustCompile(`^\s*(?:[A-Za-z0-9+/]+=*|[\w-]+: [\w,-]+)?\s*$`) // base64, or a header of PEM
)

// Line is Text for one line of a stream, in which a private key takes many.
func (s *Secrets) Line(text string) string {
	if !s.Guess || strings.TrimSpace(text) == "" {
		return s.Text(text)
	}
	if s.inKey && keyGoesOn.MatchString(text) {
		return Mask
	}
	s.inKey = strings.Contains(text, "PRIVATE KEY") && keyBegins.MatchString(text)
	return s.Text(text)
}
