package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// SavedCallFailed reports the verdicts that were recorded with --calls.
var SavedCallFailed = Rule{
	ID:       "saved-call-failed",
	Severity: Error,
	When: "A call from the file given with --calls did not go as that file expects. " +
		"The finding gives the wanted and the actual value.",
	Fix:             "Correct the tool. If the tool is right, change the saved call.",
	Link:            toolsSpec + "#tool-result",
	symptom:         true,
	explainsFailure: true,
	start: func() check {
		var watch savedCallWatch
		return check{message: watch.observe}
	},
}

// savedCallWatch remembers each tool's latest call, since a verdict follows its call.
type savedCallWatch struct {
	latest map[string]callEnd

	lastResult   rawjson.Object // only one is kept, to bound the memory
	lastResultAt decode.Location
}

// callEnd is the latest step of a call.
type callEnd struct {
	at         decode.Location
	wantsInput bool
}

func (w *savedCallWatch) observe(m *decode.Message, report report) {
	if call, found := m.Record.SavedCall(); found {
		w.judge(m, call, report)
	}
	if !m.Conn.ClientIsOurs() { // A host's calls are never saved ones.
		return
	}
	if tool, result, at := m.ToolResult(); result != nil {
		w.remember(tool, callEnd{at: at})
		w.lastResult = slices.Clone(result)
		w.lastResultAt = at
	} else if m.Method == mcp.CallTool && m.Call != nil {
		w.remember(m.Call.Name, callEnd{at: m.InRefusal(), wantsInput: m.ResultType() == mcp.InputRequired})
	}
}

func (w *savedCallWatch) remember(tool string, end callEnd) {
	if w.latest == nil {
		w.latest = map[string]callEnd{}
	}
	w.latest[strings.Clone(tool)] = end
}

func (w *savedCallWatch) judge(m *decode.Message, call capture.SavedCall, report report) {
	end, wasSent := w.latest[call.Tool]
	delete(w.latest, call.Tool)
	for _, unmet := range call.Unmet {
		problem := DescribeUnmet(unmet)
		o := occurrence{
			at: m.Location, side: server, subject: call.Name + " " + problem,
			message: fmt.Sprintf("The saved call %s %s", clip(call.Name), problem),
			fix: fmt.Sprintf("Correct the tool %s. If the tool is right, change the call at %s:%d.",
				clip(call.Tool), call.File, call.Line),
		}
		if wasSent {
			o.at = w.locate(end.at, unmet.Pointer)
			o.related = []int32{int32(m.Row)}
		}
		if unmet.Kind == capture.ExpectEnd && (!wasSent || end.wantsInput) {
			o.side = client
		}
		if unmet.Kind == capture.ExpectEnd {
			o.fix = fmt.Sprintf("Remove that cause, and run the call at %s:%d again.", call.File, call.Line)
		}
		report(o)
	}
}

// locate follows a pointer into a result, as far as the result has its keys.
func (w *savedCallWatch) locate(result decode.Location, pointer rawjson.Pointer) decode.Location {
	if result != w.lastResultAt {
		return result
	}
	value := w.lastResult.Value()
	for _, key := range pointer.Keys() {
		if value = value.Get(key); value.Exists() {
			result = result.To(key)
		}
	}
	return result
}

// DescribeUnmet says how a saved call went wrong, in words that follow the call's name.
func DescribeUnmet(unmet capture.UnmetExpectation) string {
	switch unmet.Kind {
	case capture.ExpectEnd:
		cause, _, _ := strings.Cut(unmet.Actual.Text(), "\n")
		return "got no result: " + strings.TrimSuffix(words.Clip(cause, 2*maxQuoted), ".") + "."
	case capture.ExpectSuccess:
		return "failed" + serverSaid(unmet.Actual)
	case capture.ExpectFailure:
		return "is expected to fail, but succeeded" + serverSaid(unmet.Actual)
	case capture.ExpectMatch:
		return fmt.Sprintf("returned %s at %s, but a match for %s is expected.",
			valueOrNothing(unmet.Actual), placeIn(unmet.Pointer), clip(unmet.Wanted.Text()))
	}
	return describeDifference(unmet)
}

func serverSaid(said rawjson.Value) string {
	if !said.Exists() {
		return "."
	}
	return ": " + clip(said) + "."
}

// describeDifference narrows two values down to the first place where they differ.
func describeDifference(unmet capture.UnmetExpectation) string {
	if differences := rawjson.Diff(unmet.Wanted, unmet.Actual); len(differences) > 0 {
		unmet.Pointer += differences[0].Pointer
		unmet.Wanted = differences[0].Left
		unmet.Actual = differences[0].Right
	}
	wanted := valueOrNothing(unmet.Wanted)
	actual := valueOrNothing(unmet.Actual)
	if skip := skippablePrefix(unmet.Wanted, unmet.Actual); skip > 0 {
		wanted = "…" + clip(unmet.Wanted[skip:])
		actual = "…" + clip(unmet.Actual[skip:])
	}
	text := fmt.Sprintf("returned %s at %s, but %s is expected.", actual, placeIn(unmet.Pointer), wanted)
	if unmet.Actual.IsString() && unmet.Actual.Text() == string(unmet.Wanted) {
		text += " The result is text, so put the expected value in quotes."
	}
	return text
}

// skippablePrefix returns how many bytes to leave out of two long values, so that their difference is in sight.
func skippablePrefix(a, b rawjson.Value) int {
	const shownBefore = 20
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < maxQuoted-shownBefore {
		return 0
	}
	skip := same - shownBefore
	for skip > 0 && !utf8.RuneStart(a[skip]) {
		skip--
	}
	return skip
}

func valueOrNothing(value rawjson.Value) string {
	if !value.Exists() {
		return "nothing"
	}
	return clip(value)
}

func placeIn(pointer rawjson.Pointer) string {
	if pointer == "" {
		return "the top of its result"
	}
	return clip(pointer)
}

// withoutExpectedFailures drops the notes on how and why calls failed, where the saved calls expect all of them to.
func withoutExpectedFailures(conn *decode.Connection, findings []Finding) []Finding {
	isUnexpected := func(row int32) bool { return !conn.ExpectedFailures[int(row)] }
	return slices.DeleteFunc(findings, func(f Finding) bool {
		isAboutFailure := f.Rule == &requestFailed || f.Rule.explainsFailure
		return f.Severity == Note && isAboutFailure && !slices.ContainsFunc(f.Rows, isUnexpected)
	})
}
