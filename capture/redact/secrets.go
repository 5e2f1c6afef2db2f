// Package redact masks credentials in headers, URLs and command lines, and by Rules in payloads too.
// It remembers what it masked, and masks that too wherever a peer repeats it.
package redact

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Mask stands in for a secret.
const Mask = maskStart + "]"

const maskStart = "[redacted"

// Count returns the number of masks in text.
func Count(text string) int { return strings.Count(text, maskStart) }

func isMasked(value string) bool {
	return strings.HasSuffix(value, "]") && strings.HasPrefix(value[len(schemeOf(value)):], maskStart)
}

var (
	secretName = lazy.Regexp(`(?i)token|secret|passw|passphrase|credential|cookie|signature|bearer|` +
		`api.?key|authorization|(^|[^a-z])(key|auth|pass|pwd|pw|psk|pat|sig|jwt|dsn|creds?)($|[^a-z])|` +
		`(?-i:[a-z](Key|Pass|Pwd|Creds?)$)`)
	// What is said about a secret, as in --token-file or AUTH_MODE, is not one.
	aboutSecret = lazy.Regexp(`(?i)(file|path|dir|sock|url|uri|endpoint|mode|type|method|name|tokens)$|^(OLD)?PWD$`)
	placeholder = lazy.Regexp(`^\$\{(env:|input:)?[A-Za-z_][\w-]*\}$`)
	jsonString  = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
)

// Secrets holds the credentials seen so far. Its zero value is ready to use.
type Secrets struct {
	Rules

	known       secretSet
	settings    []string // see numberedMask
	key         keyPart
	awaited     awaitedValue
	cleanURL    string // the latest with nothing to mask, which comes again with every request
	skipVendors bool   // Gitleaks' rules take too long to read for every start of a proxy
}

// Include copies the rules of other, and the secrets that it knows.
func (s *Secrets) Include(other *Secrets) {
	s.Rules = other.Rules
	s.cleanURL = ""
	for _, secret := range other.known.all {
		s.known.add(secret)
	}
}

// Revision changes whenever a secret is learned. Until then, JSON gives the same result for the same message.
func (s *Secrets) Revision() int { return s.known.added }

var namesSecret = memoize(func(name string) bool {
	return secretName().MatchString(name) && !aboutSecret().MatchString(name)
})

// memoize keeps a test's first answers, since the same few names come with every HTTP message.
func memoize(test func(name string) bool) func(string) bool {
	const maxKept = 1000
	var answers sync.Map
	var kept atomic.Int32
	return func(name string) bool {
		if answer, known := answers.Load(name); known {
			return answer.(bool)
		}
		answer := test(name)
		if len(name) <= maxNameLength && kept.Load() < maxKept {
			kept.Add(1)
			answers.Store(strings.Clone(name), answer)
		}
		return answer
	}
}

// hide remembers a secret, and returns its mask.
// A placeholder stays, since one that nothing filled in is a cause worth seeing.
func (s *Secrets) hide(secret string) string {
	if strings.HasPrefix(secret, "${") && placeholder().MatchString(secret) {
		return secret
	}
	isNew := len(secret) >= minSecretLength && !s.known.members[secret]
	if !isNew || strings.Contains(secret, maskStart) || strings.Contains(Mask, secret) {
		return Mask
	}
	s.known.add(secret)
	// A peer may repeat it in a URL, or in JSON inside a text.
	s.known.add(url.QueryEscape(secret))
	quoted := string(rawjson.Quote(secret))
	s.known.add(quoted[1 : len(quoted)-1])
	return Mask
}

// Text masks the known secrets in free text, and what the rules find there or in the JSON that it holds.
func (s *Secrets) Text(text string) string {
	if s.IsZero() {
		return s.known.mask(text, anySecret)
	}
	trimmed := strings.TrimLeft(text, rawjson.Space)
	if strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		if nested, err := rawjson.Parse(text); err == nil {
			return strings.Replace(text, string(nested), string(jsonMasker{s}.maskValue(nested, inData)), 1)
		}
	}
	text = s.known.mask(text, anySecret)
	text = s.maskFreeText(text)
	return s.maskPathTokens(text)
}

func anySecret(string) bool { return true }

// isNotPlainWord skips a secret that is a plain word: masking a password such as "protocol" would change what a
// message means.
func isNotPlainWord(secret string) bool { return !isPlainWord(secret) }

// JSON masks the known secrets inside a message's strings, and what the rules find.
func (s *Secrets) JSON(message rawjson.Value) rawjson.Value {
	if !s.IsZero() {
		return jsonMasker{s}.maskValue(message, inProtocol)
	}
	if !s.mayAppearIn(message) {
		return message
	}
	return rawjson.Value(jsonString().ReplaceAllStringFunc(string(message), func(literal string) string {
		value := rawjson.Value(literal)
		return string(withText(value, value.Text(), s.known.mask(value.Text(), isNotPlainWord)))
	}))
}

// mayAppearIn is the quick test that spares nearly every recorded message the reading of its strings.
func (s *Secrets) mayAppearIn(message rawjson.Value) bool {
	const maxSearches = 256 // each is a pass over the message
	text := string(message)
	if len(s.known.all) > maxSearches {
		return strings.Contains(text, `\`) || s.known.mask(text, isNotPlainWord) != text
	}
	return slices.ContainsFunc(s.known.plainRuns, func(run string) bool { return strings.Contains(text, run) })
}

// longestPlainRun returns a part of text that reads the same however an encoder escapes the rest.
func longestPlainRun(text string) (longest string) {
	mayBeEscaped := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\/<>&'+=`, r) }
	for run := range strings.FieldsFuncSeq(text, mayBeEscaped) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
