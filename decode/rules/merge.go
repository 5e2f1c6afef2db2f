package rules

import (
	"cmp"
	"slices"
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
	return slices.DeleteFunc(findings, func(f Finding) bool { return explained[symptom{f.Rule, f.Extension}] })
}

// Merge makes one finding of those that several connections share, and puts the gravest first.
func Merge(findings []Finding) []Finding {
	merged, position := []Finding{}, map[findingKey]int{}
	overruled := map[string]bool{}
	for _, f := range findings {
		overruled[f.overrules] = true
	}
	for _, f := range findings {
		if overruled[f.Rule.ID] {
			continue
		}
		key := findingKey{f.Rule, f.Side, f.Extension, f.Subject}
		if index, seen := position[key]; seen {
			merged[index].Count += f.Count
			merged[index].Entries = append(merged[index].Entries, f.Entries...)
			continue
		}
		position[key], f.Entries = len(merged), slices.Clip(f.Entries) // Appending must leave the given finding alone.
		merged = append(merged, f)
	}
	for i := range merged {
		if !slices.IsSorted(merged[i].Entries) {
			merged[i].Entries = slices.Sorted(slices.Values(merged[i].Entries))
		}
	}
	slices.SortStableFunc(merged, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Rule.Severity, a.Rule.Severity), cmp.Compare(a.Frame, b.Frame))
	})
	return merged
}
