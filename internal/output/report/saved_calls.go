package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
)

// SavedCall sums up the runs of a saved call. A probe runs each call once for each scenario. Its JSON is public.
type SavedCall struct {
	Name     string   `json:"name"`
	Tool     string   `json:"tool"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Runs     int      `json:"runs"`
	Failures int      `json:"failures"`
	Frame    int      `json:"frame"` // of the first verdict that failed, or else the first
	Problems []string `json:"problems"`
}

// readSavedCalls counts a failure only if a finding has it, since a probe accepts a lawful refusal.
func readSavedCalls(s *session.Session, summary *session.Summary) (calls []SavedCall) {
	if s.Header.By == "" { // Only our own client runs them.
		return nil
	}
	position := map[string]int{}
	for _, run := range session.SavedCallRuns(s) {
		frame := run.Verdict.Parts[0].Frame
		if _, seen := position[run.Name]; !seen {
			position[run.Name] = len(calls)
			calls = append(calls,
				SavedCall{Name: run.Name, Tool: run.Tool, File: run.File, Line: run.Line, Frame: frame, Problems: []string{}})
		}
		call := &calls[position[run.Name]]
		call.Runs++
		failed := slices.ContainsFunc(summary.Findings, func(f rules.Finding) bool {
			return f.Rule == &rules.SavedCallFailed && f.Touches(run.Verdict.Index)
		})
		if !failed {
			continue
		}
		call.Failures++
		if call.Failures == 1 {
			call.Frame = frame
		}
		for _, unmet := range run.Unmet {
			if problem := "The call " + rules.DescribeUnmet(unmet); !slices.Contains(call.Problems, problem) {
				call.Problems = append(call.Problems, problem)
			}
		}
	}
	return calls
}

func savedCallsConclusion(calls []SavedCall) string {
	const maxNamesSize = 300
	var failed []string
	for _, call := range calls {
		if call.Failures > 0 {
			failed = append(failed, call.Name)
		}
	}
	all := words.Count(len(calls), "saved call")
	if failed == nil {
		return all + " passed."
	}
	return fmt.Sprintf("%d of %s failed: %s.", len(failed), all, words.Clip(words.List(failed), maxNamesSize))
}

// savedCallCase fails only if the policy lets the call's finding fail the check.
func (r *Report) savedCallCase(call SavedCall) junitCase {
	c := junitCase{Class: "mcparley.calls", Name: call.Name}
	if len(call.Problems) == 0 {
		return c
	}
	detail := fmt.Sprintf("%s:%d, frame #%d\n%s\n", call.File, call.Line, call.Frame, strings.Join(call.Problems, "\n"))
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.rule == &rules.SavedCallFailed && f.fails }) {
		c.Failure = &junitProblem{Message: call.Problems[0], Detail: detail}
	} else {
		c.Skipped = &junitProblem{Message: "failed, but --ignore or --fail-on allows that", Detail: detail}
	}
	return c
}
