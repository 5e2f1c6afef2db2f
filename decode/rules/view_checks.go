package rules

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// What the rules on views share. A view is the server's, so its faults are the server's to fix.

// aboutView fills in what all occurrences on one view have in common.
func aboutView(uri string, report report) report {
	return func(o occurrence) {
		o.side = cmp.Or(o.side, server)
		o.extension = mcp.UI
		o.subject = uri + " " + o.subject
		report(o)
	}
}

// currentViews yields each view as it was last read, in the order of the URIs.
func currentViews(c *decode.Connection) iter.Seq2[string, *decode.ViewDocument] {
	return func(yield func(string, *decode.ViewDocument) bool) {
		for _, uri := range slices.Sorted(maps.Keys(c.Documents)) {
			if !yield(uri, c.Documents[uri]) {
				return
			}
		}
	}
}

// currentRuns leaves out the runs of a view that has changed since, so that a repair clears their findings.
func currentRuns(c *decode.Connection) []*decode.ViewRun {
	return slices.DeleteFunc(slices.Clone(c.Runs), c.Outdated)
}

// eachView is the start of a rule that looks at each view's text and settings.
func eachView(inspect func(c *decode.Connection, uri string, view *decode.ViewDocument, report report)) func() check {
	return stateless(check{review: func(c *decode.Connection, _ decode.Negotiation, report report) {
		for uri, view := range currentViews(c) {
			inspect(c, uri, view, aboutView(uri, report))
		}
	}})
}

// eachRun is the start of a rule that looks at each run as a whole.
func eachRun(inspect func(*decode.ViewRun, report)) func() check {
	return stateless(check{review: func(c *decode.Connection, _ decode.Negotiation, report report) {
		for _, run := range currentRuns(c) {
			inspect(run, aboutView(run.URI, report))
		}
	}})
}

// eachPosted is the start of a rule that looks at each message between a view and its host.
// The occurrences wait for the review, since the view may yet be repaired.
func eachPosted(inspect func(*decode.Message, report)) func() check {
	return func() check {
		byRun := map[*decode.ViewRun]*deferred{}
		return check{
			event: func(m *decode.Message, _ report) {
				if m.Posted == nil || m.Run == nil {
					return
				}
				if byRun[m.Run] == nil {
					byRun[m.Run] = &deferred{}
				}
				inspect(m, aboutView(m.Run.URI, byRun[m.Run].add))
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for _, run := range currentRuns(c) {
					for o := range cmp.Or(byRun[run], &deferred{}).all {
						report(o)
					}
				}
			},
		}
	}
}

// byHost makes an occurrence the host's fault.
func byHost(m *decode.Message, o occurrence) occurrence {
	o.side = client
	o.severity = cmp.Or(severityOfLack(m.Conn, client), o.severity)
	return o
}

// lostLoad reports whether a load of some kind was blocked or failed. Trying eval is no load.
func lostLoad(run *decode.ViewRun, kind csp.Kind) bool {
	isBlocked := func(v decode.Seen[capture.ViolationPayload]) bool {
		return !v.What.IsEval() && csp.KindOf(v.What.Directive) == kind
	}
	hasFailed := func(l decode.Seen[capture.LoadFailPayload]) bool { return csp.Kind(l.What.Kind) == kind }
	return slices.ContainsFunc(run.Violations, isBlocked) || slices.ContainsFunc(run.FailedLoads, hasFailed)
}

// codeStopped reports whether another finding says why the view's code did not run to its end.
func codeStopped(run *decode.ViewRun) bool {
	isCutOff := run.End != nil && run.End.What.IsCutOff()
	isNotHTML := run.Document != nil && !run.Document.IsHTML
	return isCutOff || isNotHTML || len(run.Exceptions) > 0 || lostLoad(run, csp.Script)
}

// consoleHint quotes the view's first console error, which often names a fault that the view caught.
func consoleHint(run *decode.ViewRun) string {
	if run.ConsoleError == "" {
		return ""
	}
	return " Its console has the error " + quote(run.ConsoleError) + "."
}

// severityOfLoss grades a load that does not arrive. Without a script, a view seldom starts.
func severityOfLoss(kind csp.Kind, conditional bool) Severity {
	switch {
	case conditional:
		return Note
	case kind == csp.Script:
		return Error
	}
	return Warning
}

var loadNames = map[csp.Kind]string{
	csp.Script:     "script",
	csp.Style:      "style sheet",
	csp.Image:      "image",
	csp.Font:       "font",
	csp.Media:      "media file",
	csp.Connection: "request to",
	csp.Frame:      "frame",
	csp.Base:       "base URL",
	csp.Object:     "object",
}

func describeLoad(kind csp.Kind, url string) string {
	return "the " + cmp.Or(loadNames[kind], "resource") + " " + clip(url)
}
