package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session"
)

// call is a request with all the rows that carry it on.
type call struct {
	rows    []int
	outcome digest
}

// ending is how a call came out.
type ending struct {
	Status string        `json:"status"`
	Task   bool          `json:"task,omitempty"`
	Error  rawjson.Value `json:"error,omitempty"`
	Result rawjson.Value `json:"result,omitempty"`
}

// outcome reads a call's final answer, wherever in its story that came.
func (p *profile) outcome(c call) (fact, error) {
	root := p.session.Row(c.rows[0])
	end, at, taskID := ending{Status: root.Status.String()}, root.Parts[0], ""
	for _, index := range c.rows {
		row := p.session.Row(index)
		m, err := p.session.Message(row.Parts[len(row.Parts)-1])
		if err != nil {
			return fact{}, err
		}
		switch final := row.Method == root.Method || row.Method == protocol.TaskResult; {
		case final && (m.ResultType() == protocol.TaskHandle || m.Body.Get("task", "taskId").Exists()):
			end.Task, taskID = true, cmp.Or(m.Body.Get("taskId"), m.Body.Get("task", "taskId")).Text()
		case final && m.Kind == decode.Result:
			end.Result, end.Error, at = m.Body.Value(), "", m.Place
		case final && m.Kind == decode.Error:
			end.Result, end.Error, at = "", m.Body.Value(), m.Place
		case final && m.Kind == decode.Transport:
			end.Error, at = rawjson.Quote(row.Outcome), m.Place
		case end.Task && (m.Body.Get("result").Exists() || m.Body.Get("error").Exists()):
			end.Result, end.Error, at = m.Body.Get("result"), m.Body.Get("error"), m.InBody()
		}
	}
	if _, lists := protocol.ListingOf(root.Method); lists || root.Status == session.Cancelled {
		end.Result = "" // A list is compared item by item, and what follows a cancellation is chance.
	}
	end.Result, end.Error = stable(end.Result, p.ignored, taskID), stable(end.Error, nil, taskID)
	return fact{rawjson.Marshal(end), at}, nil
}

// calls compares the calls that both conversations made with the same parameters, in whatever order.
func (c *Comparison) calls(a, b *profile) error {
	unmatched := 0
	for key, calls := range b.calls {
		unmatched += max(0, len(calls)-len(a.calls[key]))
	}
	for _, key := range a.order {
		unmatched += max(0, len(a.calls[key])-len(b.calls[key]))
		c.Calls += min(len(a.calls[key]), len(b.calls[key]))
		before, after := without(a.calls[key], b.calls[key]), without(b.calls[key], a.calls[key])
		for i := range min(len(before), len(after)) {
			if err := c.addCall(a, b, before[i], after[i]); err != nil {
				return err
			}
		}
	}
	if unmatched > 0 {
		c.Remarks = append(c.Remarks, fmt.Sprintf("Made in only one capture, and so not compared: %s.", words.Count(unmatched, "call")))
	}
	return nil
}

// without returns the calls that are left when each outcome among others has taken one of its like.
func without(calls, others []call) (left []call) {
	spare := map[digest]int{}
	for _, other := range others {
		spare[other.outcome]++
	}
	for _, c := range calls {
		if spare[c.outcome]--; spare[c.outcome] < 0 {
			left = append(left, c)
		}
	}
	return left
}

func (c *Comparison) addCall(a, b *profile, before, after call) error {
	was, err := a.outcome(before)
	if err != nil {
		return err
	}
	is, err := b.outcome(after)
	row := a.session.Row(before.rows[0])
	c.addSubject(Calls, strings.TrimSpace(row.Method+" "+row.Name), was, is)
	return err
}
