package rawjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Quote returns text as a JSON string.
func Quote(text string) Value {
	hasSeparator := strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029") // Marshal escapes these too.
	if unescapedLength(text) == len(text) && utf8.ValidString(text) && !hasSeparator {
		return Value(`"` + text + `"`)
	}
	if len(text) > maxEncodedAtOnce {
		return quoteInParts(text)
	}
	return Marshal(text)
}

// maxEncodedAtOnce bounds the encoder's buffers, which take several times the size of a text as they grow.
const maxEncodedAtOnce = 32 << 10

func quoteInParts(text string) Value {
	var out strings.Builder
	out.Grow(len(text) + len(text)/8)
	out.WriteByte('"')
	for text != "" {
		end := min(len(text), maxEncodedAtOnce)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		quoted := Marshal(text[:end])
		out.WriteString(string(quoted[1 : len(quoted)-1]))
		text = text[end:]
	}
	out.WriteByte('"')
	return Value(out.String())
}

// Text returns the unescaped content of a string, and "" for any other value.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	text := strings.TrimSuffix(string(v[1:]), `"`)
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return unescapeText(text)
}

// unescapeText makes one copy of a text, where the libraries make two or more.
func unescapeText(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		plain, escaped, _ := strings.Cut(text, `\`)
		out.WriteString(plain)
		if escaped == "" {
			return out.String()
		}
		var r rune
		r, text = cutEscape(escaped)
		out.WriteRune(r) // It writes U+FFFD for a lone surrogate.
	}
}

// cutEscape reads what follows a backslash.
func cutEscape(text string) (r rune, rest string) {
	if i := strings.IndexByte("bfnrt", text[0]); i >= 0 {
		return rune("\b\f\n\r\t"[i]), text[1:]
	}
	if text[0] != 'u' {
		return rune(text[0]), text[1:]
	}
	r, rest = cutHex(text[1:])
	if next, found := strings.CutPrefix(rest, `\u`); found && utf16.IsSurrogate(r) {
		low, afterPair := cutHex(next)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, afterPair
		}
	}
	return r, rest
}

func cutHex(text string) (r rune, rest string) {
	length := min(4, len(text))
	code, _ := strconv.ParseUint(text[:length], 16, 16)
	return rune(code), text[length:]
}
