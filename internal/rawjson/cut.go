package rawjson

import "strings"

// cut returns the next value inside an object or array, a key included, or an absent one at its end.
// It relies on the text being valid, and so can leap over strings, where a parser would unescape each that it passes.
func cut(text Value) (value, rest Value) {
	start := 0
	for start < len(text) && (text[start] <= ' ' || text[start] == ',' || text[start] == ':') {
		start++
	}
	end, depth := start, 0
	for end < len(text) {
		switch c := text[end]; {
		case c == '"':
			end = closingQuote(string(text), end)
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c <= ' ' || c == ',' || c == ':' || c == '}' || c == ']'):
			return text[start:end], text[end:]
		case c == '}' || c == ']':
			depth--
		}
		end++
	}
	return text[start:], ""
}

func closingQuote(text string, opening int) int {
	for at := opening; ; {
		next := strings.IndexByte(text[at+1:], '"')
		if next < 0 {
			return len(text)
		}
		at += 1 + next
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}
