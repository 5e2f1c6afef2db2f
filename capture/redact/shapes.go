package redact

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// shape is a kind of secret that a pattern finds without a name beside it. The secret is the pattern's last group.
type shape struct {
	hints    []string // one is in every match, and far quicker to look for
	pattern  func() *regexp.Regexp
	isSecret func(groups []string) bool // nil if every match is a secret
}

// secretShape is a shape of which every match is a secret.
func secretShape(pattern string, hints ...string) shape {
	return shape{hints: hints, pattern: lazy.Regexp(pattern)}
}

// prefixedToken is the shape of a token with a well-known start.
func prefixedToken(rest string, starts ...string) shape {
	return secretShape(`(^|\W|\\[nt])((?:`+strings.Join(starts, "|")+`)`+rest+`)`, starts...)
}

// namedShape is the shape of a value whose name is in the text before it, in place of NAME.
// Prose has such forms too, so the value must look like a credential.
func namedShape(before, value string, hints ...string) shape {
	const name = `[A-Za-z][\w-]{0,60}(?: [Kk]ey)?`
	findName := lazy.Regexp(strings.Replace(before, "NAME", name, 1))
	return shape{
		hints:   hints,
		pattern: lazy.Regexp(`(` + strings.Replace(before, "(NAME)", name, 1) + `)` + value),
		isSecret: func(groups []string) bool {
			guess := Rules{Guess: true}
			secret := groups[2][len(schemeOf(groups[2])):]
			found := findName().FindStringSubmatch(groups[1])
			return found != nil && mayBeCredential(secret) && guess.isSecretKey(found[1], secret)
		},
	}
}

