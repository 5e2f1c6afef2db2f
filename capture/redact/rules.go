package redact

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// Rules say what to mask in payloads, besides the credentials that were met elsewhere. They are a flag's value.
type Rules struct {
	Guess bool // mask what is named or shaped like a secret

	keys     []string
	patterns []*regexp.Regexp
}

// Set adds a KEY, or a /PATTERN/ in the syntax of package regexp.
func (r *Rules) Set(rule string) error {
	if len(rule) > 2 && rule[0] == '/' && rule[len(rule)-1] == '/' {
		pattern, err := regexp.Compile(rule[1 : len(rule)-1])
		if err != nil {
			return err
		}
		if pattern.MatchString("") {
			return errors.New("this pattern matches everywhere, since it matches empty text")
		}
		r.patterns = append(r.patterns, pattern)
		return nil
	}
	if normaliseName(rule) == "" || rule[0] == '/' {
		return errors.New("give the name of a key, or a regular expression between slashes")
	}
	r.keys = append(r.keys, normaliseName(rule))
	return nil
}

func (r *Rules) String() string { return "" }

// Type names the flag's value in help.
func (r *Rules) Type() string { return "KEY|/PATTERN/" }

// IsZero reports whether the rules mask nothing.
func (r *Rules) IsZero() bool { return !r.Guess && r.keys == nil && r.patterns == nil }

// normaliseName makes apiKey, api_key and API-KEY one name.
func normaliseName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Payloads are full of keys such as "key" and "signature", so fewer names mask any value than secretName matches.
var (
	passwordEndings = []string{"password", "passwd", "passphrase", "secret"}
	secretEndings   = append([]string{
		"token", "apikey", "accesskey", "secretkey", "privatekey", "signingkey", "encryptionkey", "licensekey",
		"accountkey", "subscriptionkey", "masterkey", "authorization", "cookie", "credential", "clientassertion",
		"codeverifier", "jwt", "bearer",
		"apikeys", "accesskeys", "secretkeys", "privatekeys", "passwords", "secrets", "cookies", "credentials",
		"creds",
		"accesstokens", "apitokens", "authtokens", "refreshtokens",
	}, passwordEndings...)
	// These tokens mark a position in a list or a call, and give no access.
	cursorEndings = []string{
		"cursor", "progresstoken", "pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "synctoken",
	}
	// What "pass" holds where it is the outcome of a test.
	testOutcomes = []string{"", "true", "false", "yes", "no", "ok", "pass", "passed", "fail", "failed"}
)

func endsWith(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// isListedKey reports whether the user named a key.
func (r *Rules) isListedKey(name string) bool {
	return r.keys != nil && slices.Contains(r.keys, normaliseName(name))
}

// isSecretKey reports whether a key holds a secret: any value if its name leaves no doubt, else only one that looks
// like a secret.
func (r *Rules) isSecretKey(name, value string) bool {
	if !r.Guess {
		return false
	}
	folded := normaliseName(name)
	isVariable := endsWith(name, []string{"_KEY", "_PASS", "_PWD", "_PAT"}) && name == strings.ToUpper(name)
	switch {
	case endsWith(folded, cursorEndings):
		return false
	case name == "PWD": // the shell's folder, or ODBC's password
		return len(value) > 1 && value[0] != '/' && value[1] != ':'
	case isVariable, folded == "pwd", endsWith(folded, secretEndings):
		return true
	case folded == "pass", folded == "pw":
		isCount := strings.Trim(value, digits+"./%") == "" && len(value) < minSecretLength
		return !isCount && !slices.Contains(testOutcomes, strings.ToLower(value))
	}
	hintsAtSecret := mayBeCredential(value) && (namesSecret(name) || strings.HasSuffix(folded, "tokens"))
	return hintsAtSecret && (looksSecret(value) || looksRandom(value))
}

var headerName = lazy.Regexp(`^[A-Za-z]+(-[A-Za-z]+)+$`)

// isNamedSecret judges two neighbours in a list, as in ["X-Api-Key", "x"] or ["--token", "x"].
// A list of names, such as ["password", "address_2"] or ["X-Api-Key", "Content-Type"], holds no secret.
func isNamedSecret(name, next string) bool {
	if next == "" || len(name) > maxNameLength || strings.ContainsAny(name, "=:/ ") || !namesSecret(name) {
		return false
	}
	if strings.HasPrefix(name, "--") {
		return !strings.HasPrefix(next, "--")
	}
	if looksRandom(next) {
		return true
	}
	guess := Rules{Guess: true}
	isName := headerName().MatchString(next) || harmlessHeader(next) || strings.HasPrefix(next, "-")
	if !guess.isSecretKey(name, "") || isName {
		return false
	}
	if mayBeCredential(next) && !strings.ContainsAny(next, "_/") || schemeOf(next) != "" {
		return true
	}
	return strings.HasPrefix(strings.ToLower(name), "x-") && !namesSecret(next)
}
