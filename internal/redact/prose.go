package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const longestName = 100

// The value after a name: quoted, perhaps inside another string or as in b'…' and Secret('…'), or bare.
var assignedValue = regexp.MustCompile(`^(?:[ \t]{0,40}|\s\s?)(?:(?:Secret[A-Za-z]*\(|[bru])?(?:\\?"((?:[^"\\\n]|\\[^"])+)|'([^'\n]+)|\x60([^\x60\n]+))|` +
	`((?i:(?:bearer|basic|token) +)?[^\s"'\\,;&<>=(){}\[\]][^\s"'\\,;&<>(){}\[\]]*))`)

var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// found masks what the rules find in free text. Colours would part a name from its value, so text with a secret loses them.
func (s *Secrets) found(text string) string {
	plain := text
	if strings.Contains(text, "\x1b") {
		plain = colours.ReplaceAllLiteralString(text, "")
	}
	if masked := s.assigned(s.shaped(plain)); masked != plain {
		return masked
	}
	return text
}

// nothings say that a setting is missing, which is a cause worth seeing.
var nothings = []string{"undefined", "null", "None", "nil"}

var restOfLine = regexp.MustCompile(`^[^\r\n"'\\]*`)

// assigned masks the values of secret names in free text: NAME=value, Name: value, "name": "value" and --name value.
func (s *Secrets) assigned(text string) string {
	var out strings.Builder
	done := 0
	for at := 0; at < len(text); at++ {
		separator := text[at]
		if separator != '=' && separator != ':' && separator != ' ' {
			continue
		}
		name := nameBefore(text[max(done, at-longestName):at], separator)
		if name == "" {
			continue
		}
		if word := firstWord(text[at+1:]); !s.asked(name) && !s.guesses(name, word) || separator == ' ' && strings.HasPrefix(word, "--") {
			continue
		}
		found := assignedValue.FindStringSubmatchIndex(text[at+1:])
		if found == nil {
			continue
		}
		start, end := at+1+max(found[2], found[4], found[6], found[8]), at+1+found[1]
		value, bare := text[start:end], found[8] >= 0
		onlyScheme := authScheme.FindString(value+" ") == value+" "
		noValue := bare && (slices.Contains(nothings, value) || strings.HasPrefix(text[end:], `("`) || strings.HasPrefix(text[end:], `('`)) // or a call, in code
		if bare && separator != '=' && !s.asked(name) && readsOn(name, value) || isMasked(value) || onlyScheme || noValue {
			at = end - 1
			continue
		}
		if bare && strings.HasSuffix(fold(name), "cookie") { // One header holds several.
			end += len(restOfLine.FindString(text[end:]))
		}
		out.WriteString(text[done:start] + s.credential(text[start:end]))
		done, at = end, end-1
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// nameBefore returns the name that text ends with. Only a flag takes its value after a space.
func nameBefore(text string, separator byte) string {
	if separator != ' ' {
		text = strings.TrimRight(text, ` "'\`)
	}
	name := text[strings.LastIndexFunc(text, func(r rune) bool { return !inName(r) })+1:]
	if separator == ' ' && !strings.HasPrefix(name, "--") {
		return ""
	}
	return name[strings.LastIndexByte(name, '.')+1:]
}

func inName(r rune) bool {
	return r < unicode.MaxASCII && (r == '_' || r == '-' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r))
}

func firstWord(text string) string {
	text = strings.TrimLeft(text[:min(len(text), longestName)], ` "'\`)
	if end := strings.IndexFunc(text, func(r rune) bool { return !inName(r) }); end >= 0 {
		return text[:end]
	}
	return text
}

// readsOn reports whether a value is only the rest of a sentence, as in "invalid token: expired".
func readsOn(name, value string) bool {
	word := strings.TrimRight(value, ".:!?")
	return !endsWith(fold(name), passwordEndings) && len(word) < 20 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}
