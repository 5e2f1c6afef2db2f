package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/csp"
)

var viewBlank = Rule{
	ID:       "view-blank",
	Severity: Warning,
	When:     "A view completed its handshake and got the tool's result, but shows nothing.",
	Fix: "Set the handler for ui/notifications/tool-result (ontoolresult) before App.connect(), and check that it " +
		"reads the keys that the result has. The Apps SDK hides that handler's exceptions until you set " +
		"app.onerror = console.error. Give the content a height that is not a percentage.",
	Link:    appsSpec + "#lifecycle",
	symptom: true,
	start: eachRun(func(run *decode.ViewRun, report report) {
		if run.Settled != nil && run.Blank && run.Result != nil && !codeStopped(run) && !lostContent(run) {
			report(occurrence{
				at: *run.Settled,
				message: fmt.Sprintf("The view %s is blank: it got the tool's result, but draws nothing.%s",
					clip(run.URI), consoleHint(run)),
			})
		}
	}),
}

// lostContent reports whether another finding names something that the view may have meant to show.
func lostContent(run *decode.ViewRun) bool {
	kinds := []csp.Kind{csp.Connection, csp.Image, csp.Media, csp.Frame, csp.Object}
	return slices.ContainsFunc(kinds, func(kind csp.Kind) bool { return lostLoad(run, kind) })
}
