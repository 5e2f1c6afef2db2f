package rawjson

import (
	"iter"
	"strings"
)

// Pointer is an RFC 6901 JSON pointer. The empty Pointer is the whole document.
type Pointer string

var (
	escapeToken   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")
)

// To returns the pointer to a descendant.
func (p Pointer) To(keys ...string) Pointer {
	for _, key := range keys {
		p += "/" + Pointer(escapeToken.Replace(key))
	}
	return p
}

// Keys returns the unescaped steps of p.
func (p Pointer) Keys() []string {
	keys := strings.Split(string(p), "/")[1:]
	for i, key := range keys {
		keys[i] = unescapeToken.Replace(key)
	}
	return keys
}

// Contains reports whether other is p or lies below it.
func (p Pointer) Contains(other Pointer) bool {
	rest, found := strings.CutPrefix(string(other), string(p))
	return found && (rest == "" || rest[0] == '/')
}

// At returns the value that p points at.
func (v Value) At(p Pointer) Value { return v.Get(p.Keys()...) }

// Find yields the values that match a pointer in which the step * stands for any key or index.
func (v Value) Find(pattern Pointer) iter.Seq2[Pointer, Value] {
	return func(yield func(Pointer, Value) bool) { v.find("", pattern.Keys(), yield) }
}

func (v Value) find(at Pointer, steps []string, yield func(Pointer, Value) bool) bool {
	if len(steps) == 0 {
		return yield(at, v)
	}
	for key, child := range v.Children() {
		if (steps[0] == "*" || steps[0] == key) && !child.find(at.To(key), steps[1:], yield) {
			return false
		}
	}
	return true
}
