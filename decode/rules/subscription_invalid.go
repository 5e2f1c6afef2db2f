package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

const maxSubscriptions = 100

// filterKeys gives the member of a subscription's filter that asks for each notification.
var filterKeys = map[string]string{
	mcp.ToolsChanged:     "toolsListChanged",
	mcp.PromptsChanged:   "promptsListChanged",
	mcp.ResourcesChanged: "resourcesListChanged",
	mcp.ResourceUpdated:  "resourceSubscriptions",
	mcp.TaskChanged:      "taskIds",
}

var subscriptionInvalid = Rule{
	ID:       "subscription-invalid",
	Severity: Warning,
	When: "A subscription is not acknowledged first, or one of its notifications lacks the right subscriptionId. " +
		"The client misses the notifications. It is a note if the server sends a notification that nobody asked for, " +
		"or exits without ending a subscription.",
	Fix: "Answer subscriptions/listen first with " + mcp.ListenAcknowledged + ". In each notification, set " +
		mcp.MetaSubscription + " in _meta to the id of that request.",
	Link: spec + "basic/patterns/subscriptions",
	start: func() check {
		s := &subscriptionCheck{}
		return check{message: s.observe, review: s.review}
	},
}

type subscription struct {
	*decode.Call
	wanted   []string // the methods that its filter asks for
	hasBegun bool     // the server has sent a notification for it
}

type subscriptionCheck struct {
	all        []*subscription
	incomplete bool // a message had no body, or there were too many subscriptions
}

func (s *subscriptionCheck) observe(m *decode.Message, report report) {
	if m.Kind == decode.Request && m.Method == mcp.Listen {
		s.open(m)
	}
	if m.Kind != decode.Notification || m.From != server || m.Era() != mcp.EraModern {
		return
	}
	s.incomplete = s.incomplete || m.Record.Bodiless
	if s.incomplete || m.Conn.Damaged || filterKeys[m.Method] == "" && m.Method != mcp.ListenAcknowledged {
		return
	}
	if o := s.fault(m); o.message != "" {
		o.at = m.To("method")
		o.side = server
		report(o)
	}
}

func (s *subscriptionCheck) open(m *decode.Message) {
	s.incomplete = s.incomplete || m.Record.Bodiless || len(s.all) >= maxSubscriptions
	if s.incomplete {
		return
	}
	opened := &subscription{Call: m.Call}
	for method, key := range filterKeys {
		if asked := m.Body.Get("notifications").Get(key); asked.IsTrue() || asked.Len() > 0 {
			opened.wanted = append(opened.wanted, method)
		}
	}
	s.all = append(s.all, opened)
}

// latest returns the latest subscription that matches, or nil.
func (s *subscriptionCheck) latest(matches func(*subscription) bool) *subscription {
	for _, candidate := range slices.Backward(s.all) {
		if matches(candidate) {
			return candidate
		}
	}
	return nil
}

func (s *subscriptionCheck) fault(m *decode.Message) occurrence {
	id := m.Meta.Get(mcp.MetaSubscription)
	named := s.latest(func(c *subscription) bool { return id.Exists() && mcp.LooseIDKey(c.ID) == mcp.LooseIDKey(id) })
	if named != nil {
		return named.fault(m)
	}
	meant := s.latest(func(c *subscription) bool {
		return isOpen(c.Call) && (m.Method == mcp.ListenAcknowledged || slices.Contains(c.wanted, m.Method))
	})
	if meant != nil {
		meant.hasBegun = true
	}
	switch {
	case meant != nil && !id.Exists():
		return occurrence{subject: "no id", message: fmt.Sprintf("%s has no subscriptionId in _meta, "+
			"so the client cannot tell that it belongs to subscriptions/listen (#%d).", m.Method, meant.Frame)}
	case m.About != nil && m.About.Streams() || !recordedFromStart(m.Conn):
		return occurrence{}
	case meant != nil:
		return occurrence{subject: "wrong id", message: fmt.Sprintf("%s has the subscriptionId %s, "+
			"but the id of subscriptions/listen (#%d) is %s.", m.Method, clip(id), meant.Frame, clip(meant.ID))}
	}
	return unrequested(m, "no open subscription asks for it")
}

func (s *subscription) fault(m *decode.Message) occurrence {
	isFirst := !s.hasBegun
	s.hasBegun = true
	switch {
	case m.Method == mcp.ListenAcknowledged:
		return occurrence{}
	case isFirst:
		return occurrence{subject: "early", message: fmt.Sprintf(
			"The server sent %s before it acknowledged subscriptions/listen (#%d).", m.Method, s.Frame)}
	case !slices.Contains(s.wanted, m.Method):
		return unrequested(m, fmt.Sprintf("subscriptions/listen (#%d) does not ask for it", s.Frame))
	}
	return occurrence{}
}

func unrequested(m *decode.Message, why string) occurrence {
	o := occurrence{severity: Note, subject: "unrequested", item: m.Method}
	o.message = fmt.Sprintf("The server sent %s, but %s.", m.Method, why)
	if key := filterKeys[m.Method]; key != "" {
		o.fix = fmt.Sprintf("In %s, send it only on a subscriptions/listen whose filter has %s.", mcp.Modern, key)
	}
	return o
}

func (s *subscriptionCheck) review(c *decode.Connection, _ decode.Negotiation, report report) {
	if !c.Ended() || c.Ending.Failed() || c.Damaged || s.incomplete {
		return
	}
	for _, each := range s.all {
		waited := c.Ending.Time - each.Time
		if each.Cancelled != nil {
			waited = each.Cancelled.After
		}
		o := occurrence{at: each.Location, side: server}
		if !each.hasBegun && !each.Answered() && waited >= minUnansweredWait {
			o.subject = "unacknowledged"
			o.message = fmt.Sprintf("The server never acknowledged subscriptions/listen. The client waited %s.",
				words.Duration(waited))
			report(o)
		} else if isOpen(each.Call) && c.Ending.By == server {
			o.severity = Note
			o.subject = "unended"
			o.message = "The server exited without ending subscriptions/listen, so the client sees a lost connection."
			o.fix = "Before the server exits, answer each open subscriptions/listen with a result, or cancel it."
			report(o)
		}
	}
}
