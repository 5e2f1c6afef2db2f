// Package redact masks credentials in headers, URLs and command lines, and by Rules in payloads too.
// It remembers what it masked, and masks that too wherever a peer repeats it.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/mcparley/mcparley/internal/rawjson"
)

// Mask stands in for a secret.
const Mask = maskStart + "]"

const maskStart = "[redacted"

// Count returns the number of masks in text.
func Count(text string) int { return strings.Count(text, maskStart) }

func isMasked(value string) bool {
	return strings.HasSuffix(value, "]") && strings.HasPrefix(value[len(authScheme.FindString(value)):], maskStart)
}

const (
	shortestSecret = 8   // anything shorter would match innocent text
	mostSecrets    = 256 // each costs a search of every frame
)

var (
	secretName = regexp.MustCompile(`(?i)token|secret|passw|passphrase|credential|cookie|signature|bearer|apikey|authorization|` +
		`(^|[^a-z])(key|auth|pass|pwd|pat|sig|jwt|dsn)($|[^a-z])|(?-i:[a-z]Key$)`)
	// What is said about a secret, as in --token-file or AUTH_MODE, is not one.
	aboutSecret = regexp.MustCompile(`(?i)(file|path|dir|sock|url|uri|endpoint|mode|type|method|name|tokens)$|^(OLD)?PWD$`)
	issuedToken = regexp.MustCompile(`^(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{12,}$`)
	randomRun   = regexp.MustCompile(`[A-Za-z0-9]{20,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	placeholder = regexp.MustCompile(`^\$\{(env:|input:)?[A-Za-z_][\w-]*\}$`)
	jsonString  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// Secrets holds the credentials met so far. Its zero value is ready to use.
type Secrets struct {
	Rules

	known    []string
	settings []string // see numbered
	key      keyPart
	cleanURL string // the latest with nothing to mask, which comes again with every request
}

// Include takes on the rules of other, and what it has met.
func (s *Secrets) Include(other *Secrets) {
	s.Rules, s.cleanURL = other.Rules, ""
	for _, secret := range other.known {
		s.hide(secret)
	}
}

var namesSecret = remembering(func(name string) bool { return secretName.MatchString(name) && !aboutSecret.MatchString(name) })

// remembering keeps a test's first answers, since the same few names come with every HTTP message.
func remembering(test func(name string) bool) func(string) bool {
	const mostKept, longestKept = 1000, 100
	var answers sync.Map
	var kept atomic.Int32
	return func(name string) bool {
		if answer, known := answers.Load(name); known {
			return answer.(bool)
		}
		answer := test(name)
		if len(name) <= longestKept && kept.Load() < mostKept {
			kept.Add(1)
			answers.Store(strings.Clone(name), answer)
		}
		return answer
	}
}

// looksSecret recognises a well-known kind of token, or a long mix of letters and digits.
func looksSecret(word string) bool {
	run := randomRun.FindString(word)
	return issuedToken.MatchString(word) || strings.ContainsFunc(run, unicode.IsDigit) && strings.ContainsFunc(run, unicode.IsLetter)
}

// hide remembers a secret, and returns its mask. A placeholder stays, since one that nothing filled in is a cause worth seeing.
func (s *Secrets) hide(secret string) string {
	if placeholder.MatchString(secret) {
		return secret
	}
	if len(secret) >= shortestSecret && !strings.Contains(secret, maskStart) && !strings.Contains(Mask, secret) && !slices.Contains(s.known, secret) {
		s.known = append(s.known, strings.Clone(secret))
		if len(s.known) > mostSecrets {
			s.known = s.known[1:]
		}
	}
	return Mask
}

// Environment learns the secrets among NAME=value settings.
func (s *Secrets) Environment(settings []string) {
	for _, setting := range settings {
		if name, value, _ := strings.Cut(setting, "="); namesSecret(name) {
			s.hide(value)
		} else {
			s.password(value)
		}
	}
}

// Text masks the known secrets in free text, and what the rules find there or in the JSON that it holds.
func (s *Secrets) Text(text string) string {
	all := func(string) bool { return true }
	if s.IsZero() {
		return s.repeated(text, all)
	}
	if trimmed := strings.TrimLeft(text, rawjson.Space); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		if nested, err := rawjson.Parse(text); err == nil {
			return strings.Replace(text, string(nested), string(s.payload(nested, inData)), 1)
		}
	}
	return s.found(s.repeated(text, all))
}

// repeated masks those of the known secrets that are safe to look for.
func (s *Secrets) repeated(text string, safe func(secret string) bool) string {
	for _, secret := range s.known {
		if len(secret) <= len(text) && strings.Contains(text, secret) && safe(secret) {
			text = strings.ReplaceAll(text, secret, Mask)
		}
	}
	return text
}

func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) })
}

// JSON masks the known secrets inside a message's strings, and what the rules find. A secret that is a plain word is left,
// since masking a password such as "protocol" would change what the message means.
func (s *Secrets) JSON(message rawjson.Value) rawjson.Value {
	if !s.IsZero() {
		return s.payload(message, inProtocol)
	}
	for _, secret := range s.known {
		if isPlainWord(secret) || !strings.Contains(string(message), longestPlainRun(secret)) {
			continue
		}
		message = rawjson.Value(jsonString.ReplaceAllStringFunc(string(message), func(literal string) string {
			if text := rawjson.Value(literal).Text(); strings.Contains(text, secret) {
				return string(rawjson.Quote(strings.ReplaceAll(text, secret, Mask)))
			}
			return literal
		}))
	}
	return message
}

// longestPlainRun returns a part of text that reads the same however an encoder escapes the rest.
func longestPlainRun(text string) (longest string) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\/<>&'+=`, r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
