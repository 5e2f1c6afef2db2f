package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var viewException = Rule{
	ID:       "view-exception",
	Severity: Error,
	When: "A view threw an exception, or a promise was rejected, and nothing handled it. " +
		"It is a warning if the view started and shows something all the same, or if a lost load may be the cause.",
	Fix:     "Correct the view's code at that place. The frame has the whole stack.",
	Link:    appsSpec + "#lifecycle",
	symptom: true, // of whatever else went wrong in the run
	start: eachRun(func(run *decode.ViewRun, report report) {
		hasFullText := slices.ContainsFunc(run.Exceptions, func(e thrown) bool { return !e.What.Muted })
		for _, e := range run.Exceptions {
			if !followsFromLoss(run, e) && (!e.What.Muted || !hasFullText) {
				report(exception(run, e))
			}
		}
	}),
}

type thrown = decode.Seen[capture.ExceptionPayload]

// What browsers say when code uses a script that never came, and when a request does not go through.
var (
	missingCode   = lazy.Regexp(`(not |un)defined|not a (function|constructor)|variable|module|WebAssembly`)
	failedRequest = lazy.Regexp(`Failed to fetch|Network ?Error|Load failed`)
)

// followsFromLoss reports whether an exception only repeats a lost load or a refusal, which has its own finding.
func followsFromLoss(run *decode.ViewRun, e thrown) bool {
	text := e.What.Message
	isRefusal := func(refusal decode.Seen[string]) bool {
		return refusal.What != "" && strings.Contains(text, refusal.What)
	}
	return lostLoad(run, csp.Script) && missingCode().MatchString(text) ||
		lostLoad(run, csp.Connection) && failedRequest().MatchString(text) ||
		slices.ContainsFunc(run.Refusals, isRefusal)
}

func exception(run *decode.ViewRun, e thrown) occurrence {
	text, _, _ := strings.Cut(e.What.Message, "\n")
	o := occurrence{at: e.Location, subject: text}
	if run.Confirmed != nil && !run.Blank || lostContent(run) || len(run.Refusals) > 0 {
		o.severity = Warning
	}
	when := "after its handshake"
	switch {
	case run.Confirmed == nil || e.Frame < run.Confirmed.Frame:
		when = "before its handshake was complete"
	case run.Result != nil && e.Frame > run.Result.Frame:
		when = "after it got the tool's result"
		if strings.Contains(text, "undefined") && !strings.Contains(text, "is not defined") {
			o.fix = "Compare what the code reads there with the result that the view got. The frame has the whole stack."
		}
	}
	o.message = fmt.Sprintf("The view %s threw %s%s, %s.", clip(run.URI), quote(text), topOfStack(e.What.Stack), when)
	switch {
	case e.What.Muted:
		o.fix = "The browser hides the errors of a script from another origin. " +
			"Add crossorigin to its <script>, or run mcparley app with --headless."
	case strings.HasPrefix(text, "EvalError"):
		o.fix = "Use a build of the library that needs no eval or new Function. The policy for views does not allow them."
	}
	return o
}

// topOfStack returns the first call in a stack as Chromium writes it, with a space before it, or "".
func topOfStack(stack string) string {
	for line := range strings.Lines(stack) {
		if call := strings.TrimSpace(line); strings.HasPrefix(call, "at ") {
			return " " + clip(call)
		}
	}
	return ""
}
