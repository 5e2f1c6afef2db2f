package redact

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var (
	// The Mcp- headers are those that the protocol defines. A user's own, such as Mcp-Api-Key, may hold a key.
	harmlessName = lazy.Regexp(`(?i)^(mcp-(protocol-version|method|name|session-id|param-.*)|accept.*|content-.*|` +
		`cache-control|connection|host|origin|user-agent|last-event-id|traceparent|tracestate|sec-fetch-.*)$`)
	harmlessHeader = memoize(func(name string) bool { return harmlessName().MatchString(name) })
)

func isProtocolHeader(name string) bool {
	return strings.EqualFold(name, mcp.HeaderVersion) || strings.EqualFold(name, mcp.HeaderMethod) ||
		strings.EqualFold(name, "Content-Type")
}

// RequestHeaders masks every header not known to be harmless, since a user may put a key in any.
func (s *Secrets) RequestHeaders(headers map[string]string) map[string]string {
	return headerMasker{s, func(name string) bool { return !harmlessHeader(name) }}.maskAll(headers)
}

// ResponseHeaders masks cookies and other headers named like secrets.
func (s *Secrets) ResponseHeaders(headers map[string]string) map[string]string {
	return headerMasker{s, namesSecret}.maskAll(headers)
}

// headerMasker masks the headers of one direction.
type headerMasker struct {
	secrets   *Secrets
	isPrivate func(name string) bool // the header is masked whatever its value
}

func (m headerMasker) maskAll(headers map[string]string) map[string]string {
	masked := make(map[string]string, len(headers))
	for name, value := range headers {
		masked[name] = m.mask(name, value)
	}
	return masked
}

func (m headerMasker) mask(name, value string) string {
	s := m.secrets
	parameter := strings.TrimPrefix(strings.ToLower(name), strings.ToLower(mcp.HeaderParam))
	switch {
	case isMasked(value), isProtocolHeader(name):
		return value
	case strings.EqualFold(name, mcp.HeaderSession):
		// A fingerprint tells sessions apart without letting a reader join one.
		return fmt.Sprintf("[redacted %.3x]", sha256.Sum256([]byte(value)))
	case strings.EqualFold(name, "Location"):
		return s.URL(value)
	case m.isPrivate(name):
		return m.maskPrivate(name, value)
	case s.isListedKey(parameter) || s.isSecretKey(parameter, value):
		return s.maskCredential(value)
	}
	plain := mcp.DecodeHeader(value)
	if masked := s.Text(plain); masked != plain {
		return masked
	}
	return value
}

// maskPrivate masks a whole value, and learns the secret that it is or the secrets that it holds.
func (m headerMasker) maskPrivate(name, value string) string {
	masked := Mask
	if namesSecret(name) || looksSecret(value) || looksRandom(value) || schemeOf(value) != "" {
		masked = m.secrets.maskCredential(value)
	}
	m.secrets.learnHeaderParts(name, value)
	return masked
}

// learnHeaderParts learns the secrets that are only a part of a header's value.
func (s *Secrets) learnHeaderParts(name, value string) {
	if strings.HasSuffix(strings.ToLower(name), "cookie") {
		s.learnCookies(value)
	} else if strings.HasPrefix(value, "{") {
		s.maskSetting(value)
	}
}
