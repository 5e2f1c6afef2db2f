package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session/matrix"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// writeJUnit makes a test of each rule, requirement and cell,
// so that a dashboard sees the same tests pass and fail over time.
func writeJUnit(page *console.Page, r *Report) {
	suite := junitSuite{Name: "mcparley " + cmp.Or(r.Label, r.File)}
	if r.Rewritten > 0 {
		suite.Output = r.conclusion()
	}
	examined := junitCase{Class: "mcparley", Name: "examined", Output: r.Examined.String()}
	if r.Unjudged != "" {
		examined.Error = &junitProblem{Message: r.Unjudged}
	}
	suite.add(examined)
	for _, call := range r.SavedCalls {
		suite.add(r.savedCallCase(call))
	}
	for _, rule := range rules.All() {
		suite.add(r.ruleCase(rule))
	}
	for _, q := range r.Requirements {
		c := junitCase{Class: "mcparley.require", Name: q.ID}
		if !q.Met {
			c.Failure = &junitProblem{Message: q.sentence()}
		}
		suite.add(c)
	}
	if r.Matrix != nil {
		for _, cell := range r.Matrix.Cells {
			suite.add(r.cellCase(cell))
		}
		for _, tool := range r.Matrix.NeverWorked {
			failure := &junitProblem{Message: "the call failed for every client"}
			suite.add(junitCase{Class: "mcparley.probe.call", Name: tool, Failure: failure})
		}
	}
	document, _ := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	page.Document(xml.Header + string(document) + "\n")
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

func (r *Report) ruleCase(rule *rules.Rule) junitCase {
	c := junitCase{Class: "mcparley.rules", Name: rule.ID}
	var output strings.Builder
	for _, f := range r.Findings {
		if f.rule == rule {
			fmt.Fprintf(&output, "%s (%s): %s\nFix: %s\n%s\n", f.Severity, f.where(), f.Message, f.Fix, f.Link)
			if f.fails && c.Failure == nil {
				c.Failure = &junitProblem{Message: f.Message}
			}
		}
	}
	c.Output = output.String()
	switch {
	case c.Failure != nil:
		c.Failure.Detail = c.Output
		c.Output = ""
	case r.Unjudged != "":
		c.Skipped = &junitProblem{Message: r.notChecked()}
	case slices.Contains(r.policy.Ignore, rule):
		c.Skipped = &junitProblem{Message: "ignored"}
	}
	return c
}

func (r *Report) cellCase(cell matrix.Cell) junitCase {
	c := junitCase{Class: "mcparley.probe." + string(cell.Era), Name: cell.Scenario, Output: string(cell.Outcome)}
	for _, e := range cell.Evidence {
		c.Output += "\n" + e.Text
	}
	if cell.Outcome == matrix.NotTested {
		c.Skipped = &junitProblem{Message: string(cell.Outcome)}
	} else if cell.Outcome == matrix.Broken && !r.Passed {
		c.Failure = &junitProblem{Message: string(cell.Outcome)}
	}
	return c
}
