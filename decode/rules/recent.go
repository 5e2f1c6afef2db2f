package rules

const maxRecent = 1_000

// recent is a map that keeps at least its latest maxRecent entries, and at most twice as many.
type recent[K comparable, V any] struct {
	newer, older map[K]V
	forgot       bool // an entry has been dropped
}

func (r *recent[K, V]) put(key K, value V) {
	if len(r.newer) >= maxRecent {
		r.forgot = r.older != nil
		oldest := r.older
		clear(oldest) // Its memory is used again.
		r.older = r.newer
		r.newer = oldest
	}
	if r.newer == nil {
		r.newer = map[K]V{}
	}
	r.newer[key] = value
}

// get returns the zero V for a key that is not there.
func (r *recent[K, V]) get(key K) V {
	if value, found := r.newer[key]; found {
		return value
	}
	return r.older[key]
}
