package rawjson

import (
	"slices"
	"strings"
)

// Member is one key of an object with its value.
type Member struct {
	Key   string
	Value Value
}

// Object is an object split one level deep, so that many look-ups cost one pass over its text.
type Object []Member

// usualMembers is room for the members of most objects.
const usualMembers = 4

// Object splits v. It is nil unless v is an object.
func (v Value) Object() Object {
	if !v.IsObject() {
		return nil
	}
	return v.AppendTo(make(Object, 0, usualMembers))
}

// AppendTo is Object for a caller that has room for the members, such as on its stack.
func (v Value) AppendTo(object Object) Object {
	for key, value := range v.Members() {
		object = append(object, Member{key, value})
	}
	return object
}

// Get returns the last member named key. It is small enough to be inlined, so that a constant key is compared in place.
func (o Object) Get(key string) Value {
	for i := len(o) - 1; i >= 0; i-- { //nolint:modernize // slices.Backward would stop the inlining.
		if o[i].Key == key {
			return o[i].Value
		}
	}
	return ""
}

// With returns a copy in which key has the given value; an absent value removes the key.
func (o Object) With(key string, value Value) Object {
	changed := slices.Clone(o)
	named := func(member Member) bool { return member.Key == key }
	if !value.Exists() {
		return slices.DeleteFunc(changed, named)
	}
	if !slices.ContainsFunc(changed, named) {
		return append(changed, Member{key, value})
	}
	for i := range changed {
		if named(changed[i]) {
			changed[i].Value = value
		}
	}
	return changed
}

// Value joins the members again.
func (o Object) Value() Value {
	size := len("{}")
	for _, member := range o {
		size += len(member.Key) + len(member.Value) + len(`"":,`)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte('{')
	for i, member := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(string(Quote(member.Key)))
		out.WriteByte(':')
		out.WriteString(string(member.Value))
	}
	out.WriteByte('}')
	return Value(out.String())
}
