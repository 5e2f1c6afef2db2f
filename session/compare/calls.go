package compare

import (
	"cmp"
	"fmt"

	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// call is a request with all the rows that carry it on.
type call struct {
	rows    []int
	outcome digest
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
		if err := c.repeats(a, b, key); err != nil {
			return err
		}
	}
	if unmatched > 0 {
		c.Remarks = append(c.Remarks, fmt.Sprintf("Made or finished in only one capture, and so not compared: %s.", words.Count(unmatched, "call")))
	}
	return nil
}

// repeats compares the calls that ask one thing. Most are answered in the same bytes, and only the rest need to be normalised.
func (c *Comparison) repeats(a, b *profile, key digest) error {
	before, after := unpaired(a.calls[key], b.calls[key])
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	if err := cmp.Or(a.normalise(before), b.normalise(after)); err != nil {
		return err
	}
	before, after = unpaired(before, after)
	for i := range min(len(before), len(after)) {
		if err := c.addCall(a, b, before[i], after[i]); err != nil {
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
		calls[i].outcome = digestOf(end.fact(p.ignored).value.Canonical())
	}
	return nil
}

// unpaired returns the calls that are left when those with the same outcome have paired off.
func unpaired(a, b []call) (onlyA, onlyB []call) { return without(a, b), without(b, a) }

func without(calls, others []call) (left []call) {
	spare := map[digest]int{}
	for _, other := range others {
		spare[other.outcome]++
	}
	for _, c := range calls {
		spare[c.outcome]--
		if spare[c.outcome] < 0 {
			left = append(left, c)
		}
	}
	return left
}

func (c *Comparison) addCall(a, b *profile, before, after call) error {
	was, errA := a.ending(before)
	is, errB := b.ending(after)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	row := a.session.Row(before.rows[0])
	subject, left, right := recorded.Title(row), was.fact(a.ignored), is.fact(b.ignored)
	if was.status == is.status {
		c.addSubject(Calls, subject, left, right)
	} else { // All else about the call differs because of this.
		c.addDifference(Calls, subject, left, right, rawjson.Difference{Left: left.value, Right: right.value})
	}
	return nil
}
