package rawjson

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// MaxDepth bounds nesting, and with it every recursion over a Value.
const MaxDepth = 1000

// Space holds the characters that JSON allows between tokens.
const Space = " \t\r\n"

// The reasons for which Parse refuses a text.
var (
	ErrInvalid = errors.New("not valid JSON")
	ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)
)

// Parse checks that text is one JSON value in UTF-8.
func Parse(text string) (Value, error) {
	text = strings.Trim(text, Space)
	if tooDeep(text) {
		return "", ErrTooDeep
	}
	if !gjson.Valid(text) || !utf8.ValidString(text) {
		return "", ErrInvalid
	}
	return Value(text), nil
}

func tooDeep(text string) bool {
	if len(text) <= MaxDepth || strings.Count(text, "[")+strings.Count(text, "{") <= MaxDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > MaxDepth
}
