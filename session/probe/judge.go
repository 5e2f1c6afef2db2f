package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/compare"
)

// judge weighs the scenarios of one era.
type judge struct {
	session    *session.Session
	bare, full *attempt
	volatile   map[string]bool // places in results that differ between two clients which the server cannot tell apart
}

// newJudge takes an era's attempts, of which the first is the bare one.
func newJudge(ctx context.Context, s *session.Session, attempts []*attempt) (judge, error) {
	j := judge{s, attempts[0], attempts[0], map[string]bool{}}
	for _, a := range attempts {
		if a.Kind == full && a.accepted() {
			j.full = a
		} else if a.Kind == strange && a.accepted() {
			twins, err := compare.Connections(ctx, s, j.full.last().Number, a.last().Number)
			if err != nil {
				return j, err
			}
			for _, d := range twins.Differences {
				j.volatile[d.Subject+string(d.Pointer)] = true
			}
		}
	}
	return j, nil
}

// verdict gathers what one scenario showed. The gravest outcome stands.
type verdict struct {
	Cell
	findings []rules.Finding
}

func (v *verdict) add(outcome Outcome, at decode.Place, text string) {
	const mostEvidence = 12
	order := []Outcome{Works, NotTested, FallsBack, Refuses, Broken}
	if slices.Index(order, outcome) > slices.Index(order, v.Outcome) {
		v.Outcome = outcome
	}
	if len(v.Evidence) < mostEvidence || outcome == Broken {
		v.Evidence = append(v.Evidence, Evidence{text, at})
	}
}

// broken adds a failure that no rule of the wire explains.
func (v *verdict) broken(a *attempt, at decode.Place, subject, message, fix string) {
	rule := rules.Find("fallback-broken")
	v.add(Broken, at, message)
	v.findings = append(v.findings, rules.Finding{Place: at, Rule: rule, Side: capture.Server, Extension: a.Extension, Subject: subject,
		Message: message, Fix: cmp.Or(fix, rule.Fix), Count: 1, Entries: []int32{int32(at.Entry)}})
}

func (j judge) cell(ctx context.Context, a *attempt) (Cell, []rules.Finding, error) {
	v := &verdict{Cell: Cell{Scenario: a.name(), Era: a.Era, Outcome: Works, Connection: a.last().Number, Evidence: []Evidence{}}}
	if !a.accepted() {
		at := a.start
		if len(a.rows) > 0 {
			at = lastPart(a.rows[0])
		}
		v.broken(a, at, string(a.least), fmt.Sprintf("The server refuses the handshake of a client that declares %s, and accepts one that does not.", a.least),
			"Have the server ignore capabilities that it does not know or cannot read; an old SDK is the usual cause.")
		return v.Cell, v.findings, nil
	}
	for _, c := range a.connections {
		for _, f := range c.Findings {
			// The client's faults are the probe's own doing, as is an extension that only it advertises.
			if f.Side == capture.Server && f.Rule.ID != "one-sided" && (c.Number == a.last().Number || f.Rule.ID == "probe-killed-server") {
				v.findings = append(v.findings, f)
				if f.Rule.Severity == rules.Error {
					v.add(Broken, f.Place, f.Message)
				}
			}
		}
	}
	reference := j.full
	if a == j.full {
		reference = j.bare
	}
	err := cmp.Or(j.failures(v, a, reference), j.differences(ctx, v, a, reference))
	if a.Kind == lacking && v.Outcome == Works {
		j.weigh(v, a)
	}
	return v.Cell, v.findings, err
}

func lastPart(row session.Row) decode.Place { return row.Parts[len(row.Parts)-1] }

// failures judges the requests that failed here, though they went through for the reference.
func (j judge) failures(v *verdict, a, reference *attempt) error {
	for _, row := range a.rows {
		if row.Status == session.OK || row.Method == protocol.Discover || row.Connection != a.last().Number {
			continue
		}
		story := j.session.Story(row.Index)
		m, err := j.session.Message(lastPart(j.session.Row(story[len(story)-1])))
		if err != nil {
			return err
		}
		title := strings.TrimSpace(row.Method + " " + row.Name)
		said := words.Clip(cmp.Or(m.Body.Get("message").Text(), m.Body.Get("content", "0", "text").Text(), row.Outcome), 120)
		workedThere := slices.ContainsFunc(reference.rows, func(r session.Row) bool {
			return r.Method == row.Method && r.Name == row.Name && r.Status == session.OK
		})
		switch {
		case m.Demanded().IsObject():
			v.add(Refuses, m.Place, fmt.Sprintf("%s is refused with -32021, which asks for %s.", title, m.Demanded().Compact()))
		case !workedThere && row.Method == protocol.CallTool:
			v.add(NotTested, m.Place, fmt.Sprintf("%s fails here and with %s alike (%s), so it shows nothing; check its arguments.", title, reference.name(), said))
		case !workedThere:
		case a.Era == protocol.EraLegacy && j.namesWhatIsMissing(a, said): // That era has no code for it.
			v.add(Refuses, m.Place, fmt.Sprintf("%s is refused: %s", title, said))
		case v.Outcome != Broken:
			v.broken(a, m.Place, title, fmt.Sprintf("%s works for a client with %s, but for one %s it fails: %s", title, reference.name(), a.asClient(), said), "")
		}
	}
	return nil
}

