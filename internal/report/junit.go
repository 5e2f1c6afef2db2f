package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/text"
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
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// writeJUnit makes a test of each rule and each requirement, so that a dashboard sees the same tests pass and fail over time.
func writeJUnit(page *text.Page, r *Report) {
	suite := junitSuite{Name: "mcparley " + cmp.Or(r.Label, r.File)}
	add := func(c junitCase) {
		suite.Cases, suite.Tests = append(suite.Cases, c), suite.Tests+1
		if c.Failure != nil {
			suite.Failures++
		} else if c.Skipped != nil {
			suite.Skipped++
		}
	}
	for _, rule := range rules.All() {
		c := junitCase{Class: "mcparley.rules", Name: rule.ID}
		for _, f := range r.Findings {
			if f.Rule == rule.ID {
				c.Output += fmt.Sprintf("%s (%s): %s\nFix: %s\n%s\n", f.Severity, f.where(), f.Message, f.Fix, f.Link)
				if f.fails && c.Failure == nil {
					c.Failure = &junitProblem{Message: f.Message}
				}
			}
		}
		switch {
		case c.Failure != nil:
			c.Failure.Detail, c.Output = c.Output, ""
		case !r.Judged:
			c.Skipped = &junitProblem{Message: notJudged}
		case slices.Contains(r.policy.Ignore, rule):
			c.Skipped = &junitProblem{Message: "ignored"}
		}
		add(c)
	}
	for _, q := range r.Requirements {
		c := junitCase{Class: "mcparley.require", Name: q.ID}
		if !q.Met {
			c.Failure = &junitProblem{Message: q.sentence()}
		}
		add(c)
	}
	document, _ := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	page.Document(xml.Header + string(document) + "\n")
}
