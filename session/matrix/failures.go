package matrix

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// addFailures judges the requests that failed in the scenario.
func (b *cellBuilder) addFailures() error {
	served := b.tried.served()
	for _, row := range b.tried.rows {
		if row.Status == session.OK || row.Method == mcp.Discover || !slices.Contains(served, row.Connection) {
			continue
		}
		call, err := b.era.session.Call(row.Index)
		if err != nil {
			return err
		}
		title := recorded.Title(row)
		if call.LastRequest.Method != row.Method {
			title = call.LastRequest.Method + " for " + title
		}
		if b.addMissingCapability(title, call) || b.wasNotOffered(call) {
			b.excuseSavedCall(call)
		} else {
			b.addFailure(call)
		}
		if row.Method != mcp.CallTool && row.Method != mcp.Initialize && !b.era.workedForAny(row) {
			b.addUnserved(call)
		}
	}
	return nil
}

// addUnserved notes a list or a view that no client got, so that the cell does not say that it works.
func (b *cellBuilder) addUnserved(call session.Call) {
	row := call.Request
	notImplemented := call.Error.Get("code").Int() == mcp.CodeMethodNotFound
	if notImplemented && row.Method == mcp.ListTemplates { // Official SDKs leave it out, and hosts do not mind.
		return
	}
	title := recorded.Title(row)
	b.add(NotTested, call.LastMessage.Location, fmt.Sprintf("%s fails for every client with protocol %s: %s",
		title, b.tried.version(), words.Clip(failureOf(call), maxQuoteBytes)))
	hasError := slices.ContainsFunc(b.findings, func(f rules.Finding) bool {
		return f.Severity == rules.Error && slices.ContainsFunc(call.Rows, f.Touches)
	})
	if !hasError && !notImplemented && b.cell.Outcome != Refuses {
		b.era.unjudged = cmp.Or(b.era.unjudged, title+" failed for every client")
	}
}

// wasNotOffered reports whether the server refused a tool that it lists only for other clients.
// That is lawful, and no host would make the call.
func (b *cellBuilder) wasNotOffered(call session.Call) bool {
	if call.Request.Method != mcp.CallTool || !call.LastMessage.IsResponse() {
		return false
	}
	return b.era.offers(b.era.all, call.Request.Name) && !b.era.offers(b.tried, call.Request.Name)
}

// addFailure finds the most likely cause of a failure, by how the same request went for the other clients.
func (b *cellBuilder) addFailure(call session.Call) {
	row := call.Request
	at := call.LastMessage.Location
	title := recorded.Title(row)
	failure := failureOf(call)
	quote := words.Clip(failure, maxQuoteBytes)
	isTool := row.Method == mcp.CallTool
	worksForReference := b.reference.statusOf(row) == session.OK
	switch {
	case b.stoppedWorking(row):
		if call.LastMessage.Status() == http.StatusTooManyRequests { // The probe's own calls used up the quota.
			b.removeFailureFinding(row)
		}
		b.addInconclusive(at, fmt.Sprintf(
			"%s worked at first, then failed for the same client (%s). No extension is blamed.", title, quote))
	case b.tried.scenario.Era == mcp.EraLegacy && b.namesMissingExtension(failure): // That era has no code for it.
		b.excuseSavedCall(call)
		b.add(Refuses, at, fmt.Sprintf("The server refuses %s: %s", title, quote))
	case !worksForReference && isTool && b.era.alwaysWorkedInModern(row) && b.era.offers(b.tried, row.Name):
		message := fmt.Sprintf("%s works with protocol %s, but fails with %s for every client: %s",
			title, b.era.modern[0].version(), b.tried.version(), cmp.Or(b.removeFailureFinding(row), quote))
		b.addBroken(rules.Finding{Location: at, Subject: title, Message: message, Fix: fixServeLegacy})
	case !worksForReference:
		if isTool {
			b.addInconclusive(at, fmt.Sprintf(
				"%s fails with protocol %s, with or without extensions: %s", title, b.tried.version(), quote))
		}
	case b.lacksCoreCapabilities():
		b.addInconclusive(at, fmt.Sprintf(
			"%s fails for a client with no capabilities. The cause may be a core capability, not an extension: %s",
			title, quote))
	case !b.isExplained(row):
		b.addBrokenFallback(row, at, quote)
	}
}

func failureOf(call session.Call) string {
	if call.SenderGaveUp() { // The probe cancels a call only at its timeout.
		return "it did not finish in time"
	}
	return call.Failure()
}

