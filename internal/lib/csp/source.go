package csp

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// A source is one entry of a csp: a host-source or scheme-source of CSP Level 3, section 2.3.1.
type source struct {
	text   string
	scheme string // may be empty where there is a host
	host   string // empty for a scheme alone; may be "*" or start with "*."
	port   string // may be empty or "*"
	path   string
}

// Neither pattern admits a space, quote, comma or semicolon, so no entry can add a keyword, directive or policy.
var (
	schemeSource = lazy.Regexp(`^(?:https?|wss?|data|blob):$`)
	hostSource   = lazy.Regexp(`^(?:(https?|wss?)://)?(\*|(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*\.?)` +
		`(?::(\*|[0-9]{1,5}))?(/[a-z0-9._~%!$&()*+=:@/-]*)?$`)
	printableASCII = lazy.Regexp(`^[!-~]+$`)
)

func parseSource(text string) (source, bool) {
	if len(text) > maxEntryLength || !printableASCII().MatchString(text) {
		return source{}, false
	}
	lower := strings.ToLower(text)
	if schemeSource().MatchString(lower) {
		return source{text: text, scheme: strings.TrimSuffix(lower, ":")}, true
	}
	parts := hostSource().FindStringSubmatch(lower)
	if parts == nil {
		return source{}, false
	}
	path := text[len(text)-len(parts[4]):] // A path keeps its case.
	return source{text: text, scheme: parts[1], host: parts[2], port: parts[3], path: path}, true
}

func (s source) namesNoHost() bool { return s.host == "" || s.host == "*" }

// matchingSchemes gives the schemes of the URLs that a source's scheme admits (CSP Level 3, "scheme-part match").
var matchingSchemes = map[string][]string{
	"":      {"https"}, // The page's own scheme, and real hosts serve views over https.
	"http":  {"http", "https"},
	"https": {"https"},
	"ws":    {"ws", "wss"},
	"wss":   {"wss"},
	"data":  {"data"},
	"blob":  {"blob"},
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443"}

func (s source) matches(address *url.URL) bool {
	if s.text == "*" {
		return defaultPorts[address.Scheme] != ""
	}
	if !slices.Contains(matchingSchemes[s.scheme], address.Scheme) {
		return false
	}
	if s.host == "" {
		return true
	}
	return s.matchesHost(strings.ToLower(address.Hostname())) && s.matchesPort(address) && s.matchesPath(address.Path)
}

func (s source) matchesHost(host string) bool {
	if suffix, isWildcard := strings.CutPrefix(s.host, "*"); isWildcard {
		return strings.HasSuffix(host, suffix)
	}
	return host == s.host
}

func (s source) matchesPort(address *url.URL) bool {
	usual := defaultPorts[address.Scheme]
	port := cmp.Or(address.Port(), usual)
	isUpgrade := s.port == "80" && port == "443"
	return s.port == "*" || cmp.Or(s.port, usual) == port || isUpgrade
}

func (s source) matchesPath(path string) bool {
	wanted, err := url.PathUnescape(s.path)
	if err != nil {
		wanted = s.path
	}
	if wanted == "" || strings.HasSuffix(wanted, "/") {
		return strings.HasPrefix(cmp.Or(path, "/"), wanted)
	}
	return path == wanted
}
