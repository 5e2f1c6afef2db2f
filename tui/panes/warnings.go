package panes

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
)

const findingLabelWidth = len("what  ")

// warnings is the pane of findings.
type warnings struct {
	style          *style.Styles
	state          *state.State
	host           pane.Host
	navigator      pane.Navigator
	selector       pane.Selector
	awaitingServer func() bool
}

// NewWarnings returns the pane that lists the findings.
func NewWarnings(env pane.Env) pane.Pane {
	return &warnings{env.Style, env.State, env.Host, env.Navigator, env.Selector, env.AwaitingServer}
}

func (w *warnings) Sync(pane.Frame) {}

func (w *warnings) Pick(row int) { w.selector.SelectFinding(&w.state.Summary().Findings[row]) }

func (w *warnings) Keys() []pane.Binding {
	f, _ := w.state.SelectedFinding()
	showEvidence := func() { w.navigator.Jump(f.Location) }
	return []pane.Binding{
		pane.Bind("enter", "go to the frame that shows the finding", "evidence", showEvidence).When(f != nil),
		pane.Bind("y", "copy the finding", "copy", func() { w.copyFinding(f) }).When(f != nil),
	}
}

func (w *warnings) Content(frame pane.Frame) pane.Content {
	s := w.style
	width := frame.Width
	findings := w.state.Summary().Findings
	selected, cursor := w.state.SelectedFinding()
	if selected == nil {
		return w.noFindings(width)
	}
	// The notes after the leading findings are one row, until the cursor reaches it.
	shown := len(findings)
	if leading := rules.Leading(findings); cursor < leading {
		shown = leading
	}
	table := styled.NewTable(width*2/3, nil, shown, w.cells)
	messageFits := s.Text(selected.Message).Width() <= width-table.Width()-2
	var details []styled.Line
	if !messageFits {
		pen, _ := s.Severity(selected.Severity)
		details = s.Text.Hang(pen("what").Fit(findingLabelWidth), selected.Message, width)
	}
	if selected.Past {
		const gone = "After a restart, the same requests went through without this fault."
		details = append(details, s.Good.Hang(s.Good("past").Fit(findingLabelWidth), gone, width)...)
	} else {
		details = append(details, s.Text.Hang(s.Good("fix").Fit(findingLabelWidth), selected.Fix, width)...)
	}
	link := s.Muted.Hang(s.Muted("read").Fit(findingLabelWidth), selected.Rule.Link, width)
	return pane.Content{
		Caption: s.Muted(words.Count(len(findings), "finding")),
		Rows:    min(shown+1, len(findings)), Cursor: cursor,
		Row: func(i int) styled.Line {
			if i == shown {
				return s.Muted(describeFolded(findings[shown:]))
			}
			if len(findings) == 1 && !messageFits {
				return table.Row(w.cells(i)) // The whole message comes next.
			}
			return styled.Between(styled.Space(2), table.Row(w.cells(i)), s.Text(findings[i].Message))
		},
		Foot: slices.Concat([]styled.Line{nil}, details, link), MinFootLines: len(details),
	}
}

func describeFolded(findings []rules.Finding) string {
	noun := "more note"
	if slices.ContainsFunc(findings, func(f rules.Finding) bool { return f.Past }) {
		noun = "more finding"
	}
	return words.Count(len(findings), noun) + "; move down to unfold"
}

func (w *warnings) noFindings(width int) pane.Content {
	s := w.style
	messages := w.state.Status().Messages
	summary := w.state.Summary()
	mayGetMessages := w.state.Status().Live || summary.Unjudged == ""
	switch {
	case messages == 0 && mayGetMessages, w.state.Indexing():
		return pane.Placeholder(s, width, "Findings appear here, each with its fix, as messages arrive.")
	case w.awaitingServer():
		return pane.Placeholder(s, width, "Nothing to check yet: waiting for the server to answer.")
	case summary.Unjudged != "":
		return pane.Placeholder(s, width, "Not checked: "+summary.Unjudged+".")
	}
	text := "No findings in " + words.Count(messages, "message") + ". " + summary.Examined.String()
	return pane.Page(s.Text.Hang(s.Bullet(0), text, width))
}

func (w *warnings) cells(row int) []styled.Line {
	s := w.style
	f := &w.state.Summary().Findings[row]
	pen, glyph := s.Severity(f.Severity)
	if f.Past {
		pen = s.Muted
		glyph = "past"
	}
	return []styled.Line{
		styled.Words(pen(glyph), s.Text(style.FrameName(f.Frame))),
		s.Side(f.Side)(string(f.Side)),
		styled.Words(pen(f.Rule.ID), s.Muted(style.TextIf(f.Count > 1, fmt.Sprint("×", f.Count)))),
	}
}

func (w *warnings) copyFinding(f *rules.Finding) {
	w.host.Copy("the finding", func() string {
		return fmt.Sprintf("%s %s (%s) at %s %s: %s\nFix: %s\n%s",
			f.Severity, f.Rule.ID, f.Side, style.FrameName(f.Frame), f.Pointer, f.Message, f.Fix, f.Rule.Link)
	})
}
