package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// ToolSummary sums up the calls of one tool. A call includes its retries and polls.
type ToolSummary struct {
	Name            string
	Server          int // an index into Session.Servers
	Calls, Failures int
	P50, P95        time.Duration // by nearest rank, over the calls that ended with an answer
	Slowest         time.Duration
	Bytes           int // in both directions
	First           int // the row of the first call

	largest, largestSize int // the row of the longest reply in any of the calls, and its bytes
}

// Tools sums up each tool that was called, in the order of their names.
func (s *Session) Tools() []ToolSummary {
	tallies := toolTallies{}
	// The lock is held for one page at a time, since drawing needs it too.
	for first := 0; s.tallyPage(tallies, first); first += pageSize {
		continue
	}
	summaries := []ToolSummary{}
	for _, tally := range tallies {
		slices.Sort(tally.times)
		tally.P50 = percentile(tally.times, 50)
		tally.P95 = percentile(tally.times, 95)
		tally.Slowest = percentile(tally.times, 100)
		summaries = append(summaries, tally.ToolSummary)
	}
	slices.SortFunc(summaries, compareTools)
	return summaries
}

func compareTools(a, b ToolSummary) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), a.Server-b.Server)
}

type toolTallies map[toolKey]*toolTally

// toolKey keeps apart the like-named tools of several servers.
type toolKey struct {
	server int
	name   stringID
}

type toolTally struct {
	ToolSummary
	times []time.Duration
}

// tallyPage adds a page of rows to the tallies, and reports whether more follow.
func (s *Session) tallyPage(tallies toolTallies, first int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	end := min(first+pageSize, s.index.rows.len)
	for i := first; i < end; i++ {
		s.index.tally(tallies, i)
	}
	return end < s.index.rows.len
}

func (x *index) tally(tallies toolTallies, index int) {
	row := x.rows.at(index)
	root := x.rows.at(int(row.root))
	if root.kind != decode.Request || root.resent || x.strings.text(root.method) != mcp.CallTool {
		return
	}
	key := toolKey{x.connectionOf(root).server, root.name}
	tool := tallies[key]
	if tool == nil {
		tool = &toolTally{}
		tool.ToolSummary = ToolSummary{Name: x.strings.text(root.name), Server: key.server, First: index, largest: index}
		tallies[key] = tool
	}
	tool.Bytes += int(row.bytes)
	if size := x.replySize(row); size > tool.largestSize {
		tool.largest = index
		tool.largestSize = size
	}
	if row != root {
		return
	}
	tool.Calls++
	if row.status == Failed || x.unanswered(row) {
		tool.Failures++
	}
	if row.status == OK || row.status == Failed {
		tool.times = append(tool.times, row.total())
	}
}

// replySize returns the bytes of a row's reply, or 0 if it has none.
func (x *index) replySize(row *indexedRow) int {
	if row.reply.frame == 0 {
		return 0
	}
	return int(x.frames.at(int(row.reply.frame) - 1).length)
}

func percentile(sorted []time.Duration, percent int) time.Duration {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*percent+99)/100-1]
}
