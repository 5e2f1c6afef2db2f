package rawjson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/segmentio/asm/utf8"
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
func Parse(text string) (Value, error) { return Split(text) }

// Step is one object on a path into a value: the last member of the object before it that has one of the Keys.
// The first Step is the value itself, and needs no Keys.
type Step struct {
	Keys []string
	Into *Object // gets the object's members, in the memory that it has; it is left empty if there is no such object
}

// Split is Parse, and in the same pass splits the objects along a path. They count only if there is no error.
func Split(text string, path ...Step) (Value, error) {
	v := validator{text: strings.Trim(text, Space)}
	clearPath(path)
	end := v.value(0, 0, path)
	if v.tooDeep {
		return "", ErrTooDeep
	}
	if end != len(v.text) || !isUTF8(v.text) {
		return "", ErrInvalid
	}
	return Value(v.text), nil
}

// isUTF8 uses vector instructions, which the standard library does not.
func isUTF8(text string) bool {
	return utf8.Valid(unsafe.Slice(unsafe.StringData(text), len(text))) //nolint:gosec // Valid only reads.
}

func clearPath(path []Step) {
	for _, step := range path {
		clear(*step.Into) // Or it would keep the earlier text alive.
		*step.Into = slices.Grow((*step.Into)[:0], usualMembers)
	}
}

// validator follows the grammar of RFC 8259. It is our own because the proxy checks every message before it
// passes it on, and jsontext is several times slower on one that holds an image.
// Each method takes the position where a value starts, and returns the position after it, or invalid.
type validator struct {
	text    string
	tooDeep bool
}

func (v *validator) value(at, depth int, path []Step) int {
	switch byteAt(v.text, at) {
	case '"':
		return skipString(v.text, at)
	case '{':
		return v.object(at, depth+1, path)
	case '[':
		return v.array(at, depth+1)
	case 't':
		return skipLiteral(v.text, at, "true")
	case 'f':
		return skipLiteral(v.text, at, "false")
	case 'n':
		return skipLiteral(v.text, at, "null")
	}
	return skipNumber(v.text, at)
}

func (v *validator) array(at, depth int) int {
	if v.tooDeep = depth > MaxDepth; v.tooDeep {
		return invalid
	}
	at, next := nextToken(v.text, at+1)
	if next == ']' {
		return at + 1
	}
	for {
		if at = v.value(at, depth, nil); at == invalid {
			return invalid
		}
		if at, next = nextToken(v.text, at); next != ',' {
			return endAt(at, next == ']')
		}
		at, _ = nextToken(v.text, at+1)
	}
}

func (v *validator) object(at, depth int, path []Step) int {
	if v.tooDeep = depth > MaxDepth; v.tooDeep {
		return invalid
	}
	at, next := nextToken(v.text, at+1)
	if next == '}' {
		return at + 1
	}
	for next == '"' {
		if at = v.member(at, depth, path); at == invalid {
			return invalid
		}
		if at, next = nextToken(v.text, at); next != ',' {
			return endAt(at, next == '}')
		}
		at, next = nextToken(v.text, at+1)
	}
	return invalid
}

// member adds the key and its value to the path's first object, if there is a path.
func (v *validator) member(at, depth int, path []Step) int {
	keyEnd := skipString(v.text, at)
	if keyEnd == invalid {
		return invalid
	}
	colon, next := nextToken(v.text, keyEnd)
	if next != ':' {
		return invalid
	}
	start, _ := nextToken(v.text, colon+1)
	if len(path) == 0 {
		return v.value(start, depth, nil)
	}
	key := Value(v.text[at:keyEnd]).Text()
	var deeper []Step
	if len(path) > 1 && slices.Contains(path[1].Keys, key) {
		deeper = path[1:]
		clearPath(deeper)
	}
	end := v.value(start, depth, deeper)
	if end != invalid {
		*path[0].Into = append(*path[0].Into, Member{key, Value(v.text[start:end])})
	}
	return end
}

// endAt returns the position after the byte that should close an object or array.
func endAt(at int, closes bool) int {
	if !closes {
		return invalid
	}
	return at + 1
}
