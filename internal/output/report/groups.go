package report

// groups gathers texts under keys, and keeps the order in which the keys came.
type groups struct {
	keys    []string
	members map[string][]string
}

func (g *groups) add(key, member string) {
	if g.members == nil {
		g.members = map[string][]string{}
	}
	if g.members[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.members[key] = append(g.members[key], member)
}

func (g *groups) all(yield func(key string, members []string) bool) {
	for _, key := range g.keys {
		if !yield(key, g.members[key]) {
			return
		}
	}
}
