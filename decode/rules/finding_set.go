package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
)

// maxPerRule bounds a rule's separate findings on one connection. Later causes are counted with the last.
const maxPerRule = 100

type findingKey struct {
	rule               *Rule
	side               capture.Source
	extension, subject string
}

// findingSet groups occurrences into findings.
type findingSet struct {
	catalog *catalog.Catalog
	byKey   map[findingKey]*Finding
	byRule  map[*Rule][]*Finding
	order   []*Finding
}

// report adds a rule's occurrence. A breach of a specification that may not be final counts under another rule.
func (set *findingSet) report(rule *Rule, o occurrence) {
	if o.fromExtensionSpec && rule.Severity == Error && set.catalog.Get(o.extension).Unconfirmed {
		o.subject = rule.ID + " " + o.subject
		o.fix = cmp.Or(o.fix, rule.Fix)
		rule = &unconfirmedBreach
	}
	set.add(rule, o)
}

func (set *findingSet) add(rule *Rule, o occurrence) {
	f := set.byKey[findingKey{rule, o.side, o.extension, o.subject}]
	if earlier := set.byRule[rule]; f == nil && len(earlier) >= maxPerRule {
		f = earlier[len(earlier)-1]
	}
	if f == nil {
		f = &Finding{
			Location:  o.at,
			Rule:      rule,
			Side:      o.side,
			Extension: strings.Clone(o.extension),
			Subject:   strings.Clone(o.subject),
			Message:   o.message,
			Fix:       cmp.Or(o.fix, rule.Fix),
			explains:  o.explains,
			disproves: o.disproves,
			key:       o.key,
			shape:     o.shape,
		}
		if set.byKey == nil {
			set.byKey = map[findingKey]*Finding{}
			set.byRule = map[*Rule][]*Finding{}
		}
		set.byKey[findingKey{rule, f.Side, f.Extension, f.Subject}] = f
		set.byRule[rule] = append(set.byRule[rule], f)
		set.order = append(set.order, f)
	}
	f.Severity = max(f.Severity, cmp.Or(o.severity, rule.Severity))
	f.items.add(o.item)
	f.addLosses(o.losses)
	f.Count += 1 + len(o.also)
	f.Rows = append(f.Rows, o.related...)
	f.Rows = append(f.Rows, int32(o.at.Row))
	f.Rows = append(f.Rows, o.also...)
}

// snapshot returns findings that later occurrences do not change.
func (set *findingSet) snapshot() []Finding {
	findings := make([]Finding, len(set.order))
	for i, f := range set.order {
		findings[i] = *f
		findings[i].Rows = slices.Clip(f.Rows)
		findings[i].Message += f.items.others()
		findings[i].items = itemSet{}
		findings[i].Losses = slices.Clip(f.Losses)
		findings[i].knownLosses = nil
	}
	return findings
}
