package redact

import (
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

const (
	digits           = "0123456789"
	minChangesOfKind = 3
	minRandomLength  = 10 // of a value whose name already hints at a secret
	minUnnamedLength = 20 // of a word with no such name
)

var (
	wellKnownToken = lazy.Regexp(
		`^(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{12,}$`)
	randomRun = lazy.Regexp(`[A-Za-z0-9]{20,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// looksSecret recognises a well-known kind of token, or a long mix of letters and digits.
func looksSecret(word string) bool {
	if len(word) < len("sk-")+12 {
		return false
	}
	if wellKnownToken().MatchString(word) || len(word) >= minUnnamedLength && looksRandom(word) {
		return true
	}
	run := randomRun().FindString(word)
	return strings.ContainsAny(run, digits) && strings.Trim(run, digits) != ""
}

// looksRandom tells Zq7fakeW0rd9x from a name such as weather-tools_v2, by how often the kind of character changes.
func looksRandom(word string) bool {
	if len(word) < minRandomLength || changesOfKind(word) < max(minChangesOfKind, len(word)/4) {
		return false
	}
	outsideToken := func(r rune) bool { return r == '.' || !inName(r) }
	return strings.ContainsAny(word, digits) && !strings.ContainsFunc(strings.TrimRight(word, "="), outsideToken)
}

// changesOfKind counts the places where a letter meets a digit, or a capital follows a small letter.
func changesOfKind(word string) (count int) {
	for i := 1; i < len(word); i++ {
		a := word[i-1]
		b := word[i]
		if isLetter(a) && isDigit(b) || isDigit(a) && isLetter(b) || isLower(a) && isUpper(b) {
			count++
		}
	}
	return count
}

// mayBeCredential reports whether text could be a credential rather than a word or a sentence.
func mayBeCredential(text string) bool {
	return len(text) >= minSecretLength && !strings.Contains(text, " ") && strings.ContainsAny(text, digits)
}

func isPlainWord(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }
