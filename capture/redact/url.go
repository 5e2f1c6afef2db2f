package redact

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var (
	userInfo      = lazy.Regexp(`(://)([^/?#\s]*)@`)
	urlParameter  = lazy.Regexp(`([?&#])([^=&#]*)=([^&#]*)`)
	webURL        = lazy.Regexp(`(https?://[^/\s"']+)(/[\w/%.~=-]*[\w=-])`)
	urlPathPart   = lazy.Regexp(`[^/]+`)
	urlBeforePath = lazy.Regexp(`^([^/]*//[^/?#]*)?([^?#]*)(.*)$`)
)

// URL masks the user, parameters that are long or named like secrets, and path segments that look like tokens.
// It works on the text, so that the rest stays as it was written, even in a URL that does not parse.
func (s *Secrets) URL(address string) string {
	if address == "" || address == s.cleanURL {
		return address
	}
	masked := s.maskURL(address)
	if masked == address {
		s.cleanURL = strings.Clone(address)
	}
	return masked
}

func (s *Secrets) maskURL(address string) string {
	parts := urlBeforePath().FindStringSubmatch(s.maskUserInfo(s.maskShapes(address)))
	if parts == nil {
		return Mask
	}
	path := urlPathPart().ReplaceAllStringFunc(parts[2], func(segment string) string {
		if looksSecret(segment) {
			return s.hideEscaped(segment)
		}
		return segment
	})
	return parts[1] + path + replaceGroups(urlParameter(), parts[3], func(group []string) string {
		name := group[2]
		value := group[3]
		switch {
		case namesSecret(name) || s.isListedKey(name) || looksSecret(value):
			value = s.hideEscaped(value)
		case len(value) >= minSecretLength:
			value = Mask
		}
		return group[1] + name + "=" + value
	})
}

// maskPathTokens masks the tokens in the paths of the URLs in free text. Paths are full of ids, so a hash or a UUID
// counts only in the URL of an MCP endpoint, and only such a URL's token is looked for elsewhere.
func (s *Secrets) maskPathTokens(text string) string {
	if !s.Guess || !strings.Contains(text, "://") {
		return text
	}
	return replaceGroups(webURL(), text, func(groups []string) string {
		path := groups[2]
		isEndpoint := strings.Contains(path+"/", "/mcp/") || strings.HasSuffix(path, "/sse")
		segments := strings.Split(path, "/")
		for i, segment := range segments {
			hasCapitals := segment != strings.ToLower(segment)
			if isEndpoint && looksSecret(segment) {
				segments[i] = s.hideEscaped(segment)
			} else if hasCapitals && len(segment) >= minUnnamedLength && looksRandom(segment) {
				segments[i] = Mask
			}
		}
		return groups[1] + strings.Join(segments, "/")
	})
}

// maskUserInfo masks the credentials before the host of any URL in text.
func (s *Secrets) maskUserInfo(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	text = s.maskShape(unescapedPassword, text)
	return replaceGroups(userInfo(), text, func(group []string) string {
		if user, password, found := strings.Cut(group[2], ":"); found && password != "" && !looksSecret(user) {
			if plain, err := url.PathUnescape(group[2]); err == nil { // It is sent as Basic authentication.
				s.hide(base64.StdEncoding.EncodeToString([]byte(plain)))
			}
			return group[1] + user + ":" + s.hideEscaped(password) + "@"
		}
		return group[1] + s.hideEscaped(strings.TrimSuffix(group[2], ":")) + "@"
	})
}

// hideEscaped remembers a part of a URL both as written and as a server reads it.
func (s *Secrets) hideEscaped(secret string) string {
	if plain, err := url.PathUnescape(secret); err == nil {
		s.hide(plain)
	}
	return s.hide(secret)
}

func replaceGroups(pattern *regexp.Regexp, text string, replace func(groups []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		return replace(pattern.FindStringSubmatch(match))
	})
}
