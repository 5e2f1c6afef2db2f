package redact

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/internal/protocol"
)

var (
	harmlessHeader = remembering(regexp.MustCompile(`(?i)^(mcp-.*|accept.*|content-.*|cache-control|connection|host|origin|user-agent|last-event-id|` +
		`traceparent|tracestate|sec-fetch-.*)$`).MatchString)
	fixedHeader = remembering(regexp.MustCompile(`(?i)^(mcp-protocol-version|mcp-method|content-type)$`).MatchString)
	authScheme  = regexp.MustCompile(`(?i)^(bearer|basic|dpop|token) +`)
)

// RequestHeaders masks every header not known to be harmless, since a user may put a key in any.
func (s *Secrets) RequestHeaders(headers map[string]string) map[string]string {
	return s.headers(headers, func(name string) bool { return !harmlessHeader(name) })
}

// ResponseHeaders masks cookies and other headers named like secrets.
func (s *Secrets) ResponseHeaders(headers map[string]string) map[string]string {
	return s.headers(headers, namesSecret)
}

func (s *Secrets) headers(headers map[string]string, masked func(name string) bool) map[string]string {
	out := make(map[string]string, len(headers))
	for name, value := range headers {
		parameter := strings.TrimPrefix(strings.ToLower(name), strings.ToLower(protocol.HeaderParam))
		switch {
		case isMasked(value), fixedHeader(name):
			out[name] = value
		case strings.EqualFold(name, protocol.HeaderSession):
			// A fingerprint tells sessions apart without letting a reader join one.
			out[name] = fmt.Sprintf("[redacted %.3x]", sha256.Sum256([]byte(value)))
		case strings.EqualFold(name, "Location"):
			out[name] = s.URL(value)
		case masked(name) && (namesSecret(name) || looksSecret(value) || authScheme.MatchString(value)):
			out[name] = s.credential(value)
		case masked(name):
			out[name] = Mask
		case s.asked(parameter) || s.guesses(parameter, value):
			out[name] = s.credential(value)
		default:
			out[name] = value
			if plain := protocol.DecodeHeader(value); s.Text(plain) != plain {
				out[name] = s.Text(plain)
			}
		}
	}
	return out
}

// credential masks a value but keeps its scheme, which says what kind of sign-in was tried.
func (s *Secrets) credential(value string) string {
	scheme := authScheme.FindString(value)
	return scheme + s.hide(value[len(scheme):])
}
