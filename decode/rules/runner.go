package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/decode"
)

// ruleRunner holds the rules' state for one connection.
type ruleRunner struct {
	conn     *decode.Connection
	hooks    [hookKinds][]messageHook // in the order of their rules
	onReview []reviewHook

	running  []messageHook   // the hooks of one kind
	position int             // of the one that runs
	current  *decode.Message // while it is observed
	report   report          // reportUnlessMasked, bound once
	findings findingSet
	review   Review
	reviewed int      // the connection's revision at that review
	tools    []string // see toolNames

	connectionsAtLatest int  // how many had begun at its latest message
	released            bool // it has only its review; see Engine.ReleaseIdle
}

type messageHook struct {
	rule *Rule
	run  hook
}

type reviewHook struct {
	rule *Rule
	run  func(*decode.Connection, decode.Negotiation, report)
}

// newRuleRunner starts the rules. It makes room for as many hooks as an earlier runner has, if there is one.
func newRuleRunner(rules []*Rule, conn *decode.Connection, earlier *ruleRunner) *ruleRunner {
	r := &ruleRunner{conn: conn, findings: findingSet{catalog: conn.Catalog}, reviewed: -1}
	r.report = r.reportUnlessMasked
	if earlier != nil {
		for kind := range hookKinds {
			r.hooks[kind] = make([]messageHook, 0, len(earlier.hooks[kind]))
		}
		r.onReview = make([]reviewHook, 0, len(earlier.onReview))
	}
	for _, rule := range rules {
		if rule.start != nil {
			r.addHooks(rule, rule.start())
		}
	}
	return r
}

func (r *ruleRunner) addHooks(rule *Rule, c check) {
	for kind, run := range c.hooks() {
		if run != nil {
			r.hooks[kind] = append(r.hooks[kind], messageHook{rule, run})
		}
	}
	if c.review != nil {
		r.onReview = append(r.onReview, reviewHook{rule, c.review})
	}
}

// toolNames sorts the names again only if there are new ones. A connection never forgets a name.
func (r *ruleRunner) toolNames(conn *decode.Connection) []string {
	if len(r.tools) != len(conn.Tools) {
		r.tools = slices.Sorted(maps.Keys(conn.Tools))
	}
	return r.tools
}

// reportUnlessMasked drops an occurrence at a value that was masked, since what was sent is unknown.
func (r *ruleRunner) reportUnlessMasked(o occurrence) {
	m := r.current
	inRedactedFrame := m.Record.Redacted && o.at.Frame == m.Frame
	if !inRedactedFrame || m.Record.Msg.At(o.at.Pointer).Text() != redact.Mask {
		r.findings.report(r.running[r.position].rule, o)
	}
}

func (r *ruleRunner) observe(m *decode.Message) {
	r.current = m
	known := len(r.findings.order)
	for kind, isDue := range hooksDue(m) {
		if isDue {
			r.runHooks(r.hooks[kind])
		}
	}
	for _, f := range r.findings.order[known:] {
		if f.Frame == m.Frame {
			f.Location = m.Nearest(f.Location)
		}
	}
	r.current = nil
}

// runHooks shows the current message to some hooks. If one panics, the others go on.
func (r *ruleRunner) runHooks(hooks []messageHook) {
	m := r.current
	defer func() {
		if problem := recover(); problem != nil {
			r.switchOff(hooks[r.position].rule, m.Location, problem)
			r.runHooks(hooks[r.position+1:])
		}
	}()
	r.running = hooks
	for position := range hooks {
		r.position = position
		hooks[position].run(m, r.report)
	}
}

// reviewWhole returns what the rules find in the connection as a whole.
func (r *ruleRunner) reviewWhole(conn *decode.Connection, negotiation decode.Negotiation) []Finding {
	overall := findingSet{catalog: conn.Catalog}
	var rule *Rule // whose hook runs
	report := func(o occurrence) { overall.report(rule, o) }
	review := func(hook reviewHook) {
		defer func() {
			if problem := recover(); problem != nil {
				r.switchOff(hook.rule, decode.Location{Frame: 1}, problem)
			}
		}()
		rule = hook.rule
		hook.run(conn, negotiation, report)
	}
	for _, hook := range r.onReview {
		review(hook)
	}
	return overall.snapshot()
}

// switchOff turns a rule's panic into a finding.
func (r *ruleRunner) switchOff(rule *Rule, at decode.Location, problem any) {
	for _, hooks := range r.hooks {
		for i := range hooks {
			if hooks[i].rule == rule {
				hooks[i].run = func(*decode.Message, report) {}
			}
		}
	}
	// A copy, since reviewWhole may be going through them.
	r.onReview = slices.DeleteFunc(slices.Clone(r.onReview), func(hook reviewHook) bool { return hook.rule == rule })
	r.findings.add(&internalError, occurrence{
		at:      at,
		subject: rule.ID,
		message: fmt.Sprintf("The rule %s failed and was switched off for this connection: %v.", rule.ID, problem),
	})
}
