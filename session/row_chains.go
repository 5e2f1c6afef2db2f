package session

import "iter"

// rowChains holds the later rows of each call, by the call's first row.
// It is linked by numbers, since a slice for each call would be most of what the garbage collector has to visit.
type rowChains struct {
	latest map[int32]int32 // by first row: a link's number, which counts from 1
	links  paged[rowLink]
}

type rowLink struct {
	row     int32
	earlier int32 // a link's number, or 0
}

func (c *rowChains) add(root, row int32) {
	c.links.add(rowLink{row: row, earlier: c.latest[root]})
	c.latest[root] = int32(c.links.len)
}

// of yields the rows that were added to a first row, the latest first.
func (c *rowChains) of(root int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for number := c.latest[root]; number != 0; {
			link := c.links.at(int(number) - 1)
			if !yield(link.row) {
				return
			}
			number = link.earlier
		}
	}
}
