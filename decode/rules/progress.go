package rules

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var progressInvalid = Rule{
	ID:       "progress-invalid",
	Severity: Warning,
	When: "A progress notification has a token that no request gave, or two open requests have the same token. " +
		"The progress is not shown, and some hosts report a protocol error. " +
		"It is a note if only the progress value does not increase.",
	Fix: "Copy _meta.progressToken from the request, with its JSON type. " +
		"If the request has no token, send no progress.",
	Link: spec + "basic/patterns/progress#progress-flow",
	start: func() check {
		p := &progressCheck{tokens: recentCalls{nameOf: (*decode.Call).ProgressToken}}
		return check{request: p.observeRequest, other: p.observeOther}
	},
}

type progressCheck struct {
	tokens       recentCalls
	latest       *decode.Call // the latest request
	tokensUnseen bool         // a request was recorded without its body
}

func (p *progressCheck) observeRequest(m *decode.Message, report report) {
	p.checkRequest(m, report)
	p.tokens.add(m, report)
}

func (p *progressCheck) observeOther(m *decode.Message, report report) {
	if token := progressToken(m); token.Exists() {
		p.checkNotification(m, token, report)
	}
}

// progressToken returns the token of a progress notification, and an absent value for any other message.
func progressToken(m *decode.Message) rawjson.Value {
	if m.Kind == decode.Notification && m.Method == mcp.Progress && isIdentifier(m.Body.Get("progressToken")) {
		return m.Body.Get("progressToken")
	}
	return ""
}

func (p *progressCheck) checkRequest(m *decode.Message, report report) {
	p.latest = m.Call
	p.tokensUnseen = p.tokensUnseen || m.Record.Bodiless
	token := m.Call.ProgressToken()
	if !isIdentifier(token) || m.ReusesIDOf != nil {
		return
	}
	if other := m.ReusesTokenOf; other != nil && isOpen(other) {
		report(occurrence{
			at: m.InBody("_meta", "progressToken"), side: m.From, subject: "shared",
			severity: severityOfLack(m.Conn, m.From),
			message: fmt.Sprintf("%s has the progress token %s, which the open request #%d also has. "+
				"The progress of the two requests is mixed.", clip(m.Call.Title()), clip(token), other.Frame),
			fix: "Give each request a token of its own, such as the request's id.",
		})
	}
}

func (p *progressCheck) checkNotification(m *decode.Message, token rawjson.Value, report report) {
	o := occurrence{at: m.InBody("progressToken"), side: m.From, subject: "unknown"}
	call := p.tokens.find(m.From.Peer(), token)
	switch {
	case call == nil:
		if m.About == nil && recordedFromStart(m.Conn) && !p.tokensUnseen && !p.tokens.forgot() {
			o.message = fmt.Sprintf("The %s sent progress with the token %s, which no request gave.%s",
				m.From, clip(token), p.describeOpenRequest(m))
			report(o)
		}
	case m.About == nil && call.ProgressToken().Kind() != token.Kind():
		o.subject = "type"
		o.message = fmt.Sprintf("The %s sent progress with the token %s, a %s, but %s gave the %s %s.", m.From,
			clip(token), token.Kind(), clip(call.Title()), call.ProgressToken().Kind(), clip(call.ProgressToken()))
		report(o)
	case m.About == nil || m.About == call.Call:
		checkProgressRises(m, call, report)
	}
}

func (p *progressCheck) describeOpenRequest(m *decode.Message) string {
	call := p.latest
	switch {
	case call == nil || call.From == m.From || !isOpen(call):
		return ""
	case call.ProgressToken().Exists():
		return fmt.Sprintf(" The open request, %s, gave %s.", clip(call.Title()), clip(call.ProgressToken()))
	}
	return fmt.Sprintf(" The open request, %s, did not ask for progress.", clip(call.Title()))
}

func checkProgressRises(m *decode.Message, call *recentCall, report report) {
	progress := m.Body.Get("progress")
	now, err := strconv.ParseFloat(string(progress), 64)
	if err != nil {
		return
	}
	// Numbers that differ past the precision of a float64 are taken to rise.
	before, err := strconv.ParseFloat(string(call.progress), 64)
	if err == nil && (now < before || progress.Equal(call.progress)) {
		report(occurrence{
			at: m.InBody("progress"), severity: Note, side: m.From, subject: "value", item: call.Title(),
			message: fmt.Sprintf("The progress of %s went from %s to %s, but must increase with each notification.",
				clip(call.Title()), clip(call.progress), clip(progress)),
			fix: "Count on through all the steps of the work, and send a notification only when the count has grown.",
		})
	}
	call.progress = progress.Clone()
}

// maxProgressLag is how long after the end a notification may come and still have been sent before it.
const maxProgressLag = time.Second

var progressLate = Rule{
	ID:       "progress-late",
	Severity: Warning,
	When: "Progress arrives after the request was answered, or after its task ended. " +
		"The receiver has forgotten the token, and some hosts report a protocol error. " +
		"It is a note within 1 s of the end, and for a task of the Tasks extension, which has no progress.",
	Fix: "Send the last progress notification before the result, and wait until it is written. " +
		"Stop any timer that sends progress. For work that goes on after the result, use a task.",
	Link:   spec + "basic/patterns/progress#behavior-requirements",
	Timing: true,
	start: func() check {
		tokens := recentCalls{nameOf: (*decode.Call).ProgressToken}
		return check{request: tokens.add, other: func(m *decode.Message, report report) {
			token := progressToken(m)
			if !token.Exists() || m.About != nil {
				return
			}
			call := tokens.find(m.From.Peer(), token)
			if call != nil && call.Cancelled == nil && (call.Reply.Kind == decode.Result || call.Reply.Kind == decode.Error) {
				reportLateProgress(m, call, report)
			}
		}}
	},
}

func reportLateProgress(m *decode.Message, call *recentCall, report report) {
	o := occurrence{at: m.InBody("progressToken"), side: m.From, item: call.Title()}
	end := fmt.Sprintf("the answer (#%d)", call.Reply.Frame)
	lag := m.Record.Time - call.AnsweredAt()
	if task := call.Task; task != nil {
		if !task.Core {
			o.severity = Note
			o.subject = "extension"
			o.message = fmt.Sprintf("The server sent progress for %s after it answered with a task. "+
				"The Tasks extension has no progress notifications.", clip(call.Title()))
			o.fix = "Put the progress in the task's statusMessage."
			report(o)
		}
		if !task.Core || task.End == nil {
			return
		}
		end = fmt.Sprintf("its task ended (#%d)", task.End.Frame)
		lag = m.Record.Time - task.End.Time
	}
	if lag < maxProgressLag {
		o.severity = Note
		o.subject = "close to the end"
	}
	o.message = fmt.Sprintf("The %s sent progress for %s %s after %s. The %s no longer knows the token %s.",
		m.From, clip(call.Title()), words.Duration(lag), end, m.From.Peer(), clip(call.ProgressToken()))
	report(o)
}