// stoppedWorking reports whether the client with no extensions succeeded once, and failed when it tried again.
func (b *cellBuilder) stoppedWorking(row session.Row) bool {
	repeated := b.era.repeat.statusOf(row)
	return b.era.none.statusOf(row) == session.OK && repeated != session.OK && repeated != session.NoStatus
}

// lacksCoreCapabilities reports whether the client differs from its reference in more than extensions.
func (b *cellBuilder) lacksCoreCapabilities() bool {
	return b.tried == b.era.none && recorded.Core(b.era.all.scenario.Capabilities).Len() > 0
}

func (b *cellBuilder) addBrokenFallback(row session.Row, at decode.Location, quote string) {
	scenario := b.tried.scenario
	f := rules.Finding{Location: at, Extension: scenario.Extension, Subject: recorded.Title(row)}
	f.Message = fmt.Sprintf("%s works for %s, but fails for %s: %s",
		f.Subject, b.reference.scenario.client(), scenario.client(), cmp.Or(b.removeFailureFinding(row), quote))
	if scenario.Kind == KindUnknown || scenario.Kind == KindAll {
		f.Fix = fixIgnoreUnknown
	}
	b.addBroken(f)
}

// addInconclusive notes a call that says nothing of extensions. It does not hide what the client's other calls showed.
func (b *cellBuilder) addInconclusive(at decode.Location, text string) {
	if slices.ContainsFunc(b.tried.rows, worked) {
		b.add(Works, at, text)
	} else {
		b.add(NotTested, at, text)
	}
}

// isExplained reports whether a rule has already found the error that a request failed by.
func (b *cellBuilder) isExplained(row session.Row) bool {
	rows := b.era.session.CallRows(row.Index)
	return slices.ContainsFunc(b.findings, func(f rules.Finding) bool {
		return f.Severity == rules.Error && !f.Rule.OnlyFailure && slices.ContainsFunc(rows, f.Touches)
	})
}

// removeFailureFinding removes the finding that only tells how a request failed, and returns its message, or "".
func (b *cellBuilder) removeFailureFinding(row session.Row) string {
	rows := b.era.session.CallRows(row.Index)
	i := slices.IndexFunc(b.findings, func(f rules.Finding) bool {
		return f.Rule.OnlyFailure && slices.ContainsFunc(rows, f.Touches)
	})
	if i < 0 {
		return ""
	}
	message := b.findings[i].Message
	b.findings = slices.Delete(b.findings, i, i+1)
	return message
}

// addMissingCapability judges a refusal that names the capabilities it needs, and reports whether the call got one.
func (b *cellBuilder) addMissingCapability(title string, call session.Call) bool {
	const maxDemandBytes = 200
	refusal := call.LastMessage
	demanded := refusal.Demanded()
	if !demanded.IsObject() {
		return false
	}
	text := fmt.Sprintf("The server refuses %s with error -32021, and asks for %s.",
		title, words.Clip(string(demanded.Compact()), maxDemandBytes))
	if demanded.Get("extensions").Len() > 0 {
		b.add(Refuses, refusal.Location, text)
	} else {
		b.addInconclusive(refusal.Location, text+" That is a core capability, not an extension. "+adviceLike)
	}
	return true
}

// lookupFailure is how JavaScript and Python say that code looked for a key that is not there. Such an error names the
// extension too. The text of a KeyError is only the key in quotes.
var lookupFailure = lazy.Regexp(`Cannot (read|destructure) propert|Cannot use 'in' operator|is not an object|` +
	`\b(Type|Key|Attribute)Error\b|(^|: )"?'[^' ]+/[^' ]+'"?\.?$`)

func (b *cellBuilder) namesMissingExtension(refusal string) bool {
	if lookupFailure().MatchString(refusal) {
		return false
	}
	extensions := b.era.session.Catalog
	for id := range b.era.all.scenario.Capabilities.Get("extensions").Members() {
		title := extensions.Get(id).Title
		named := strings.Contains(refusal, id) || title != "" && strings.Contains(refusal, title)
		if named && !b.tried.has(id) {
			return true
		}
	}
	// An extension that this era lacks is not among those tried.
	return slices.ContainsFunc(extensions.All(), func(e *catalog.Extension) bool {
		return !e.DefinedFor(b.tried.scenario.Era) && strings.Contains(refusal, e.ID)
	})
}
