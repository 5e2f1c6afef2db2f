// Package diff finds what changed between two conversations.
package diff

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
)

// Area groups differences.
type Area string

// Calls is the area of results and errors. Each kind of definition, such as "tools", is an area too.
const Calls Area = "calls"

const (
	protocolArea     Area = "protocol"
	extensionsArea   Area = "extensions"
	settingsArea     Area = "settings"
	capabilitiesArea Area = "capabilities"
	findingsArea     Area = "findings"
)

// The values of Difference.Change.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
	Gained  = "gained" // a finding
	Lost    = "lost"   // a finding
)

// TaskPointer is where a call differs if only one side ran it as a task.
const TaskPointer rawjson.Pointer = "/task"

// rank orders the areas of the negotiation and the findings before those of definitions.
func (a Area) rank() int {
	first := []Area{protocolArea, extensionsArea, settingsArea, capabilitiesArea, findingsArea}
	if rank := slices.Index(first, a); rank >= 0 {
		return rank
	}
	return len(first)
}

// Options say what does not count.
type Options struct {
	IgnorePaths []string // JSON pointers into results, in which the step * is any key or index
	// LeftOut holds the rows of A that B was never meant to repeat. A finding that rests on these alone is not lost.
	LeftOut map[int]bool
}

// Check reports whether the options are well formed.
func (o Options) Check() error {
	_, err := parsePaths(o.IgnorePaths)
	return err
}

// Comparison is what changed from A to B. Its JSON is public.
type Comparison struct {
	A           string       `json:"a"`
	B           string       `json:"b"`
	Differences []Difference `json:"differences"`
	Calls       int          `json:"calls_compared"`
	Remarks     []string     `json:"remarks"` // what could not be compared

	reported map[digest]bool // the differences so far, which several connections may show
	times    []string        // the first places where a time was left out
}

// Difference is one thing that changed.
type Difference struct {
	Area    Area            `json:"area"`
	Subject string          `json:"subject"`
	Pointer rawjson.Pointer `json:"pointer"` // into the subject
	Change  string          `json:"change"`  // added, removed or changed; for a finding, gained or lost
	A       *Value          `json:"a,omitempty"`
	B       *Value          `json:"b,omitempty"`
}

// Title names the Subject for people. The JSON calls the kind of handshake "era", a word that the manual does not use.
func (d Difference) Title() string {
	if d.Area == protocolArea && d.Subject == "era" {
		return "handshake"
	}
	return d.Subject
}

// Value is one side of a difference.
type Value struct {
	JSON     rawjson.Value   `json:"value"`
	Frame    int             `json:"frame,omitempty"`
	Text     string          `json:"-"` // the part of the value that differs, short enough for a line or two
	Location decode.Location `json:"-"`
}

// Where names the frame that shows the value, if one does.
func (v *Value) Where() string {
	if v.Frame == 0 {
		return ""
	}
	return fmt.Sprintf("  #%d", v.Frame)
}

// Conclusion sums the comparison up in a line.
func (c *Comparison) Conclusion() string {
	count := words.Count(len(c.Differences), "difference")
	if len(c.Differences) == 0 {
		count = "no differences"
	}
	return count + "; " + words.Count(c.Calls, "call") + " compared"
}

// Side is one of the two sessions that are compared.
type Side struct {
	Session *session.Session
	Summary *session.Summary // from matrix.Findings
}

// Compare compares two loaded sessions.
func Compare(ctx context.Context, a, b Side, options Options) (*Comparison, error) {
	ignored, err := parsePaths(options.IgnorePaths)
	if err != nil {
		return nil, err
	}
	for _, s := range []*session.Session{a.Session, b.Session} {
		if s.State().Bodies == 0 {
			return nil, fmt.Errorf("%s has no message with a body, so there is nothing to compare", s.Name)
		}
	}
	var profiles [2]*profile
	var group errgroup.Group
	for i, s := range []*session.Session{a.Session, b.Session} {
		counts := func(row session.Row) bool { return i == 1 || !options.LeftOut[row.Index] }
		group.Go(func() (err error) {
			defer bug.Recover(func(caught error) { err = caught })
			profiles[i], err = newProfile(ctx, s, ignored, counts)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c := &Comparison{A: a.Session.Name, B: b.Session.Name, Differences: []Difference{}, Remarks: []string{}}
	c.connections(profiles[0], profiles[1])
	c.findings(comparableFindings(a, profiles[1]), comparableFindings(b, profiles[0]), options.LeftOut)
	slices.SortStableFunc(c.Differences, func(x, y Difference) int { return x.Area.rank() - y.Area.rank() })
	err = c.calls(profiles[0], profiles[1])
	if c.times != nil {
		c.remark("These times were not compared, because they depend on when the call was made: %s.", listSome(c.times))
	}
	return c, err
}

// remark says once what was not compared.
func (c *Comparison) remark(format string, args ...any) {
	if remark := fmt.Sprintf(format, args...); !slices.Contains(c.Remarks, remark) {
		c.Remarks = append(c.Remarks, remark)
	}
}

// Connections compares what a server listed and answered on two sets of connections in one session.
func Connections(ctx context.Context, s *session.Session, a, b []int) (*Comparison, error) {
	on := func(connections []int) rowFilter {
		return func(row session.Row) bool { return slices.Contains(connections, row.Connection) }
	}
	before, err := newProfile(ctx, s, envelope, on(a))
	if err != nil {
		return nil, err
	}
	after, err := newProfile(ctx, s, envelope, on(b))
	if err != nil {
		return nil, err
	}
	c := &Comparison{}
	c.definitions([]pair{{before.connections, after.connections}})
	return c, c.calls(before, after)
}
