package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
)

// Engine runs every rule over the messages of one capture.
type Engine struct {
	rules  []*Rule
	judges map[*decode.Connection]*judge
}

// NewEngine returns an engine with all the rules.
func NewEngine() *Engine { return &Engine{rules: All(), judges: map[*decode.Connection]*judge{}} }

// Review is the judgement of one connection.
type Review struct {
	Negotiation decode.Negotiation
	Verdicts    map[string]Verdict // by extension
	Findings    []Finding
}

// judge holds the rules' state for one connection.
type judge struct {
	checks   []running
	ledger   ledger
	review   Review
	reviewed int // the connection's revision at that review
}

type running struct {
	check
	rule   *Rule
	report report
}

func (e *Engine) judge(conn *decode.Connection) *judge {
	j := e.judges[conn]
	if j == nil {
		j = &judge{ledger: ledger{catalog: conn.Catalog}, reviewed: -1}
		for _, rule := range e.rules {
			if rule.start != nil {
				j.checks = append(j.checks, running{rule.start(), rule, j.ledger.reporter(rule)})
			}
		}
		e.judges[conn] = j
	}
	return j
}

// Observe shows the next message to the rules.
func (e *Engine) Observe(m *decode.Message) {
	j := e.judge(m.Conn)
	j.each(0, m.Place, func(c *running) { c.observe(m) })
}

func (c *running) observe(m *decode.Message) {
	if c.message != nil {
		c.message(m, c.report)
	}
	if c.request != nil && m.Kind == decode.Request {
		c.request(m, c.report)
	}
	if c.response != nil && m.IsResponse() && m.Call != nil {
		c.response(m, c.report)
	}
	if c.declaration != nil && m.Fresh {
		c.declaration(m, c.report)
	}
	if c.advertisement != nil {
		for _, advertisement := range m.Advertises {
			c.advertisement(m, advertisement, c.report)
		}
	}
}

// each runs the checks from the given one on. One that panics becomes a finding and is retired; the others go on.
func (j *judge) each(next int, at decode.Place, run func(*running)) {
	defer func() {
		if problem := recover(); problem != nil {
			failed := &j.checks[next]
			failed.check = check{}
			j.ledger.add(&internalError, sighting{at: at, subject: failed.rule.ID,
				message: fmt.Sprintf("The rule %s failed and was switched off for this connection: %v.", failed.rule.ID, problem)})
			j.each(next+1, at, run)
		}
	}()
	for ; next < len(j.checks); next++ {
		run(&j.checks[next])
	}
}

// Review judges a connection as it stands.
func (e *Engine) Review(conn *decode.Connection) Review {
	j := e.judge(conn)
	if j.reviewed != conn.Revision {
		negotiation, overall := conn.Negotiation(), ledger{catalog: conn.Catalog}
		j.each(0, decode.Place{Frame: 1}, func(c *running) {
			if c.review != nil {
				c.review(conn, negotiation, overall.reporter(c.rule))
			}
		})
		findings := Merge(causesOnly(slices.Concat(j.ledger.snapshot(), overall.snapshot())))
		j.review, j.reviewed = Review{negotiation, verdicts(negotiation, findings), findings}, conn.Revision
	}
	return j.review
}