var shapes = []shape{
	{[]string{"sk-"}, lazy.Regexp(`(^|[^\w-]|\\[nt])(sk-[\w-]{16,})`), func(g []string) bool { return !isWords(g[2]) }},
	prefixedToken(`\w{16,}`, "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"),
	prefixedToken(`\w{16,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	prefixedToken(`[A-Za-z0-9]{30,}`, "npm_", "hf_", "ntn_", "lin_api_"),
	prefixedToken(`[\w-]{10,}`, "glpat-", "xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "GOCSPX-"),
	prefixedToken(`[A-Z0-9]{16}\b`, "AKIA", "ASIA"),
	prefixedToken(`[\w-]{30,}`, "AIza", "pypi-AgE"),
	prefixedToken(`\.[\w.-]{20,}`, "ya29"),
	prefixedToken(`[\w-]+\.[\w-]+\.[\w-]*(?:\.[\w-]+)*`, "eyJ"),
	secretShape(`(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)((?:[^-]|-[^-])+)`, "PRIVATE KEY"),
	secretShape(`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)([\w/-]+)`, "/services/", "/webhooks/"),
	{[]string{"earer ", "EARER "}, lazy.Regexp(`((?i:bearer) +)([\w.~+/-]{8,}=*)`), isBearer},
	{[]string{"Basic "}, lazy.Regexp(`(Basic +)([A-Za-z0-9+/]{8,}=*)`), isBasic},
	secretShape(`(curl (?:[^\n]{0,200}? )?(?:-u|--user)[ =]\\?["']?[^\s:"']*:)([^\s"'\\]+)`, "curl "),
	secretShape(`(://[^/?#\s:@"']*:)([^/?#\s"']+)@`, "@"),
	unescapedPassword,
	{[]string{"@"}, lazy.Regexp(`(://)([^/?#\s:@"']+)@`), func(g []string) bool { return looksSecret(g[2]) }},
	// The data source names of Go's MySQL driver, and others with no scheme.
	secretShape(`([\w.-]+:)([^\s"']+)@(?:tcp[46]?|unix)\(`, "@tcp", "@unix("),
	{[]string{"@"}, lazy.Regexp(`(\w:)([^\s"'/:@]+)@[\w.-]+:\d{2,5}\b`), groupMayBeCredential},
	{[]string{"key=", "auth=", "sig="}, lazy.Regexp(`([?&](?:key|auth|sig)=)([\w%.~+/=-]+)`), groupMayBeCredential},
	{[]string{"appid="}, lazy.Regexp(`([?&]appid=)(\w+)`), func(g []string) bool { return looksSecret(g[2]) }},
	secretShape(`(jdbc:oracle:\w+:\w+/)([^\s"'@]+)@`, "jdbc:oracle:"),
	secretShape(`((?i:identified (?:with \w+ )?by|(?:with|encrypted|login) password) +\\?['"])([^'"\\\n]+)`,
		"IDENTIFIED ", "identified ", " PASSWORD '", " password '"),
	secretShape(`(\b(?:mysql\w*|mariadb) (?:[^\n|;&]{0,200}? )?-p['"]?)([^\s"'\\]+)`, "mysql", "mariadb"),
	secretShape(`(<input [^<>]{0,200}type=\\?["']password\\?["'][^<>]{0,200} value=\\?["'])([^"'\\\n<>{}$]+)`, "<input "),
	// A name and its value with something else than a plain separator between them.
	namedShape(`<(?:\w+:)?(NAME) [^<>]{1,200}>`, `([^<>\s]+)</`, "</"),
	namedShape(`\b(NAME): ?[\w.\[\]]{1,40}(?: \| None)? = \\?["']`, `([^"'\\\n]+)`, " = "),
	namedShape(`\*\*(NAME)(?::\*\*|\*\*:) +\x60?`, `([^\s"'\\\x60*]+)`, "**"),
	namedShape(`\| *(NAME) *\| *\x60?`, `([^\s"'\\\x60|]+)\x60? *\|`, "| "),
	namedShape(`(?m:^)(NAME)\t`, `([^\s"'\\]+)`, "\t"),
	namedShape(`(?:%26|%3[Ff]|\b)(NAME)%3[Dd]`, `((?:[\w.~+-]|%(?:2[^6]|[^2]\w))+)`, "%3D", "%3d"),
	namedShape(`&(?:quot|#34|#39);(NAME)&(?:quot|#34|#39);: ?&(?:quot|#34|#39);`, `([^&\s"]+)`, "&quot;", "&#3"),
	namedShape(`\(b['"](NAME)['"], b['"]`, `([^'"\n]+)`, "(b"),
	namedShape(`name: ["']?(NAME)["']?\r?\n\s+value: ["']?`, `([^\s"'\\]+)`, "value: "),
	namedShape(`(NAME):[ \t]*\r?\n[ \t]+["']?`, `([^\s"'\\:]+)["']?(?:\r?\n|$)`, ":\n", ":\r", ": \n"),
	{
		[]string{" value="},
		lazy.Regexp(`((?:name|key)=\\?["'][\w.:-]+\\?["'] +value=\\?["'])([^"'\\\n]+)`),
		isSecretAttribute,
	},
	secretShape(`(;(?i:pwd|password)=\{)([^}\n]+)\}`, "d={", "D={"), // ODBC's quotes
	secretShape(`(api\.telegram\.org/(?:file/)?bot)(\d+:[\w-]+)`, "api.telegram.org/"),
}

var shapeHints = sync.OnceValue(func() *keywordIndex {
	return newKeywordIndex(shapes, func(s shape) []string { return s.hints })
})

// unescapedPassword is a URL's password with a character that should have been escaped.
var unescapedPassword = shape{
	hints:    []string{"@"},
	pattern:  lazy.Regexp(`(://[\w.-]+:)([^\s"'@<>{}]*[/?#][^\s"'@<>{}]*)@[\w\[]`),
	isSecret: isNoPort,
}

var startsWithPort = lazy.Regexp(`^(\d*|\$\w+)[/?#]`)

func isNoPort(groups []string) bool { return !startsWithPort().MatchString(groups[2]) }

func groupMayBeCredential(groups []string) bool { return mayBeCredential(groups[2]) }

// isSecretAttribute judges an element such as <add key="Password" value="…"/>.
func isSecretAttribute(groups []string) bool {
	_, rest, _ := strings.Cut(groups[1], "=")
	guess := Rules{Guess: true}
	return mayBeCredential(groups[2]) && guess.isSecretKey(firstWord(rest), groups[2])
}

// isWords reports whether text is lower-case words joined by hyphens, such as the name of a package.
func isWords(text string) bool {
	outsideWords := func(r rune) bool { return r != '-' && !unicode.IsLower(r) }
	return strings.Count(text, "-") > 2 && !strings.ContainsFunc(text, outsideWords)
}

// isBearer tells a token from prose, and from a challenge's first parameter.
func isBearer(groups []string) bool {
	token := strings.TrimRight(groups[2], ".")
	const minPlainLength = 24 // no word of prose is so long
	if mayBeCredential(token) || len(token) >= minPlainLength {
		return true
	}
	isScheme := groups[1][0] == 'B'
	return isScheme && strings.ContainsAny(token, "-_.") && !strings.HasSuffix(token, "=")
}

func isBasic(groups []string) bool {
	plain, err := base64.StdEncoding.DecodeString(groups[2])
	return err == nil && slices.Contains(plain, ':')
}

// maskShapes masks the user's patterns, and with Guess whatever has the shape of a secret.
func (s *Secrets) maskShapes(text string) string {
	if s.Guess && len(text) >= minSecretLength {
		hinted := shapeHints().rulesIn(text)
		slices.Sort(hinted)
		for _, index := range hinted {
			text = s.maskShape(shapes[index], text)
		}
		if !s.skipVendors {
			text = s.maskVendorTokens(text)
		}
	}
	for _, pattern := range s.patterns {
		text = outsideMasks(text, func(part string) string { return pattern.ReplaceAllLiteralString(part, Mask) })
	}
	return text
}

func (s *Secrets) maskShape(shape shape, text string) string {
	return replaceGroups(shape.pattern(), text, func(groups []string) string {
		if shape.isSecret != nil && !shape.isSecret(groups) {
			return groups[0]
		}
		return groups[1] + s.hide(groups[2]) + groups[0][len(groups[1])+len(groups[2]):]
	})
}

// outsideMasks changes what is not masked yet.
func outsideMasks(text string, change func(string) string) string {
	parts := strings.Split(text, Mask)
	for i := range parts {
		parts[i] = change(parts[i])
	}
	return strings.Join(parts, Mask)
}
