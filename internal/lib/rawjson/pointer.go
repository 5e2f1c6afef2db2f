package rawjson

import "strings"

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
		keys[i] = unescape(key)
	}
	return keys
}

func unescape(token string) string {
	if !strings.Contains(token, "~") {
		return token
	}
	return unescapeToken.Replace(token)
}

// Contains reports whether other is p or lies below it.
func (p Pointer) Contains(other Pointer) bool {
	rest, found := strings.CutPrefix(string(other), string(p))
	return found && (rest == "" || rest[0] == '/')
}

// At returns the value that p points at.
func (v Value) At(p Pointer) Value {
	_, tokens, descends := strings.Cut(string(p), "/")
	if !descends {
		return v
	}
	for token := range strings.SplitSeq(tokens, "/") {
		v = v.Get(unescape(token))
	}
	return v
}
