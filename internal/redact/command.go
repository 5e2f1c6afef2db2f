package redact

import (
	"regexp"
	"strings"
)

const argumentValue = `("[^"]*"|'[^']*'|(?i:(?:bearer|basic|token) +)?[^\s"',;&]+)`

var (
	// NAME=value, Name: value and "name": "value".
	assignment = regexp.MustCompile(`([\w.-]+)(\\?["']?\s*[=:]\s*)`)
	// --name value, inside a script given to a shell.
	flagInScript = regexp.MustCompile(`(--?[\w-]+)( +)`)
	leadingValue = regexp.MustCompile(`^` + argumentValue)
	wholeSetting = regexp.MustCompile(`(?s)^([\w.-]+)(=|: *)(.+)$`)
	anyURL       = regexp.MustCompile(`[A-Za-z][\w+.-]*://[^\s"']+`)
	bareWord     = regexp.MustCompile(`[\w./+=-]+`)
)

// Command masks a command line: values of flags and settings named like secrets, headers, URLs and bare tokens.
func (s *Secrets) Command(arguments []string) []string {
	var out []string
	previous := ""
	for _, argument := range arguments {
		masked := s.argument(previous, argument)
		if !s.IsZero() {
			masked = s.Text(masked)
		}
		out = append(out, masked)
		previous = argument
	}
	return out
}

func (s *Secrets) argument(previous, argument string) string {
	followsFlag := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
	if followsFlag && (namesSecret(previous) || s.asked(previous)) && !strings.HasPrefix(argument, "--") {
		return s.credential(argument)
	}
	if setting := wholeSetting.FindStringSubmatch(argument); setting != nil {
		isHeader := previous == "-H" || followsFlag && strings.Contains(previous, "header")
		if namesSecret(setting[1]) || isHeader && !harmlessHeader(setting[1]) {
			masked := s.credential(setting[3])
			s.hide(strings.Trim(leadingValue.FindString(setting[3]), `"'`)) // The argument may be a script that goes on.
			return setting[1] + setting[2] + masked
		}
	}
	argument = anyURL.ReplaceAllStringFunc(argument, s.URL)
	argument = s.valuesAfter(flagInScript, s.valuesAfter(assignment, argument))
	return bareWord.ReplaceAllStringFunc(argument, func(word string) string {
		if looksSecret(word) && !strings.Contains(word, "/") {
			return s.hide(word)
		}
		return word
	})
}

// valuesAfter masks what follows each match of lead whose first group names a secret.
func (s *Secrets) valuesAfter(lead *regexp.Regexp, text string) string {
	var out strings.Builder
	for at := lead.FindStringSubmatchIndex(text); at != nil; at = lead.FindStringSubmatchIndex(text) {
		name := text[at[2]:at[3]]
		out.WriteString(text[:at[1]])
		text = text[at[1]:]
		if value := leadingValue.FindString(text); value != "" && namesSecret(name) && !strings.HasPrefix(value, "--") {
			secret := strings.Trim(value, `"'`)
			out.WriteString(strings.Replace(value, secret, s.credential(secret), 1))
			text = text[len(value):]
		}
	}
	return out.String() + text
}
