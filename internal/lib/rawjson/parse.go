package rawjson

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"unicode/utf8"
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
func Parse(text string) (Value, error) { return ParseMembers(text, nil) }

// ParseMembers is Parse, and in the same pass gives visit each member of an object.
// The members count only if there is no error.
func ParseMembers(text string, visit func(key string, value Value)) (Value, error) {
	v := validator{text: strings.Trim(text, Space)}
	valid := v.value(0, visit)
	if v.tooDeep {
		return "", ErrTooDeep
	}
	if !valid || v.at < len(v.text) || !utf8.ValidString(v.text) {
		return "", ErrInvalid
	}
	return Value(v.text), nil
}

// validator follows the grammar of RFC 8259. It reads strings eight bytes at a time, which makes it about three times
// as fast as jsontext on a message that holds an image. The proxy checks every message before it passes it on.
type validator struct {
	text    string
	at      int
	tooDeep bool
}

// peek skips space, and returns the byte after it without taking that.
func (v *validator) peek() byte {
	for ; v.at < len(v.text); v.at++ {
		if b := v.text[v.at]; b > ' ' || b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return b
		}
	}
	return 0
}

// acceptToken takes a byte if it is the next after space.
func (v *validator) acceptToken(b byte) bool {
	found := v.peek() == b
	if found {
		v.at++
	}
	return found
}

// accept takes a byte if it is the next.
func (v *validator) accept(b byte) bool {
	found := v.at < len(v.text) && v.text[v.at] == b
	if found {
		v.at++
	}
	return found
}

func (v *validator) value(depth int, visit func(string, Value)) bool {
	switch v.peek() {
	case '"':
		return v.string()
	case '{':
		return v.object(depth+1, visit)
	case '[':
		return v.array(depth + 1)
	case 't':
		return v.literal("true")
	case 'f':
		return v.literal("false")
	case 'n':
		return v.literal("null")
	}
	return v.number()
}

func (v *validator) number() bool {
	v.accept('-')
	if !v.accept('0') && !v.digits() {
		return false
	}
	if v.accept('.') && !v.digits() {
		return false
	}
	if v.accept('e') || v.accept('E') {
		if !v.accept('+') {
			v.accept('-')
		}
		return v.digits()
	}
	return true
}

// openBracket takes an opening bracket, unless it is one too many.
func (v *validator) openBracket(depth int) bool {
	v.at++
	v.tooDeep = depth > MaxDepth
	return !v.tooDeep
}

func (v *validator) array(depth int) bool {
	if !v.openBracket(depth) {
		return false
	}
	for more := v.peek() != ']'; more; more = v.acceptToken(',') {
		if !v.value(depth, nil) {
			return false
		}
	}
	return v.acceptToken(']')
}

func (v *validator) object(depth int, visit func(string, Value)) bool {
	if !v.openBracket(depth) {
		return false
	}
	for more := v.peek() != '}'; more; more = v.acceptToken(',') {
		keyAt := v.start()
		if !v.string() {
			return false
		}
		key := v.since(keyAt)
		if !v.acceptToken(':') {
			return false
		}
		valueAt := v.start()
		if !v.value(depth, nil) {
			return false
		}
		if visit != nil {
			visit(key.Text(), v.since(valueAt))
		}
	}
	return v.acceptToken('}')
}

// start skips space, and returns where the next token begins.
func (v *validator) start() int {
	v.peek()
	return v.at
}

func (v *validator) since(start int) Value { return Value(v.text[start:v.at]) }

func (v *validator) literal(word string) bool {
	found := strings.HasPrefix(v.text[v.at:], word)
	v.at += len(word)
	return found
}

func (v *validator) digits() bool {
	start := v.at
	for v.at < len(v.text) && v.text[v.at]-'0' <= 9 {
		v.at++
	}
	return v.at > start
}

func (v *validator) string() bool {
	if !v.acceptToken('"') {
		return false
	}
	rest := v.text[v.at:]
	for {
		rest = rest[unescapedLength(rest):]
		if rest != "" && rest[0] == '"' {
			v.at = len(v.text) - len(rest) + 1
			return true
		}
		length := escapeLength(rest)
		if length == 0 {
			return false
		}
		rest = rest[length:]
	}
}

var isShortEscape = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// escapeLength returns the length of the escape that text starts with, or 0 if there is none.
func escapeLength(text string) int {
	switch {
	case len(text) < 2 || text[0] != '\\':
		return 0
	case isShortEscape[text[1]]:
		return 2
	case text[1] == 'u' && len(text) >= 6 && isHex(text[2]) && isHex(text[3]) && isHex(text[4]) && isHex(text[5]):
		return 6
	}
	return 0
}

func isHex(b byte) bool { return b-'0' <= 9 || b-'a' <= 5 || b-'A' <= 5 }

// unescapedLength returns how many bytes come before the first quote, backslash or control character.
func unescapedLength(text string) int {
	const ones = 0x0101010101010101
	const highBits = 0x8080808080808080
	at := 0
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[at : at+8]))
		// A subtraction borrows from a byte's high bit where the byte is too small.
		controls := word - ones*' '
		quotes := (word ^ ones*'"') - ones
		backslashes := (word ^ ones*'\\') - ones
		if found := (controls | quotes | backslashes) &^ word & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}
