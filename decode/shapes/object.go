package shapes

import (
	"slices"

	"github.com/mcparley/mcparley/internal/lib/spelling"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// object is a JSON object with known keys. It may have others too, unless it is closed.
type object struct {
	fields    []field // at most 64
	closed    bool
	otherKeys func(c *checker, key string) // checks each key that is no field
	extension string
	// noun and nameKey name a listed item in a fault.
	noun, nameKey string
}

type field struct {
	key       string
	shape     shape
	required  bool
	revisions revisions
	mistakes  []string // other words that people use for the key
}

func required(key string, s shape) field {
	return field{key: key, shape: s, required: true, revisions: always}
}

func optional(key string, s shape) field { return field{key: key, shape: s, revisions: always} }

func (f field) in(r revisions) field {
	f.revisions = r
	return f
}

func (f field) mistakenAs(keys ...string) field {
	f.mistakes = keys
	return f
}

func objectOf(fields ...field) *object { return &object{fields: fields} }

// with returns a copy that has more fields. One with a key that the object has already takes its place.
func (o *object) with(fields ...field) *object {
	extended := *o
	extended.fields = slices.DeleteFunc(slices.Clone(o.fields), func(old field) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return f.key == old.key })
	})
	extended.fields = append(extended.fields, fields...)
	return &extended
}

func (o *object) namedBy(noun, key string) *object {
	named := *o
	named.noun = noun
	named.nameKey = key
	return &named
}

func (o *object) of(extension string) *object {
	owned := *o
	owned.extension = extension
	return &owned
}

func closedObjectOf(fields ...field) *object { return &object{fields: fields, closed: true} }

func (o *object) has(key string) bool {
	return slices.ContainsFunc(o.fields, func(f field) bool { return f.key == key })
}

func (o *object) allowed(revision) string { return "an object" }

func (o *object) check(c *checker, v rawjson.Value) {
	if !v.IsObject() {
		c.wrongValue(o, v)
		return
	}
	if c.meta != nil && c.isAtMeta() {
		o.checkSplit(c, v, c.meta)
		return
	}
	var room usualMembers
	o.checkSplit(c, v, v.AppendTo(room[:0]))
}

// usualMembers is room on the stack for the members of most objects.
type usualMembers [8]rawjson.Member

// checkSplit is check for an object whose members are at hand.
func (o *object) checkSplit(c *checker, v rawjson.Value, members rawjson.Object) {
	outer := c.scope
	if o.noun != "" {
		c.scope.owner = o
		c.scope.ownerJSON = v
	}
	o.checkMembers(c, members)
	c.scope = outer
}

func (o *object) checkMembers(c *checker, members rawjson.Object) {
	if o.extension != "" {
		c.scope.extension = o.extension
	}
	var present uint64
	var unknown rawjson.Object
	for _, member := range members {
		index := o.indexOf(member.Key, c.revision)
		if index < 0 {
			unknown = append(unknown, member)
			continue
		}
		present |= 1 << index
		o.fields[index].check(c, member.Value)
	}
	for index := range o.fields {
		f := &o.fields[index]
		isAbsent := present&(1<<index) == 0
		if isAbsent && (f.required || unknown != nil) && f.revisions.has(c.revision) {
			unknown = f.checkAbsence(c, unknown, o.closed)
		}
	}
	o.checkUnknown(c, unknown)
}

// indexOf prefers a field of the revision to one that only a later legacy revision has.
func (o *object) indexOf(key string, r revision) int {
	found := -1
	for index := range o.fields {
		f := &o.fields[index]
		if f.key != key {
			continue
		}
		if f.revisions.has(r) {
			return index
		}
		if f.revisions.isNewToLegacy(r) {
			found = index
		}
	}
	return found
}

func (f *field) check(c *checker, v rawjson.Value) {
	outer := c.scope.leastHarm
	if !f.revisions.has(c.revision) {
		c.scope.leastHarm = max(outer, Ignored)
	}
	first := len(c.faults)
	c.descend(keyStep(f.key), f.shape, v)
	if v.Kind() == rawjson.KindNull && !f.required && len(c.faults) > first {
		c.faults[first].Optional = true
		c.faults[first].Advice = "Leave the key out when it has no value. Most JSON libraries can omit nulls."
	}
	c.scope.leastHarm = outer
}

// checkAbsence reports a field that is required or misspelt. It returns the unknown members less the misspelt one.
func (f *field) checkAbsence(c *checker, unknown rawjson.Object, closed bool) rawjson.Object {
	index := slices.IndexFunc(unknown, func(m rawjson.Member) bool {
		// An open object may hold keys of the sender's own, so a typo counts only where a key is sure to be wrong.
		return spelling.IsSame(m.Key, f.key) || slices.Contains(f.mistakes, m.Key) ||
			(f.required || closed) && spelling.IsClose(m.Key, f.key)
	})
	var written rawjson.Member
	if index >= 0 {
		written = unknown[index]
		unknown = slices.Delete(unknown, index, index+1)
	}
	switch {
	case f.required:
		c.reportAt(f.key, Fault{Problem: Missing, Allowed: f.shape.allowed(c.revision), NearMiss: written.Key})
	case index >= 0 && !isEmpty(written.Value):
		c.reportAt(written.Key, Fault{Problem: WrongKey, Harm: Ignored, Found: written.Value, NearMiss: f.key})
	}
	return unknown
}

// isEmpty reports whether a value says no more than its absence would, so that a wrong key loses nothing.
func isEmpty(v rawjson.Value) bool { return v == "null" || v == "false" || v == "[]" || v == `""` }

func (o *object) checkUnknown(c *checker, unknown rawjson.Object) {
	for _, member := range unknown {
		if o.otherKeys != nil {
			o.otherKeys(c, member.Key)
		}
		if !o.closed || isEmpty(member.Value) {
			continue
		}
		var keys []string
		for _, f := range o.fields {
			keys = append(keys, f.key)
		}
		c.reportAt(member.Key, Fault{Problem: WrongKey, Harm: Ignored, Found: member.Value, Allowed: alternatives(keys)})
	}
}
