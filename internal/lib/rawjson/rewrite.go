package rawjson

import "strings"

// Rewrite returns an object or array with its children changed, and every other byte as it was.
// change gets each key as a JSON string, or an absent key in an array, and returns the key and the child to write.
func (v Value) Rewrite(change func(key, child Value) (Value, Value)) Value {
	if !v.IsObject() && !v.IsArray() {
		return v
	}
	var out strings.Builder
	copied := 0
	replace := func(before, after, rest Value) {
		if after != before {
			end := len(v) - len(rest)
			if copied == 0 {
				out.Grow(len(v) - len(before) + len(after))
			}
			out.WriteString(string(v[copied : end-len(before)]))
			out.WriteString(string(after))
			copied = end
		}
	}
	for rest := v[1:]; ; {
		var key, child Value
		if v.IsObject() {
			key, rest = cut(rest)
		}
		afterKey := rest
		child, rest = cut(rest)
		if !child.Exists() {
			break
		}
		newKey, newChild := change(key, child)
		replace(key, newKey, afterKey)
		replace(child, newChild, rest)
	}
	if copied == 0 {
		return v
	}
	out.WriteString(string(v[copied:]))
	return Value(out.String())
}
