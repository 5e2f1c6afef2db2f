package rules

import "slices"

// idleAfter is how many connections must begin while one is silent, before that one is taken to be over.
const idleAfter = 100

// ReleaseIdle reviews the connections that seem to be over, and frees the rules' state for them, which is half of a
// connection's memory. If one of them goes on after all, Outdated says so.
func (e *Engine) ReleaseIdle() {
	for ; e.consideredForRelease < len(e.runners)-2*idleAfter; e.consideredForRelease++ {
		r := e.runners[e.consideredForRelease]
		if r != nil && r.connectionsAtLatest <= r.conn.Number+idleAfter {
			review := e.Review(r.conn)
			*r = ruleRunner{conn: r.conn, review: review, reviewed: r.reviewed, released: true}
		}
	}
}

// Outdated reports whether something was learnt of a connection after ReleaseIdle had freed its state.
// Its review is then wrong, and the capture must be read again by a new Engine that releases nothing.
func (e *Engine) Outdated() bool {
	return slices.ContainsFunc(e.runners, func(r *ruleRunner) bool {
		return r != nil && r.released && r.reviewed != r.conn.Revision
	})
}
