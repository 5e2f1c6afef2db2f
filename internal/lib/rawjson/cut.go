package rawjson

import "strings"

// cut returns the next value inside an object or array, a key included, or an absent one at its end.
// It relies on the text being valid, so it can skip a string without unescaping it.
func cut(text Value) (value, rest Value) {
	text = skipSeparators(text)
	if text == "" {
		return "", ""
	}
	end := 0
	switch text[0] {
	case '"':
		end = stringEnd(string(text), 0)
	case '{', '[':
		end = containerEnd(string(text))
	default:
		for end < len(text) && !isSeparator(text[end]) && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return text[:end], text[end:]
}

// cutKey is cut for the next key of an object, which it unescapes.
func cutKey(text Value) (key string, rest Value, found bool) {
	text = skipSeparators(text)
	if !text.IsString() {
		return "", text, false
	}
	if end := 1 + unescapedLength(string(text[1:])); end < len(text) && text[end] == '"' {
		return string(text[1:end]), text[end+1:], true
	}
	escaped, rest := cut(text)
	return escaped.Text(), rest, true
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipSeparators(text Value) Value {
	start := 0
	for start < len(text) && isSeparator(text[start]) {
		start++
	}
	return text[start:]
}

// containerEnd returns the length of the object or array that text starts with.
func containerEnd(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// stringEnd returns the position just after the string that opens at a quote.
func stringEnd(text string, opening int) int {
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
			return at + 1
		}
	}
}
