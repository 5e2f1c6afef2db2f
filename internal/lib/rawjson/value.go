// Package rawjson reads JSON in place, so key order and the text of numbers survive.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// Value is the text of one valid JSON value, without surrounding space. The empty Value is an absent one.
// A part of a Value shares its memory: Clone what outlives the message.
type Value string

// Kind is a JSON type, named as people write it.
type Kind string

// The JSON types, and the kind of a value that is not there.
const (
	KindAbsent  Kind = "absent"
	KindNull    Kind = "null"
	KindBoolean Kind = "boolean"
	KindNumber  Kind = "number"
	KindString  Kind = "string"
	KindArray   Kind = "array"
	KindObject  Kind = "object"
)

// Marshal encodes a value of one of our own types, leaving <, > and & alone. It panics on a type that JSON cannot hold.
func Marshal(v any) Value {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return Value(bytes.TrimSpace(out.Bytes()))
}

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if v == "" {
		return KindAbsent
	}
	switch v[0] {
	case 'n':
		return KindNull
	case 't', 'f':
		return KindBoolean
	case '"':
		return KindString
	case '[':
		return KindArray
	case '{':
		return KindObject
	}
	return KindNumber
}

// Exists reports whether v is present, null included.
func (v Value) Exists() bool { return v != "" }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v != "" && v[0] == '"' }

// IsPlainInteger reports whether v is a number without a fraction or an exponent.
func (v Value) IsPlainInteger() bool {
	for _, b := range []byte(v) {
		if b-'0' > 9 && b != '-' {
			return false
		}
	}
	return v != ""
}

// IsTrue reports whether v is the literal true.
func (v Value) IsTrue() bool { return v == "true" }

// Texts returns the strings of an array.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.Items() {
		if item.IsString() {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// Int returns an integer's value, and 0 for anything else.
func (v Value) Int() int {
	n, _ := strconv.Atoi(string(v))
	return n
}

// Members yields an object's members in order, and nothing for any other value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for key, rest, found := cutKey(v[1:]); found; key, rest, found = cutKey(rest) {
			var member Value
			member, rest = cut(rest)
			if !yield(key, member) {
				return
			}
		}
	}
}

// Items yields an array's items, and nothing for any other value.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if !v.IsArray() {
			return
		}
		item, rest := cut(v[1:])
		for index := 0; item.Exists() && yield(index, item); index++ {
			item, rest = cut(rest)
		}
	}
}

// Children yields an object's members, or an array's items under their indexes.
func (v Value) Children() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		v.Members()(yield)
		for index, item := range v.Items() {
			if !yield(strconv.Itoa(index), item) {
				return
			}
		}
	}
}

// Len counts the children of an object or array.
func (v Value) Len() int {
	count := 0
	for range v.Children() {
		count++
	}
	return count
}

// HasChildren is Len() > 0, but reads no child.
func (v Value) HasChildren() bool {
	return (v.IsObject() || v.IsArray()) && len(skipSeparators(v[1:])) > 1
}

// Get descends by keys or indexes. Of two equal keys the last counts, as in the SDKs' parsers.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		var found Value
		for name, child := range v.Children() {
			if name == key {
				found = child
			}
		}
		v = found
	}
	return v
}

// Clone returns a copy that keeps no larger text alive.
func (v Value) Clone() Value { return Value(strings.Clone(string(v))) }

// Compact returns v without the space between its tokens.
func (v Value) Compact() Value {
	var out bytes.Buffer
	_ = json.Compact(&out, []byte(v))
	return Value(out.String())
}

// MarshalJSON writes v as it is, and an absent value as null.
func (v Value) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return []byte(v), nil
}

// UnmarshalJSON keeps the text as it is.
func (v *Value) UnmarshalJSON(text []byte) error {
	*v = Value(bytes.TrimSpace(text))
	return nil
}
