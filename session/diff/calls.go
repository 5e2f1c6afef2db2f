package diff

import (
	"cmp"
	"slices"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// call is a request that is waiting to be compared.
type call struct {
	row     int // its first
	outcome digest
	// The outcome without the times that the clock showed, and without any time. Both are set by normalise.
	clockless, timeless digest
}

// calls compares the calls that both conversations made with the same parameters, in whatever order.
func (c *Comparison) calls(a, b *profile) error {
	unmatched := 0
	for key, calls := range b.calls {
		unmatched += max(0, len(calls)-len(a.calls[key]))
	}
	for _, key := range a.order {
		unmatched += max(0, len(a.calls[key])-len(b.calls[key]))
		c.Calls += min(len(a.calls[key]), len(b.calls[key]))
		if err := c.compareSame(a, b, key); err != nil {
			return err
		}
	}
	if unmatched > 0 {
		c.remark("Not compared: %s that only one capture made or finished.", words.Count(unmatched, "call"))
	}
	return nil
}

// compareSame compares the calls with one key.
// Most are answered in the same bytes, and only the rest need to be normalised.
func (c *Comparison) compareSame(a, b *profile, key digest) error {
	outcome := func(c call) digest { return c.outcome }
	_, before, after := pairOff(a.calls[key], b.calls[key], outcome)
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	if err := cmp.Or(a.normalise(before), b.normalise(after)); err != nil {
		return err
	}
	_, before, after = pairOff(before, after, outcome)
	// The most similar go together, so that neither the order of calls nor a time makes a difference.
	pairs, before, after := pairOff(before, after, func(c call) digest { return c.clockless })
	similar, before, after := pairOff(before, after, func(c call) digest { return c.timeless })
	rest, _, _ := pairOff(before, after, func(call) digest { return digest{} })
	for _, pair := range slices.Concat(pairs, similar, rest) {
		if err := c.addCall(a, b, pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (p *profile) normalise(calls []call) error {
	for i := range calls {
		end, err := p.ending(calls[i])
		if err != nil {
			return err
		}
		outcome := end.fact(p.ignored).value.Canonical()
		calls[i].outcome = digestOf(outcome)
		calls[i].clockless = digestOf(end.clock.mask(outcome))
		calls[i].timeless = digestOf(timestamp().ReplaceAllString(string(outcome), ""))
	}
	return nil
}

func (c *Comparison) addCall(a, b *profile, before, after call) error {
	was, errA := a.ending(before)
	is, errB := b.ending(after)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	row := a.session.Row(before.row)
	subject := recorded.Title(row)
	left := was.fact(a.ignored)
	right := is.fact(b.ignored)
	if was.status == is.status {
		c.addSubject(Calls, subject, left, right)
	} else { // All else about the call differs because of this.
		c.addDifference(Calls, subject, left, right, rawjson.Difference{Left: left.value, Right: right.value})
	}
	return nil
}
