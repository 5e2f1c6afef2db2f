package redact

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// shape is a kind of secret that shows by its looks alone. The secret is the pattern's last group.
type shape struct {
	hints   []string // one is in every match, and far quicker to look for
	pattern *regexp.Regexp
	holds   func(groups []string) bool // nil if every match is a secret
}

// issued is the shape of a token with a well-known start.
func issued(rest string, starts ...string) shape {
	return shape{hints: starts, pattern: regexp.MustCompile(`(^|\W|\\[nt])((?:` + strings.Join(starts, "|") + `)` + rest + `)`)}
}

var shapes = []shape{
	{[]string{"sk-"}, regexp.MustCompile(`(^|[^\w-]|\\[nt])(sk-[\w-]{16,})`), func(g []string) bool { return !isWords(g[2]) }},
	issued(`\w{16,}`, "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	issued(`[A-Za-z0-9]{30,}`, "npm_", "hf_", "ntn_", "lin_api_"),
	issued(`[\w-]{10,}`, "glpat-", "xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "GOCSPX-"),
	issued(`[A-Z0-9]{16}\b`, "AKIA", "ASIA"),
	issued(`[\w-]{30,}`, "AIza", "pypi-AgE"),
	issued(`\.[\w.-]{20,}`, "ya29"),
	issued(`[\w-]+\.[\w-]+\.[\w-]*(?:\.[\w-]+)*`, "eyJ"),
	{hints: []string{"PRIVATE KEY"}, pattern: regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)((?:[^-]|-[^-])+)`)},
	{hints: []string{"/services/", "/webhooks/"}, pattern: regexp.MustCompile(`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)([\w/-]+)`)},
	{[]string{"earer ", "EARER "}, regexp.MustCompile(`((?i:bearer) +)([\w.~+/-]{8,}=*)`), isBearer},
	{[]string{"Basic "}, regexp.MustCompile(`(Basic +)([A-Za-z0-9+/]{8,}=*)`), isBasic},
	{hints: []string{"curl "}, pattern: regexp.MustCompile(`(curl (?:[^\n]{0,200}? )?(?:-u|--user)[ =]\\?["']?[^\s:"']*:)([^\s"'\\]+)`)},
	{[]string{`'--`, `"--`}, regexp.MustCompile(`(--[\w-]+\\?["'],\s*\\?["'])([^"'\\\n]+)`), func(g []string) bool { return isFlagsSecret(firstWord(g[1]), g[2]) }},
	{hints: []string{"@"}, pattern: regexp.MustCompile(`(://[^/?#\s:@"']*:)([^/?#\s"']+)@`)},
	{[]string{"@"}, regexp.MustCompile(`(://)([^/?#\s:@"']+)@`), func(g []string) bool { return looksSecret(g[2]) }},
}

// isWords reports whether text is lower-case words joined by hyphens, such as the name of a package.
func isWords(text string) bool {
	return strings.Count(text, "-") > 2 && !strings.ContainsFunc(text, func(r rune) bool { return r != '-' && !unicode.IsLower(r) })
}

// isBearer tells a token from prose, and from a challenge's first parameter.
func isBearer(groups []string) bool {
	token := strings.TrimRight(groups[2], ".")
	return credible(token) || len(token) >= 24 || groups[1][0] == 'B' && strings.ContainsAny(token, "-_.") && !strings.HasSuffix(token, "=")
}

// isFlagsSecret judges two neighbours in a list of arguments.
func isFlagsSecret(flag, next string) bool {
	return strings.HasPrefix(flag, "--") && !strings.Contains(flag, "=") && namesSecret(flag) && next != "" && !strings.HasPrefix(next, "--")
}

func isBasic(groups []string) bool {
	plain, err := base64.StdEncoding.DecodeString(groups[2])
	return err == nil && slices.Contains(plain, ':')
}

// shaped masks the user's patterns, and with Guess whatever has the shape of a secret.
func (s *Secrets) shaped(text string) string {
	if s.Guess && len(text) >= shortestSecret {
		for _, shape := range shapes {
			if !slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(text, hint) }) {
				continue
			}
			text = replaceGroups(shape.pattern, text, func(groups []string) string {
				if shape.holds != nil && !shape.holds(groups) {
					return groups[0]
				}
				return groups[1] + s.hide(groups[2]) + groups[0][len(groups[1])+len(groups[2]):]
			})
		}
	}
	for _, pattern := range s.patterns {
		text = outsideMasks(text, func(part string) string { return pattern.ReplaceAllLiteralString(part, Mask) })
	}
	return text
}

// outsideMasks changes what is not masked yet.
func outsideMasks(text string, change func(string) string) string {
	parts := strings.Split(text, Mask)
	for i := range parts {
		parts[i] = change(parts[i])
	}
	return strings.Join(parts, Mask)
}
