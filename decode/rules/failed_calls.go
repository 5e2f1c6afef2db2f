package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// failedCalls holds back the occurrences of failed calls until the review, which knows whether a retry succeeded.
type failedCalls struct {
	groups    []*failedGroup
	bySubject map[string]*failedGroup
}

// failedGroup is the calls that failed in the same way.
type failedGroup struct {
	first         occurrence
	calls         []failedCall
	retryExpected bool // see expectsRetry
	firstCall     *decode.Call
}

type failedCall struct {
	at      decode.Location
	failure *decode.Failure
}

func (f *failedCalls) add(call *decode.Call, o occurrence) {
	group := f.bySubject[o.subject]
	if group == nil && len(f.groups) >= maxPerRule {
		group = f.groups[len(f.groups)-1]
	}
	if group == nil {
		o.subject = strings.Clone(o.subject)
		group = &failedGroup{first: o, retryExpected: expectsRetry(call), firstCall: call}
		f.groups = append(f.groups, group)
		if f.bySubject == nil {
			f.bySubject = map[string]*failedGroup{}
		}
		f.bySubject[o.subject] = group
	}
	group.calls = append(group.calls, failedCall{o.at, call.Failure})
}

// lost yields an occurrence for each group's calls that had no successful retry.
func (f *failedCalls) lost(yield func(occurrence) bool) {
	for _, group := range f.groups {
		if o, found := group.pick(false); found && !yield(o) {
			return
		}
	}
}

// recovered yields a note for each group whose calls all succeeded when they were sent again.
func (f *failedCalls) recovered(yield func(occurrence) bool) {
	for _, group := range f.groups {
		if _, lost := group.pick(false); lost || group.retryExpected {
			continue
		}
		o, _ := group.pick(true)
		o.severity = Note
		o.message += " It worked when the client sent it again."
		if !yield(o) {
			return
		}
	}
}

func (g *failedGroup) pick(recovered bool) (o occurrence, found bool) {
	o = g.first
	o.message += lateAnswer(g.firstCall)
	for _, call := range g.calls {
		if recovered != (call.failure != nil && call.failure.Recovered) {
			continue
		}
		if found {
			o.also = append(o.also, int32(call.at.Row))
		} else {
			o.at = call.at
			found = true
		}
	}
	return o, found
}

// lateAnswer returns a sentence on an answer that came after its call was cancelled, or "" if none did.
func lateAnswer(call *decode.Call) string {
	if call.Cancelled == nil || !call.Answered() || call.Reply.Kind != decode.Result {
		return ""
	}
	return fmt.Sprintf(" The answer came %s after the request (#%d), too late.",
		words.Duration(call.Reply.After), call.Reply.Frame)
}

// eachFailure is the start of a rule about calls that failed. One that later succeeded is only a note.
// It shows describe a tool's result with isError, and every frame that is neither a request nor a result.
func eachFailure(describe func(*decode.Message) (*decode.Call, occurrence)) func() check {
	return func() check {
		var failed failedCalls
		observe := func(m *decode.Message, _ report) {
			if call, o := describe(m); call != nil {
				o.fix = cmp.Or(mockMissFix(m), o.fix)
				failed.add(call, o)
			}
		}
		return check{
			other: observe,
			toolResult: func(m *decode.Message, report report) {
				if _, result, _ := m.ToolResult(); m.Kind == decode.Result && result.Get("isError").IsTrue() {
					observe(m, report)
				}
			},
			review: func(_ *decode.Connection, _ decode.Negotiation, report report) {
				for o := range failed.lost {
					report(o)
				}
				for o := range failed.recovered {
					report(o)
				}
			},
		}
	}
}

// refusedCall returns the call that a message refuses, unless the fault is HTTP's or the session's.
func refusedCall(m *decode.Message) *decode.Call {
	call := m.Call
	if call == nil || call.Cancelled != nil || call.Opens() || call.LostSession() || mcp.Unavailable(m.Status()) {
		return nil
	}
	if m.Kind == decode.Error || m.Kind == decode.Transport && call.Unauthorized() {
		return call
	}
	return nil
}

// expectsRetry reports whether a refusal is a step of the protocol, after which a client is meant to try again.
func expectsRetry(call *decode.Call) bool {
	codes := []int{mcp.CodeHeaderMismatch, mcp.CodeUnsupportedVersion, mcp.CodeMissingCapability}
	return call.Unauthorized() || slices.Contains(codes, call.Reply.Code)
}
