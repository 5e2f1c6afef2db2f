package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/words"
)

func (q Requirement) sentence() string {
	if q.Met {
		return fmt.Sprintf("%s is required, and is on.", catalog.Short(q.ID))
	}
	return fmt.Sprintf("%s is required, and is not on. %s", catalog.Short(q.ID), q.Reason)
}

const notJudged = "not judged: no message in this capture has its body"

// shown returns the connections to print. A probe's matrix stands for its many.
func (r *Report) shown() []Connection {
	if r.Matrix != nil {
		return nil
	}
	return r.Connections
}

// conclusion is the report's last line.
func (r *Report) conclusion() string {
	if !r.Judged {
		return notJudged
	}
	found := map[rules.Severity]int{}
	for _, f := range r.Findings {
		found[f.Severity]++
	}
	var counts []string
	for severity := rules.Error; severity >= rules.Note; severity-- {
		if n := found[severity]; n > 0 {
			counts = append(counts, words.Count(n, severity.String()))
		}
	}
	line := cmp.Or(words.List(counts), "no findings") + " in " + words.Count(r.Messages, "message")
	if r.Rewritten > 0 {
		line += fmt.Sprintf(", as delivered after the proxy rewrote %d", r.Rewritten)
	}
	if r.Ignored > 0 {
		line += fmt.Sprintf(" (%d ignored)", r.Ignored)
	}
	return line
}

// where places a finding in words.
func (f Finding) where() string {
	parts := []string{strings.TrimSpace(fmt.Sprintf("#%d %s", f.Frame, f.Pointer))}
	if f.Side != "" {
		parts = slices.Insert(parts, 0, string(f.Side))
	}
	if f.Count > 1 {
		parts = append(parts, fmt.Sprintf("%d times", f.Count))
	}
	return strings.Join(parts, ", ")
}

// borrowing says where a session's first frames come from.
func borrowing(frames int, lender string) string {
	return fmt.Sprintf("Up to #%d, the frames come from %s, the recording in which the host probed a second copy of the server.", frames, lender)
}
