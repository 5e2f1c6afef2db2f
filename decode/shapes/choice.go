package shapes

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// enum is one of a few strings.
type enum []string

func oneOf(values ...string) enum { return values }

func (e enum) allowed(revision) string {
	var quoted []string
	for _, value := range e {
		quoted = append(quoted, strconv.Quote(value))
	}
	return alternatives(quoted)
}

func (e enum) check(c *checker, v rawjson.Value) {
	if !v.IsString() || !slices.Contains(e, v.Text()) {
		c.report(Fault{
			Problem: WrongValue, Found: v, Allowed: e.allowed(c.revision), NearMiss: Closest(v.Text(), e),
			WrongType: !v.IsString(),
		})
	}
}

// union is an object whose shape depends on the string under one key.
type union struct {
	key      string
	variants []variant
}

type variant struct {
	tag       string
	revisions revisions
	shape     *object
}

func unionBy(key string, variants ...variant) union { return union{key, variants} }

func (u union) allowed(revision) string { return "an object with " + u.key }

func (u union) check(c *checker, v rawjson.Value) {
	if !v.IsObject() {
		c.wrongValue(u, v)
		return
	}
	var room usualMembers
	members := v.AppendTo(room[:0])
	tag := members.Get(u.key)
	for _, candidate := range u.variants {
		if candidate.tag != tag.Text() {
			continue
		}
		if !candidate.revisions.has(c.revision) {
			advice := fmt.Sprintf("%s is new in protocol %s. Send it only when that version or a later one was agreed.",
				tag, candidate.revisions.first)
			allowed := u.tags(c.revision).allowed(c.revision)
			c.reportAt(u.key, Fault{Problem: WrongValue, Harm: Tolerated, Found: tag, Allowed: allowed, Advice: advice})
		}
		candidate.shape.checkSplit(c, v, members)
		return
	}
	objectOf(required(u.key, u.tags(c.revision))).check(c, v)
}

func (u union) tags(r revision) (tags enum) {
	for _, candidate := range u.variants {
		if candidate.revisions.has(r) {
			tags = append(tags, candidate.tag)
		}
	}
	return tags
}

// chosen is one of several shapes, which a function picks by looking at the value.
type chosen struct {
	description string
	pick        func(rawjson.Value) shape // nil if the value is like none of them
}

func (s chosen) allowed(revision) string { return s.description }

func (s chosen) check(c *checker, v rawjson.Value) {
	if picked := s.pick(v); picked != nil {
		picked.check(c, v)
	} else {
		c.wrongValue(s, v)
	}
}

// oneOrMany is an object, or an array of such objects.
func oneOrMany(item shape) shape {
	return chosen{"an object or an array", func(v rawjson.Value) shape {
		if v.IsArray() {
			return arrayOf(item)
		}
		return item
	}}
}

// lenient is a shape whose faults do no more than some harm.
type lenient struct {
	inner shape
	harm  Harm
}

func (l lenient) allowed(r revision) string { return l.inner.allowed(r) }

func (l lenient) check(c *checker, v rawjson.Value) {
	outer := c.scope.leastHarm
	c.scope.leastHarm = max(outer, l.harm)
	l.inner.check(c, v)
	c.scope.leastHarm = outer
}
