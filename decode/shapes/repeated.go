package shapes

import (
	"sync/atomic"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// maxRepeatedBytes bounds the value that a repeated shape remembers.
const maxRepeatedBytes = 8 << 10

// repeated is a shape whose value is the same in request after request. The last value that fitted is not walked again.
type repeated struct {
	inner shape
	last  atomic.Pointer[fittingValue]
}

type fittingValue struct {
	value    rawjson.Value
	revision revision
}

func inEachRequest(inner shape) *repeated { return &repeated{inner: inner} }

func (s *repeated) allowed(r revision) string { return s.inner.allowed(r) }

func (s *repeated) check(c *checker, v rawjson.Value) {
	if last := s.last.Load(); last != nil && *last == (fittingValue{v, c.revision}) {
		return
	}
	s.inner.check(c, v)
	if len(c.faults) == 0 && len(v) <= maxRepeatedBytes {
		s.last.Store(&fittingValue{v.Clone(), c.revision})
	}
}
