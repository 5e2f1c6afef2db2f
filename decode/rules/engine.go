package rules

import (
	"slices"

	"github.com/mcparley/mcparley/decode"
)

// Engine runs every rule over the messages of one capture.
type Engine struct {
	rules   []*Rule
	runners []*ruleRunner // in the order of the connections

	consideredForRelease int // counts runners
}

// NewEngine returns an engine with all the rules.
func NewEngine() *Engine { return &Engine{rules: All()} }

// Review is what the rules found on one connection.
type Review struct {
	Negotiation decode.Negotiation
	Verdicts    map[string]Verdict // by extension
	Findings    []Finding          // most severe first
	Tools       []string           // the names of those that were listed, in order
}

func (e *Engine) runner(conn *decode.Connection) *ruleRunner {
	if conn.Number > len(e.runners) {
		e.runners = append(e.runners, make([]*ruleRunner, conn.Number-len(e.runners))...)
	}
	if e.runners[conn.Number-1] == nil {
		e.runners[conn.Number-1] = newRuleRunner(e.rules, conn, e.runners[max(0, conn.Number-2)])
	}
	return e.runners[conn.Number-1]
}

// Observe shows the next message to the rules.
func (e *Engine) Observe(m *decode.Message) {
	r := e.runner(m.Conn)
	r.connectionsAtLatest = len(e.runners)
	r.observe(m)
}

// Review checks a connection as it stands.
func (e *Engine) Review(conn *decode.Connection) Review {
	r := e.runner(conn)
	if r.reviewed != conn.Revision && !r.released {
		negotiation := conn.Negotiation()
		overall := r.reviewWhole(conn, negotiation)
		findings := causesOnly(slices.Concat(r.findings.snapshot(), overall))
		findings = Merge(gradeByHosts(conn, withoutExpectedFailures(conn, findings)))
		r.review = Review{Negotiation: negotiation, Verdicts: verdicts(conn, negotiation, findings), Findings: findings}
		r.review.Tools = r.toolNames(conn)
		r.reviewed = conn.Revision
	}
	return r.review
}
