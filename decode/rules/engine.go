package rules

import (
	"cmp"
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
	conn    *decode.Connection
	checks  []running
	ledger  ledger
	current *running
	review  *Review // nil if a message has come since
}

type running struct {
	check
	rule   *Rule
	report report
}

func (e *Engine) judge(conn *decode.Connection) *judge {
	j := e.judges[conn]
	if j == nil {
		j = &judge{conn: conn, ledger: ledger{catalog: conn.Catalog}}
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
	j.review = nil
	defer j.survive(m.Place)
	request, response := m.Kind == decode.Request, m.IsResponse() && m.Call != nil
	for i := range j.checks {
		c := &j.checks[i]
		j.current = c
		if c.message != nil {
			c.message(m, c.report)
		}
		if request && c.request != nil {
			c.request(m, c.report)
		}
		if response && c.response != nil {
			c.response(m, c.report)
		}
		if m.Fresh && c.declaration != nil {
			c.declaration(m, c.report)
		}
		if c.advertisement != nil {
			for _, advertisement := range m.Advertises {
				c.advertisement(m, advertisement, c.report)
			}
		}
	}
}

// survive turns a rule's panic into a finding, and retires that rule.
func (j *judge) survive(at decode.Place) {
	if problem := recover(); problem != nil {
		j.current.check = check{}
		j.ledger.reporter(&internalError)(sighting{at: at, subject: j.current.rule.ID,
			message: fmt.Sprintf("The rule %s failed and was switched off for this connection: %v.", j.current.rule.ID, problem)})
	}
}

// Review judges a connection as it stands.
func (e *Engine) Review(conn *decode.Connection) Review {
	j := e.judge(conn)
	if j.review == nil {
		negotiation, overall := conn.Negotiation(), ledger{catalog: conn.Catalog}
		for i := range j.checks {
			if j.current = &j.checks[i]; j.current.review != nil {
				func() {
					defer j.survive(decode.Place{Frame: 1})
					j.current.review(conn, negotiation, overall.reporter(j.current.rule))
				}()
			}
		}
		findings := Merge(causesOnly(slices.Concat(j.ledger.snapshot(), overall.snapshot())))
		j.review = &Review{negotiation, verdicts(negotiation, findings), findings}
	}
	return *j.review
}

// causesOnly drops each finding that is a symptom of another.
func causesOnly(findings []Finding) []Finding {
	type symptom struct {
		rule      *Rule
		extension string
	}
	explained := map[symptom]bool{}
	for _, cause := range findings {
		for _, rule := range cause.Rule.replaces {
			for _, extension := range append([]string{cause.Extension}, cause.explains...) {
				explained[symptom{rule, extension}] = true
			}
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return explained[symptom{f.Rule, f.Extension}] })
}

// Merge makes one finding of those that several connections share, and puts the gravest first.
func Merge(findings []Finding) []Finding {
	merged, position := []Finding{}, map[findingKey]int{}
	overruled := map[string]bool{}
	for _, f := range findings {
		overruled[f.overrules] = true
	}
	for _, f := range findings {
		if overruled[f.Rule.ID] {
			continue
		}
		key := findingKey{f.Rule, f.Side, f.Extension, f.Subject}
		if index, seen := position[key]; seen {
			merged[index].Count += f.Count
			merged[index].Entries = append(merged[index].Entries, f.Entries...) // A snapshot has no spare room, so this copies.
			continue
		}
		position[key] = len(merged)
		merged = append(merged, f)
	}
	for i := range merged {
		if !slices.IsSorted(merged[i].Entries) {
			merged[i].Entries = slices.Sorted(slices.Values(merged[i].Entries))
		}
	}
	slices.SortStableFunc(merged, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Rule.Severity, a.Rule.Severity), cmp.Compare(a.Frame, b.Frame))
	})
	return merged
}
