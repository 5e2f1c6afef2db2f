// Package report prints what a session shows, for people and for programs.
package report

import (
	"context"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/matrix"
)

// Format is one way to print a report.
type Format struct {
	Name  string
	Write func(*console.Page, *Report)
}

// Formats lists the formats; the first is the default.
var Formats = []Format{
	{"text", writeText},
	{"json", func(page *console.Page, r *Report) { page.JSON(r) }},
	{"junit", writeJUnit},
	{"sarif", writeSARIF},
	{"markdown", WriteMarkdown},
}

// Policy says what fails a check.
type Policy struct {
	FailOn  rules.Severity // 0 for never
	Ignore  []*rules.Rule
	Notes   bool     // show every note in full
	Require []string // extensions that must be on in every connection
}

// kept returns the findings that are not ignored.
func (p Policy) kept(all []rules.Finding) []rules.Finding {
	return slices.DeleteFunc(slices.Clone(all), func(f rules.Finding) bool { return slices.Contains(p.Ignore, f.Rule) })
}

// Report is the result of a check. Its JSON is public: add to it, and change nothing.
type Report struct {
	File         string           `json:"file"`
	Label        string           `json:"label"`
	Transport    string           `json:"transport"`
	Frames       int              `json:"frames"`
	Messages     int              `json:"messages"`
	Rewritten    int              `json:"rewritten"` // frames that the proxy changed
	PrefixFrames int              `json:"borrowed"`  // frames at the start that come from PrefixFile
	PrefixFile   string           `json:"borrowed_from"`
	Judged       bool             `json:"judged"` // false if no message has its body
	Passed       bool             `json:"passed"`
	Unjudged     string           `json:"unjudged"` // why the check could not be done; empty if it could
	Examined     session.Examined `json:"examined"`
	NotExamined  []string         `json:"not_examined"`
	Connections  []Connection     `json:"connections"`
	Findings     []Finding        `json:"findings"`
	Ignored      int              `json:"ignored"`
	Requirements []Requirement    `json:"requirements"`
	Tools        []Tool           `json:"tools"`
	Hosts        []Host           `json:"hosts"` // those that would lose something
	SavedCalls   []SavedCall      `json:"saved_calls,omitempty"`
	Matrix       *matrix.Matrix   `json:"matrix,omitempty"`

	// Faulty says that a finding or a requirement fails the check.
	Faulty bool `json:"-"`

	policy Policy
}

// Finding is one cause.
type Finding struct {
	Rule      string          `json:"rule"`
	Severity  rules.Severity  `json:"severity"`
	Side      capture.Source  `json:"side"`
	Extension string          `json:"extension"`
	Frame     int             `json:"frame"`
	Pointer   rawjson.Pointer `json:"pointer"`
	Count     int             `json:"count"`
	Past      bool            `json:"past"`
	Message   string          `json:"message"`
	Fix       string          `json:"fix"`
	Link      string          `json:"link"`
	Hosts     []HostEffect    `json:"hosts,omitempty"`

	rule    *rules.Rule
	fails   bool
	folded  bool   // it is one of many notes, and is shown without its fix
	subject string // see rules.Finding
}

// Tool sums up the calls of a tool.
type Tool struct {
	Name     string `json:"name"`
	Calls    int    `json:"calls"`
	Failures int    `json:"failures"`
	P50      int64  `json:"p50_us"`
	P95      int64  `json:"p95_us"`
	Bytes    int    `json:"bytes"`
}

// New reports on a loaded session. The report on a probe has the matrix, and only the server's faults.
func New(ctx context.Context, s *session.Session, policy Policy) *Report {
	state := s.State()
	summary, probed := matrix.Findings(ctx, s)
	r := &Report{
		File:         s.Name,
		Label:        s.Header.Label,
		Transport:    state.Transport,
		Frames:       state.Frames,
		Messages:     state.Messages,
		Rewritten:    state.Rewritten,
		PrefixFrames: state.PrefixFrames,
		PrefixFile:   state.PrefixFile,
		Judged:       state.Bodies > 0,
		Unjudged:     summary.Unjudged,
		Examined:     summary.Examined,
		NotExamined:  summary.Examined.Gaps(),
		Connections:  []Connection{},
		Findings:     []Finding{},
		Requirements: []Requirement{},
		Tools:        []Tool{},
		SavedCalls:   readSavedCalls(s, summary),
		Matrix:       probed,
		policy:       policy,
	}
	for _, c := range summary.Connections {
		if c.Messages > 0 {
			r.Connections = append(r.Connections, newConnection(c))
		}
	}
	r.addFindings(summary.Findings)
	r.addHosts(*summary, s.Catalog.Hosts())
	for _, id := range policy.Require {
		requirement := checkRequirement(summary, probed, s.Catalog.Get(id))
		_, requirement.besideErrors = r.FirstError()
		r.Requirements = append(r.Requirements, requirement)
		r.Faulty = r.Faulty || !requirement.Met
	}
	r.Passed = !r.Faulty && r.Unjudged == ""
	if probed != nil {
		r.Passed = r.Passed && len(probed.NeverWorked) == 0
		r.NotExamined = probed.Untested
		return r
	}
	for _, tool := range s.Tools() {
		r.Tools = append(r.Tools, Tool{
			Name:     tool.Name,
			Calls:    tool.Calls,
			Failures: tool.Failures,
			P50:      tool.P50.Microseconds(),
			P95:      tool.P95.Microseconds(),
			Bytes:    tool.Bytes,
		})
	}
	return r
}

func newFinding(f rules.Finding, fails bool) Finding {
	return Finding{
		Rule:      f.Rule.ID,
		Severity:  f.Severity,
		Side:      f.Side,
		Extension: f.Extension,
		Frame:     f.Frame,
		Pointer:   f.Pointer,
		Count:     f.Count,
		Past:      f.Past,
		Message:   f.Message,
		Fix:       f.Fix,
		Link:      f.Rule.Link,
		Hosts:     hostEffects(f),
		rule:      f.Rule,
		fails:     fails,
		subject:   f.Subject,
	}
}

// Fail notes that the check could not be done, unless the capture shows that itself.
func (r *Report) Fail(why string) {
	if r.Passed {
		r.Passed = false
		r.Unjudged = why
	}
}

// FirstError returns the finding that leads the report, if that is an error.
func (r *Report) FirstError() (_ Finding, found bool) {
	if len(r.Findings) == 0 || r.Findings[0].Severity != rules.Error {
		return Finding{}, false
	}
	return r.Findings[0], true
}

func (r *Report) addFindings(all []rules.Finding) {
	kept := r.policy.kept(all)
	r.Ignored = len(all) - len(kept)
	leading := rules.Leading(kept)
	for index, f := range kept {
		fails := r.policy.FailOn != 0 && f.Severity >= r.policy.FailOn
		finding := newFinding(f, fails)
		finding.folded = index >= leading && f.Severity == rules.Note && !fails && !r.policy.Notes
		r.Findings = append(r.Findings, finding)
		r.Faulty = r.Faulty || fails
	}
}

// splitFindings returns the findings to show in full, and the notes to fold.
func (r *Report) splitFindings() (leading, folded []Finding) {
	for _, f := range r.Findings {
		if f.folded {
			folded = append(folded, f)
		} else {
			leading = append(leading, f)
		}
	}
	return leading, folded
}