func (a *attempt) asClient() string {
	if a.Kind == lacking || a.Kind == alike {
		return a.name()
	}
	return "with " + a.name()
}

func (j judge) namesWhatIsMissing(a *attempt, refusal string) bool {
	for id := range j.full.Capabilities.Get("extensions").Members() {
		title := j.session.Catalog.Get(id).Title
		if !a.Capabilities.Get("extensions", id).Exists() && (strings.Contains(refusal, id) || title != "" && strings.Contains(refusal, title)) {
			return true
		}
	}
	return false
}

// differences notes how lists and results differ from the reference's. For a client with less, that is a fallback.
func (j judge) differences(ctx context.Context, v *verdict, a, reference *attempt) error {
	if a == reference || a == j.full {
		return nil
	}
	comparison, err := compare.Connections(ctx, j.session, reference.last().Number, a.last().Number)
	if err != nil {
		return err
	}
	noted := map[string]bool{}
	for _, d := range comparison.Differences {
		at, outcome := cmp.Or(d.B, d.A).Place, FallsBack
		if a.Kind == strange || j.volatile[d.Subject+string(d.Pointer)] {
			outcome = Works
		}
		text := fmt.Sprintf("In %s, %s was %s.", d.Area, d.Subject+string(d.Pointer), d.Change)
		switch {
		case d.Area != compare.Calls:
		case noted[d.Subject] || v.Outcome == Refuses || v.Outcome == Broken || outcome == Works:
			continue
		case slices.ContainsFunc(comparison.Differences, func(o compare.Difference) bool { return o.Subject == d.Subject && o.Pointer == "/task" }):
			text = d.Subject + " is answered inline, not as a task."
		default:
			text = fmt.Sprintf("%s has another result (at %s).", d.Subject, d.Pointer)
		}
		noted[d.Subject] = true
		v.add(outcome, at, text)
	}
	return nil
}

// weigh tells whether sameness without an extension means anything.
func (j judge) weigh(v *verdict, a *attempt) {
	var agreement decode.Agreement
	for _, candidate := range j.full.last().Negotiation.Extensions {
		if candidate.Extension.ID == a.Extension {
			agreement = candidate
		}
	}
	called := slices.ContainsFunc(j.full.rows, func(row session.Row) bool {
		describes := len(j.session.Catalog.Get(a.Extension).Footprint.Fields) > 0
		return row.Method == protocol.CallTool && (!describes || slices.Contains(row.Uses, a.Extension))
	})
	switch {
	case agreement.Effect != decode.On:
		v.add(Works, a.start, "The server shows no sign of "+catalog.Short(a.Extension)+", so it has nothing to fall back from.")
	case !called:
		v.add(NotTested, a.start, "The lists are the same, but no tool that uses "+catalog.Short(a.Extension)+" was called.")
	}
}

// untested says what went unseen because tools were not called.
func (j judge) untested() []string {
	var idle, views []string
	for _, row := range j.full.rows {
		if row.Method != protocol.ListTools {
			continue
		}
		reply, err := j.session.Message(lastPart(row))
		if err != nil {
			continue
		}
		for _, tool := range reply.Body.Get("tools").Items() {
			name := tool.Get("name").Text()
			if slices.ContainsFunc(j.full.rows, func(r session.Row) bool { return r.Method == protocol.CallTool && r.Name == name }) {
				continue
			}
			if idle = append(idle, name); slices.ContainsFunc(protocol.ViewKeys, func(key rawjson.Pointer) bool { return tool.At(key).IsString() }) {
				views = append(views, name)
			}
		}
	}
	untested := []string{}
	if idle != nil {
		untested = append(untested, fmt.Sprintf("Not called: %s. Whether they work without an extension, or hand out tasks unasked, is untested; name one with --call.",
			words.Clip(words.List(idle), 400)))
	}
	if views != nil {
		untested = append(untested, fmt.Sprintf("The text that hosts without Apps get is untested for %s.", words.Clip(words.List(views), 400)))
	}
	return untested
}
