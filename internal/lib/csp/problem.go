package csp

import (
	"strings"

	"github.com/mcparley/mcparley/internal/lib/spelling"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Fault is a way in which a declaration is wrong.
type Fault int

// The faults. The part that has one is left out of the policy, except for NoHost.
const (
	NotObject  Fault = iota + 1 // the declaration, or one permission, is not an object
	UnknownKey                  // the specification has no such key
	NotList                     // a key's value is not a list
	NotOrigin                   // an entry is not an origin
	NoHost                      // an entry such as "*" or "blob:" is valid in a CSP, but names no host
	TooMany                     // the first entry past MaxEntries
)

// Problem is a fault at one place of a declaration.
type Problem struct {
	Fault Fault
	At    rawjson.Pointer // from the declaration
	Value rawjson.Value   // what is there
	Meant string          // for UnknownKey, the key that was probably meant, if any
}

// nearest returns the known key that a key is a slip for or the start of, or "".
func nearest[K ~string](key string, known []K) K {
	const minStart = 3
	for _, candidate := range known {
		isStart := len(key) >= minStart && strings.HasPrefix(strings.ToLower(string(candidate)), strings.ToLower(key))
		if isStart || spelling.IsClose(key, string(candidate)) {
			return candidate
		}
	}
	return ""
}

// members splits a declaration, which may be absent or null.
func members(declaration rawjson.Value) (rawjson.Object, []Problem) {
	if isSet(declaration) && !declaration.IsObject() {
		return nil, []Problem{{Fault: NotObject, Value: declaration}}
	}
	return declaration.Object(), nil
}

func isSet(value rawjson.Value) bool { return value.Exists() && value.Kind() != rawjson.KindNull }
