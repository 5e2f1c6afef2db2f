// Package wwwauth reads the WWW-Authenticate header (RFC 9110, section 11.6.1).
package wwwauth

import (
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// Challenge is one way to authenticate that a server accepts.
type Challenge struct {
	Scheme     string            // as the server wrote it, such as "Bearer"
	Parameters map[string]string // by name in lower case
}

// Challenges are in the order of the header.
type Challenges []Challenge

// A word is a scheme, or a parameter if "=" follows. Servers also leave URLs without quotes, and commas out.
var (
	word    = lazy.Regexp(`([^\s,="]+)(\s*=\s*(?:"((?:[^"\\]|\\.)*)"?|([^\s,]*)))?`)
	escaped = lazy.Regexp(`\\(.)`)
)

// Parse reads the values of the header. It reads as much of a malformed one as it can.
func Parse(values ...string) Challenges {
	var challenges Challenges
	for _, match := range word().FindAllStringSubmatch(strings.Join(values, ", "), -1) {
		name := match[1]
		if isScheme := match[2] == ""; isScheme {
			challenges = append(challenges, Challenge{Scheme: name, Parameters: map[string]string{}})
			continue
		}
		if len(challenges) == 0 {
			challenges = append(challenges, Challenge{Parameters: map[string]string{}})
		}
		value := escaped().ReplaceAllString(match[3], "$1") + match[4]
		challenges[len(challenges)-1].Parameters[strings.ToLower(name)] = value
	}
	return challenges
}

// Bearer returns the first challenge that asks for a bearer token (RFC 6750, section 3).
// Parameters that come without any scheme count as such a challenge.
func (c Challenges) Bearer() (Challenge, bool) {
	for _, challenge := range c {
		if challenge.Scheme == "" || strings.EqualFold(challenge.Scheme, "Bearer") {
			return challenge, true
		}
	}
	return Challenge{}, false
}

// Parameter returns the first value that any challenge gives to a parameter, or "".
func (c Challenges) Parameter(name string) string {
	for _, challenge := range c {
		if value := challenge.Parameters[name]; value != "" {
			return value
		}
	}
	return ""
}
