package rawjson

import "slices"

// Member is one key of an object with its value.
type Member struct {
	Key   string
	Value Value
}

// Object is an object split one level deep, so that many look-ups cost one pass over its text.
type Object []Member

// Object splits v. It is nil unless v is an object.
func (v Value) Object() Object {
	if !v.IsObject() {
		return nil
	}
	object := make(Object, 0, 4)
	for key, value := range v.Members() {
		object = append(object, Member{key, value})
	}
	return object
}

// Get returns the member named key, then descends as Value.Get does.
func (o Object) Get(key string, deeper ...string) Value {
	for _, member := range slices.Backward(o) {
		if member.Key == key {
			return member.Value.Get(deeper...)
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
	text := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, Quote(member.Key)...), ':'), member.Value...)
	}
	return Value(append(text, '}'))
}
