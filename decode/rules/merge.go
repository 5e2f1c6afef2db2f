package rules

import (
	"cmp"
	"slices"
	"strings"
)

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
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return explained[symptom{f.Rule, f.Extension}] })
	findings = withoutExplainedFailures(withoutExplainedShapes(findings))
	return withoutRefusalsOfMalformed(withoutExplainedExit(findings))
}

// withoutRefusalsOfMalformed makes one finding of a client's malformed request and what the server did with it,
// since the server is right to refuse or drop such a request.
func withoutRefusalsOfMalformed(findings []Finding) []Finding {
	for i, effect := range slices.Backward(findings) {
		isFailure := effect.Rule.generic || effect.Rule == &handshakeFailed || effect.Rule == &requestUnanswered
		if !isFailure || effect.Side != server {
			continue
		}
		index := slices.IndexFunc(findings, func(cause Finding) bool {
			return cause.Rule.JudgesForm() && cause.Side == client && cause.Severity == Error &&
				!slices.ContainsFunc(effect.Rows, func(row int32) bool { return !cause.Touches(int(row)) })
		})
		if index >= 0 {
			findings[index].Message += " " + effect.Message
			findings = slices.Delete(findings, i, i+1)
		}
	}
	return findings
}

// withoutExplainedFailures drops each generic finding whose requests all have another finding that says why they
// failed.
func withoutExplainedFailures(findings []Finding) []Finding {
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule.generic }) {
		return findings
	}
	explained := map[int32]bool{}
	for _, f := range findings {
		if !f.Rule.explainsFailure {
			continue
		}
		for _, row := range f.Rows {
			explained[row] = true
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return f.Rule.generic && !slices.ContainsFunc(f.Rows, func(row int32) bool { return !explained[row] })
	})
}

// Merge makes one finding of those that several connections share, and puts the most severe first.
func Merge(findings []Finding) []Finding {
	merged := []Finding{}
	position := map[findingKey]int{}
	gainedLosses := map[int]bool{} // by position
	disproving := map[*Rule]bool{}
	for _, f := range findings {
		if f.disproves {
			disproving[f.Rule] = true
		}
	}
	for _, f := range findings {
		if slices.ContainsFunc(f.Rule.disprovedBy, func(rule *Rule) bool { return disproving[rule] }) {
			continue
		}
		key := findingKey{f.Rule, f.Side, f.Extension, f.Subject}
		if index, seen := position[key]; seen {
			merged[index].Severity = max(merged[index].Severity, f.Severity)
			merged[index].Count += f.Count
			merged[index].Rows = append(merged[index].Rows, f.Rows...)
			if len(f.Losses) > 0 && !slices.Equal(merged[index].Losses, f.Losses) {
				merged[index].Losses = append(merged[index].Losses, f.Losses...)
				gainedLosses[index] = true
			}
			continue
		}
		position[key] = len(merged)
		// Appending must leave the given finding alone.
		f.Rows = slices.Clip(f.Rows)
		f.Losses = slices.Clip(f.Losses)
		merged = append(merged, f)
	}
	for i := range merged {
		if gainedLosses[i] {
			merged[i].nameHosts()
		}
		if !slices.IsSorted(merged[i].Rows) {
			merged[i].Rows = slices.Sorted(slices.Values(merged[i].Rows))
		}
	}
	Sort(merged)
	return merged
}

// Sort puts the most severe findings first, and past ones last. Within a severity, causes come before symptoms.
func Sort(findings []Finding) {
	rank := func(f Finding) int {
		if f.Past {
			return int(f.Severity) - int(Error)
		}
		return int(f.Severity)
	}
	distanceFromCause := func(f Finding) int {
		if f.Rule.generic || f.Rule.symptom {
			return 2
		}
		if strings.HasSuffix(f.Subject, withoutStderr) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(distanceFromCause(a), distanceFromCause(b)),
			cmp.Compare(a.Frame, b.Frame))
	})
}
