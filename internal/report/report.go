// Package report prints what a session shows, for people and for programs.
package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/probe"
)

// Format is one way to print a report.
type Format struct {
	Name  string
	Write func(*text.Page, *Report)
}

// Formats lists the formats; the first is the default.
var Formats = []Format{
	{"text", writeText},
	{"json", func(page *text.Page, r *Report) { page.JSON(r) }},
	{"junit", writeJUnit},
	{"sarif", writeSARIF},
	{"markdown", WriteMarkdown},
}

// Policy says what fails a check.
type Policy struct {
	FailOn  rules.Severity // 0 for never
	Ignore  []*rules.Rule
	Require []string // extensions that must be on in the last connection
}

// Report is the result of a check. Its JSON is public: add to it, and change nothing.
type Report struct {
	File         string        `json:"file"`
	Label        string        `json:"label"`
	Transport    string        `json:"transport"`
	Frames       int           `json:"frames"`
	Messages     int           `json:"messages"`
	Rewritten    int           `json:"rewritten"` // frames that a what-if proxy changed
	Borrowed     int           `json:"borrowed"`  // frames at the start that come from Lender
	Lender       string        `json:"borrowed_from"`
	Judged       bool          `json:"judged"` // false if no message has its body
	Passed       bool          `json:"passed"`
	Connections  []Connection  `json:"connections"`
	Findings     []Finding     `json:"findings"`
	Ignored      int           `json:"ignored"`
	Requirements []Requirement `json:"requirements"`
	Tools        []Tool        `json:"tools"`
	Matrix       *probe.Matrix `json:"matrix,omitempty"`

	// Futile says that a probe fails only because a tool that it was to try never worked.
	Futile bool `json:"-"`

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
	Message   string          `json:"message"`
	Fix       string          `json:"fix"`
	Link      string          `json:"link"`

	fails bool
}

// Requirement is an extension that had to be on.
type Requirement struct {
	ID     string `json:"id"`
	Met    bool   `json:"met"`
	Reason string `json:"reason"`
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

// New judges a loaded session. A probe's has the matrix, and only the server's faults.
func New(ctx context.Context, s *session.Session, policy Policy) *Report {
	state := s.State()
	summary, matrix := probe.Judge(ctx, s)
	r := &Report{
		File: s.Name, Label: s.Header.Label, Transport: state.Transport, Frames: state.Frames, Messages: state.Messages,
		Borrowed: state.Borrowed, Lender: state.Lender,
		Rewritten: state.Rewritten, Judged: state.Bodies > 0, Passed: state.Messages > 0, Matrix: matrix, policy: policy,
		Connections: []Connection{}, Findings: []Finding{}, Requirements: []Requirement{}, Tools: []Tool{},
	}
	for _, c := range summary.Connections {
		if c.Messages > 0 {
			r.Connections = append(r.Connections, newConnection(c))
		}
	}
	for _, f := range summary.Findings {
		if slices.Contains(policy.Ignore, f.Rule) {
			r.Ignored++
			continue
		}
		fails := policy.FailOn != 0 && f.Rule.Severity >= policy.FailOn
		r.Findings = append(r.Findings, Finding{
			Rule: f.Rule.ID, Severity: f.Rule.Severity, Side: f.Side, Extension: f.Extension, Frame: f.Frame, Pointer: f.Pointer,
			Count: f.Count, Message: f.Message, Fix: f.Fix, Link: f.Rule.Link, fails: fails,
		})
		r.Passed = r.Passed && !fails
	}
	for _, id := range policy.Require {
		requirement := r.require(id)
		r.Requirements, r.Passed = append(r.Requirements, requirement), r.Passed && requirement.Met
	}
	if matrix != nil {
		r.Futile = r.Passed && len(matrix.NeverWorked) > 0
		r.Passed = r.Passed && !r.Futile
		return r
	}
	for _, tool := range s.Tools() {
		r.Tools = append(r.Tools, Tool{
			Name: tool.Name, Calls: tool.Calls, Failures: tool.Failures, P50: tool.P50.Microseconds(), P95: tool.P95.Microseconds(), Bytes: tool.Bytes,
		})
	}
	return r
}

// require judges by the last connection, or by a probe's that advertised the most.
func (r *Report) require(id string) Requirement {
	if !r.Judged {
		return Requirement{ID: id, Reason: "The capture has no message bodies to tell by."}
	}
	deciding := r.Connections[len(r.Connections)-1]
	if i := slices.IndexFunc(r.Connections, func(c Connection) bool { return r.Matrix != nil && c.Number == r.Matrix.Baseline }); i >= 0 {
		deciding = r.Connections[i]
	}
	requirement := Requirement{ID: id, Reason: "Neither side was seen to advertise or use it."}
	if i := slices.IndexFunc(deciding.Extensions, func(e Extension) bool { return e.ID == id }); i >= 0 {
		requirement = Requirement{id, deciding.Extensions[i].Effect == decode.On, deciding.Extensions[i].Reason}
	}
	if len(r.Connections) > 1 {
		requirement.Reason += fmt.Sprintf(" Connection %d decides, of %d.", deciding.Number, len(r.Connections))
	}
	return requirement
}
