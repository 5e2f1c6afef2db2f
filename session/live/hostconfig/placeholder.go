package hostconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/hint"
)

// placeholder is one that has no value.
type placeholder struct{ written, name string }

// unsetIn says where the placeholder is, with the hint to give its value.
func (p placeholder) unsetIn(place string) error {
	return hint.WithValue(fmt.Errorf("%s in %s", p.written, place), hint.Env, p.name)
}

// unsetPlaceholder is a placeholder without a value, in one place of an entry.
type unsetPlaceholder struct {
	placeholder
	place  string
	effect string // what the host does without the value; empty if the server needs it
}

func (p unsetPlaceholder) isInput() bool { return strings.HasPrefix(p.written, "${input:") }

func (p placeholder) isFile() bool { return strings.HasPrefix(p.name, "file:") }

// addUnset reports whether a placeholder is new in its place.
func (r *resolver) addUnset(p unsetPlaceholder) bool {
	isNew := !slices.Contains(r.unset, p)
	if isNew {
		r.unset = append(r.unset, p)
	}
	return isNew
}

// addMissing notes a placeholder that the server needs. Header names the header that it is in, if any.
func (r *resolver) addMissing(p placeholder, place, header string) {
	err := p.unsetIn(place)
	if header != "" {
		err = hint.WithValue(err, hint.Header, header)
	}
	if r.addUnset(unsetPlaceholder{placeholder: p, place: place}) {
		r.missing = append(r.missing, fmt.Errorf("  %w", err))
	}
}

// addOptional notes a placeholder that the host does without.
func (r *resolver) addOptional(p placeholder, place, effect string) {
	if r.addUnset(unsetPlaceholder{p, place, effect}) {
		r.notes = append(r.notes, p.unsetIn(place+" is not set, so "+effect))
	}
}

func (r *resolver) supplied(name string) (string, bool) {
	value, found := r.given[name]
	r.used[name] = found
	return value, found
}

// expand substitutes once, and leaves what it cannot as written.
func (r *resolver) expand(v variables, text string) (expanded string, unset []placeholder) {
	if v.pattern == nil {
		return text, nil
	}
	expanded = v.pattern().ReplaceAllStringFunc(text, func(written string) string {
		inside := strings.Join(v.pattern().FindStringSubmatch(written)[1:], "")
		if value, found := v.value(r, inside); found {
			return value
		}
		unset = append(unset, placeholder{written, suppliedAs(inside)})
		return written
	})
	return expanded, unset
}

func (r *resolver) require(text, place string) string {
	expanded, unset := r.expand(r.file.host.variables, text)
	for _, p := range unset {
		r.addMissing(p, place, "")
	}
	return expanded
}
