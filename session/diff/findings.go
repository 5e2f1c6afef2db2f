package diff

import (
	"slices"

	"github.com/mcparley/mcparley/internal/lib/mcp"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// findings lists the causes that only one conversation has.
func (c *Comparison) findings(a, b []rules.Finding, leftOut map[int]bool) {
	for _, f := range onlyIn(b, a) {
		gained := Difference{Area: findingsArea, Subject: f.Rule.ID, Change: Gained, B: findingValue(f)}
		c.Differences = append(c.Differences, gained)
	}
	for _, f := range onlyIn(a, b) {
		if slices.ContainsFunc(f.Rows, func(row int32) bool { return !leftOut[int(row)] }) {
			lost := Difference{Area: findingsArea, Subject: f.Rule.ID, Change: Lost, A: findingValue(f)}
			c.Differences = append(c.Differences, lost)
		}
	}
}

// comparableFindings leaves out what the other capture may not have tried: running a view, or a list that it lacks.
func comparableFindings(side Side, other *profile) []rules.Finding {
	return slices.DeleteFunc(slices.Clone(side.Summary.Findings), func(f rules.Finding) bool {
		row := side.Session.Row(f.Row)
		_, isList := mcp.ListingOf(row.Method)
		return row.Event.IsView() || isList && !other.requested[row.Method]
	})
}

// cause is the same for the findings of two conversations that say the same.
type cause struct {
	rule               *rules.Rule
	side               capture.Source
	extension, subject string
}

func causeOf(f rules.Finding) cause { return cause{f.Rule, f.Side, f.Extension, f.Subject} }

func onlyIn(these, those []rules.Finding) []rules.Finding {
	shared := map[cause]bool{}
	for _, f := range those {
		shared[causeOf(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(these), func(f rules.Finding) bool {
		aboutTheCapture := f.Side == ""
		shownByTheCall := f.Rule.OnlyFailure && f.Severity == rules.Note
		return f.Rule.Timing || aboutTheCapture || shownByTheCall || shared[causeOf(f)]
	})
}

func findingValue(f rules.Finding) *Value {
	text := f.Severity.String() + ": " + f.Message
	return &Value{JSON: rawjson.Quote(f.Message), Frame: f.Frame, Text: text, Location: f.Location}
}
