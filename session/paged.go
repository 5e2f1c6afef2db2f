package session

const pageSize = 1 << 10

// paged is a list that grows without copying, so a large index never needs its memory twice.
type paged[T any] struct {
	pages []*[pageSize]T
	len   int
}

func (p *paged[T]) at(i int) *T { return &p.pages[i/pageSize][i%pageSize] }

func (p *paged[T]) add(item T) {
	if p.len%pageSize == 0 {
		p.pages = append(p.pages, new([pageSize]T))
	}
	*p.at(p.len) = item
	p.len++
}
