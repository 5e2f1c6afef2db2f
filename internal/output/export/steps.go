package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session"
)

const (
	maxRepeatedCalls = 3
	maxArgumentBytes = 2_000 // of a call that is written as a command
)

// plainName matches what a command line cannot take for a flag, a URL or a key=value pair.
var plainName = lazy.Regexp(`^\w[\w./-]*$`)

// stepsToRepeat returns commands that need only the server, since the reader of a report may not have the capture.
func stepsToRepeat(e *Excerpt, checked *report.Report) (steps []report.Step) {
	target := targetOf(e.Header)
	add := func(text string, arguments ...string) {
		command := "mcparley " + shellJoin(slices.Concat(arguments, target))
		if !slices.ContainsFunc(steps, func(s report.Step) bool { return s.Command == command }) {
			steps = append(steps, report.Step{Text: text, Command: command})
		}
	}
	calls := callsToRepeat(e, checked.Findings)
	if checked.Matrix != nil {
		arguments := []string{"probe"}
		for _, call := range calls {
			arguments = append(arguments, "--call", call.Name+"="+string(call.arguments.Compact()))
		}
		add("Probe the server:", arguments...)
	} else {
		add("Connect, and check what the server lists:", slices.Concat([]string{"check"}, mainClientFlags(e))...)
		for _, call := range calls {
			text, arguments := call.step(e)
			add(text, arguments...)
		}
	}
	return slices.Insert(steps, 0, preparation(steps, target))
}

// preparation says what to do before the commands are run.
func preparation(steps []report.Step, target []string) report.Step {
	text := "Read each command before you run it: its parts come from the capture."
	if slices.Equal(target, []string{report.AnyTarget}) {
		text += " Replace " + report.AnyTarget + " with the server's URL, or with -- and its command."
	}
	if slices.ContainsFunc(steps, func(s report.Step) bool { return strings.Contains(s.Command, redact.Mask) }) {
		text += " Replace " + redact.Mask + " with your own value."
	}
	return report.Step{Text: text}
}

func targetOf(header capture.Header) []string {
	switch {
	case len(header.Command) > 0:
		return slices.Concat([]string{"--"}, header.Command)
	case strings.HasPrefix(header.URL, "http"):
		return []string{header.URL}
	}
	return []string{report.AnyTarget}
}

var needsNoQuotes = lazy.Regexp(`^[\w./:=@,+-]+$`)

// shellJoin uses single quotes where it can, since JSON with backslashes is hard to read and to edit.
func shellJoin(arguments []string) string {
	var quoted []string
	for _, argument := range arguments {
		argument = sanitize.Line(argument)
		if needsNoQuotes().MatchString(argument) || strings.Contains(argument, "'") {
			quoted = append(quoted, shellquote.Join(argument))
		} else {
			quoted = append(quoted, "'"+argument+"'")
		}
	}
	return strings.Join(quoted, " ")
}

// mainClientFlags is clientFlags for the last connection that worked.
func mainClientFlags(e *Excerpt) (flags []string) {
	for _, c := range e.Connections() {
		if c.Agreed || flags == nil {
			flags = clientFlags(c.Negotiation, "")
		}
	}
	return flags
}

// clientFlags make our client advertise what the recorded one did, but for an extension that the command adds itself.
func clientFlags(n decode.Negotiation, implied string) (flags []string) {
	if n.Era == mcp.EraLegacy && slices.Contains(mcp.Versions, n.Version) {
		flags = append(flags, "--protocol", n.Version)
	}
	for _, status := range n.Extensions {
		if status.ByClient == nil || status.Extension.ID == implied {
			continue
		}
		value := catalog.Short(status.Extension.ID)
		if settings := status.ByClient.Settings; settings.Len() > 0 {
			value += "=" + string(settings.Compact())
		}
		flags = append(flags, "--with", value)
	}
	return flags
}

type toolCall struct {
	session.Row
	arguments rawjson.Value
}

// callsToRepeat picks the calls with findings, then those that failed, then others. It returns them in their order.
func callsToRepeat(e *Excerpt, findings []report.Finding) (calls []toolCall) {
	var cited, failed, others []int
	isCited := map[int]bool{} // by frame, since many findings may cite one batch
	for _, finding := range findings {
		if isCited[finding.Frame] {
			continue
		}
		isCited[finding.Frame] = true
		for _, row := range e.RowsOf(finding.Frame) {
			cited = append(cited, e.Row(row).RootRow)
		}
	}
	for index := range e.State().Rows {
		if e.Row(index).Status == session.Failed {
			failed = append(failed, index)
		} else {
			others = append(others, index)
		}
	}
	for _, index := range slices.Concat(cited, failed, others) {
		row := e.Row(index)
		isToolCall := row.Method == mcp.CallTool && row.From == capture.Client && row.RootRow == index
		if !isToolCall || slices.ContainsFunc(calls, func(c toolCall) bool { return c.Name == row.Name }) {
			continue
		}
		if call, ok := asCommand(e, row); ok {
			calls = append(calls, call)
		}
		if len(calls) == maxRepeatedCalls {
			break
		}
	}
	slices.SortFunc(calls, func(a, b toolCall) int { return a.Index - b.Index })
	return calls
}

// asCommand reads a call, and reports whether a command line can say it.
func asCommand(e *Excerpt, row session.Row) (toolCall, bool) {
	request, err := e.Message(row.Parts[0])
	if err != nil || request.Record.Bodiless || !plainName().MatchString(row.Name) {
		return toolCall{}, false
	}
	arguments := request.Body.Get("arguments").Object().Value()
	for key := range arguments.Members() {
		if !plainName().MatchString(key) {
			return toolCall{}, false
		}
	}
	return toolCall{row, arguments}, len(arguments) <= maxArgumentBytes
}

func (c toolCall) step(e *Excerpt) (text string, arguments []string) {
	var pairs []string
	for key, value := range c.arguments.Members() {
		if value.IsString() && sanitize.Line(value.Text()) == value.Text() {
			pairs = append(pairs, key+"="+value.Text())
		} else {
			pairs = append(pairs, key+":="+string(value.Compact()))
		}
	}
	connection := e.Connections()[c.Connection-1]
	negotiation, _, found := e.NegotiationAt(c.Index) // A modern client may advertise something else on each request.
	if !found {
		negotiation = connection.Negotiation
	}
	text = fmt.Sprintf("Call %s, as in frame %d", c.Name, c.Parts[0].Frame)
	if slices.ContainsFunc(connection.Runs, func(run decode.ViewRun) bool { return run.Tool == c.Name }) {
		flags := clientFlags(negotiation, mcp.UI)
		return text + ", and run its view:", slices.Concat([]string{"app", c.Name, "--headless"}, pairs, flags)
	}
	return text + ":", slices.Concat([]string{"call", c.Name}, pairs, clientFlags(negotiation, ""))
}
