package redact

import (
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

const argumentValue = `("[^"]*"|'[^']*'|(?i:(?:bearer|basic|token) +)?[^\s"',;&]+)`

var (
	// NAME=value, Name: value and "name": "value".
	namedValue = lazy.Regexp(`([\w.-]+)(\\?["']?\s*[=:]\s*)`)
	// --name value, inside a script given to a shell.
	flagInScript = lazy.Regexp(`(--?[\w-]+)( +)`)
	leadingValue = lazy.Regexp(`^` + argumentValue)
	wholeSetting = lazy.Regexp(`(?s)^([\w.-]+)(=|: *)(.+)$`)
	anyURL       = lazy.Regexp(`[A-Za-z][\w+.-]*://[^\s"']+`)
	bareWord     = lazy.Regexp(`[\w./+=-]+`)
)

// Command masks a command line: values of flags and settings named like secrets, headers, URLs and bare tokens.
func (s *Secrets) Command(arguments []string) []string {
	var out []string
	previous := ""
	for _, argument := range arguments {
		masked := s.maskArgument(previous, argument)
		if !s.IsZero() {
			masked = s.Text(masked)
		}
		out = append(out, masked)
		previous = argument
	}
	return out
}

func (s *Secrets) maskArgument(previous, argument string) string {
	followsFlag := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
	followsSecretFlag := followsFlag && (namesSecret(previous) || s.isListedKey(previous))
	isFlagsValue := followsSecretFlag && !strings.HasPrefix(argument, "--")
	if isFlagsValue || isNamedSecret(previous, argument) {
		return s.maskCredential(argument)
	}
	if setting := wholeSetting().FindStringSubmatch(argument); setting != nil {
		isHeader := previous == "-H" || followsFlag && strings.Contains(previous, "header")
		if namesSecret(setting[1]) || isHeader && !harmlessHeader(setting[1]) {
			masked := s.maskCredential(setting[3])
			// The argument may be a script, with more text after the value.
			s.hide(strings.Trim(leadingValue().FindString(setting[3]), `"'`))
			s.learnHeaderParts(setting[1], setting[3])
			return setting[1] + setting[2] + masked
		}
	}
	if strings.ContainsAny(argument, "@{[") { // A data source name, or JSON.
		argument = s.maskSetting(argument)
	}
	argument = anyURL().ReplaceAllStringFunc(argument, s.URL)
	argument = s.maskValuesAfter(namedValue(), argument)
	argument = s.maskValuesAfter(flagInScript(), argument)
	return bareWord().ReplaceAllStringFunc(argument, func(word string) string {
		if looksSecret(word) && !strings.Contains(word, "/") {
			return s.hide(word)
		}
		return word
	})
}

// maskValuesAfter masks what follows each match of lead whose first group names a secret.
func (s *Secrets) maskValuesAfter(lead *regexp.Regexp, text string) string {
	var out strings.Builder
	for at := lead.FindStringSubmatchIndex(text); at != nil; at = lead.FindStringSubmatchIndex(text) {
		name := text[at[2]:at[3]]
		out.WriteString(text[:at[1]])
		text = text[at[1]:]
		if !namesSecret(name) {
			continue
		}
		value := leadingValue().FindString(text)
		opensJSON := strings.Trim(value, "[{") == ""
		if !opensJSON && !strings.HasPrefix(value, "--") {
			secret := strings.Trim(value, `"'`)
			out.WriteString(strings.Replace(value, secret, s.maskCredential(secret), 1))
			text = text[len(value):]
		}
	}
	return out.String() + text
}
