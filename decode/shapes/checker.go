package shapes

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// maxFaults bounds the faults of one message. Of those with one Pattern, only the first maxRepeats are kept,
// so that a fault in every tool of a long list cannot hide another.
const (
	maxFaults  = 2_000
	maxRepeats = 200
)

// shape is what a value must look like.
type shape interface {
	check(c *checker, v rawjson.Value)
	allowed(r revision) string
}

// checker walks one message. It builds a pointer only for a fault, since nearly all messages have none.
type checker struct {
	revision revision
	meta     rawjson.Object // the members of the body's _meta, if they are at hand
	path     []step
	scope    scope
	faults   []Fault
	repeats  map[string]int
}

type step struct {
	key   string
	index int  // in an array, else -1
	free  bool // the sender chose the key
}

// scope is what the enclosing shapes say of every fault inside them.
type scope struct {
	leastHarm Harm
	extension string
	owner     *object // a listed item
	ownerJSON rawjson.Value
}

// checkers spares each message two allocations.
var checkers = sync.Pool{New: func() any { return new(checker) }}

// checkBody returns the faults of the params, the result or the error of a message. A nil shape allows anything.
func checkBody(body *object, r revision, members, meta rawjson.Object) []Fault {
	if body == nil {
		return nil
	}
	c := checkers.Get().(*checker)
	c.revision = r
	c.meta = meta
	body.checkMembers(c, members)
	faults := c.faults
	*c = checker{path: c.path}
	checkers.Put(c)
	return faults
}

func (c *checker) isAtMeta() bool { return len(c.path) == 1 && c.path[0].key == "_meta" }

func (c *checker) enter(s step) { c.path = append(c.path, s) }

func (c *checker) leave() { c.path = c.path[:len(c.path)-1] }

func (c *checker) descend(s step, into shape, v rawjson.Value) {
	c.enter(s)
	into.check(c, v)
	c.leave()
}

func keyStep(key string) step { return step{key: key, index: -1} }

// wrongValue reports that the value at hand does not fit a shape at all.
func (c *checker) wrongValue(s shape, v rawjson.Value) {
	c.report(Fault{Problem: WrongValue, Found: v, Allowed: s.allowed(c.revision), WrongType: true})
}

func (c *checker) reportAt(key string, f Fault) {
	c.enter(keyStep(key))
	c.report(f)
	c.leave()
}

// report adds a fault of the value at hand.
func (c *checker) report(f Fault) {
	if len(c.faults) >= maxFaults {
		return
	}
	f.Pointer, f.Pattern = c.position()
	if c.repeats == nil {
		c.repeats = map[string]int{}
	}
	c.repeats[f.Pattern]++
	if c.repeats[f.Pattern] > maxRepeats {
		return
	}
	f.Harm = max(f.Harm, c.scope.leastHarm)
	f.Extension = c.scope.extension
	if owner := c.scope.owner; owner != nil {
		if name := c.scope.ownerJSON.Get(owner.nameKey).Text(); name != "" {
			f.Owner = fmt.Sprintf("%s %.80q", owner.noun, name)
		}
	}
	c.faults = append(c.faults, f)
}

func (c *checker) position() (pointer rawjson.Pointer, pattern string) {
	for _, s := range c.path {
		if s.index >= 0 {
			s.key = strconv.Itoa(s.index)
		}
		pointer = pointer.To(s.key)
		if s.index >= 0 || s.free {
			s.key = "*"
		}
		pattern += "/" + s.key
	}
	return pointer, pattern
}
