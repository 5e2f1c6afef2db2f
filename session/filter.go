package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// Filter picks rows. The zero Filter picks all.
type Filter struct{ terms []term }

type term struct {
	field   *filterField
	values  []string // any of them will do
	negated bool
}

// A term is an optional - or !, then quoted text or a word, which may hold quotes: tool:"my tool".
var termPattern = lazy.Regexp(`([-!]?)((?:"[^"]*"?|[^\s"])+)`)

// ParseFilter reads terms such as `method:tools/call -status:ok,pending "free text"`, all of which must hold.
func ParseFilter(text string) (Filter, error) {
	var filter Filter
	for _, match := range termPattern().FindAllStringSubmatch(strings.ToLower(text), -1) {
		t := term{field: &freeText, negated: match[1] != ""}
		t.values = []string{strings.ReplaceAll(match[2], `"`, "")}
		name, value, named := strings.Cut(match[2], ":")
		index := slices.IndexFunc(FilterFields, func(f filterField) bool { return f.Name == name })
		if named && index >= 0 {
			t.field = &FilterFields[index]
			t.values = strings.Split(strings.ReplaceAll(value, `"`, ""), ",")
		}
		for _, value := range t.values {
			if value == "" && t.field != &freeText {
				return Filter{}, fmt.Errorf("%s: needs a value (%s)", name, t.field.Help)
			} else if t.field.allows != nil && !t.field.allows(value) {
				return Filter{}, fmt.Errorf("%s: does not know %q (%s)", name, value, t.field.Help)
			}
		}
		filter.terms = append(filter.terms, t)
	}
	// Free text reads bodies, so the terms that need only the index go first.
	slices.SortStableFunc(filter.terms, func(a, b term) int { return cmp.Compare(b.field.Name, a.field.Name) })
	return filter, nil
}

// IsZero reports whether the filter picks every row.
func (f Filter) IsZero() bool { return len(f.terms) == 0 }

// Select returns the rows from first up to but not including end that a filter picks. It may read bodies.
func (s *Session) Select(ctx context.Context, filter Filter, summary *Summary, first, end int) ([]int, error) {
	var rows []int
	for index := first; index < end && ctx.Err() == nil; index++ {
		if s.Picks(filter, summary, index, "") {
			rows = append(rows, index)
		}
	}
	return rows, ctx.Err()
}

// Picks reports whether a filter picks a row.
// To judge one frame of the row, give its sender; else give "".
func (s *Session) Picks(filter Filter, summary *Summary, index int, sender capture.Source) bool {
	if filter.IsZero() {
		return true
	}
	c := candidate{row: s.rowWithoutText(index), session: s, summary: summary}
	c.row.From = cmp.Or(sender, c.row.From)
	for _, t := range filter.terms {
		if slices.ContainsFunc(t.values, func(value string) bool { return t.field.matches(c, value) }) == t.negated {
			return false
		}
	}
	return true
}
