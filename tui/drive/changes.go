package drive

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// maxNamedChanges is how many changes the notice names. The view has them all.
const maxNamedChanges = 4

func nameFiles(files []string) string {
	name := filepath.Base(files[0])
	if len(files) > 1 {
		name += " and " + words.Count(len(files)-1, "other file")
	}
	return name
}

// cause is a sentence with a space after it, or nothing if the user pressed the key.
func (r *restart) cause() string {
	if r.files == nil {
		return ""
	}
	return nameFiles(r.files) + " changed. "
}

// summary needs a comparison.
func (r *restart) summary() string {
	var changes []string
	for _, difference := range r.comparison.Differences {
		if change := describeChange(difference); !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	if more := len(changes) - maxNamedChanges; more > 0 {
		changes = append(changes[:maxNamedChanges], fmt.Sprint(more, " more"))
	}
	result := "Restarted: " + strings.Join(changes, ", ") + " (U shows how)."
	if changes == nil {
		result = "Restarted" + style.TextIf(r.before.Connection > 0, "; no difference seen") + "."
	}
	return strings.Join(append([]string{r.cause() + result}, r.remarks...), " ")
}

// describeChange says what changed, as in "tool add changed".
func describeChange(d diff.Difference) string {
	const maxSubjectLength = 60
	subject := words.Clip(strings.TrimPrefix(d.Title(), mcp.Prefix), maxSubjectLength)
	switch {
	case d.Area == diff.Calls:
		return "result of " + strings.TrimPrefix(subject, mcp.CallTool+" ") + " changed"
	case d.IsFinding():
		return "finding " + subject + " " + d.Change
	case d.Pointer != "":
		return d.Noun() + " " + subject + " changed"
	}
	return d.Noun() + " " + subject + " " + d.Change
}

// changesView lists what the latest restart changed.
type changesView struct {
	env       pane.Env
	restarter *restarter

	shown  *diff.Comparison // nil until there is one
	cursor int
}

func (v *changesView) Sync(pane.Frame) {
	if r := v.restarter.latest; r != nil && r.comparison != nil && r.comparison != v.shown {
		v.shown = r.comparison
		v.cursor = 0
	}
}

func (v *changesView) Pick(row int) { v.cursor = row }

func (v *changesView) hasAny() bool { return v.shown != nil && len(v.shown.Differences) > 0 }

func (v *changesView) Keys() []pane.Binding {
	return []pane.Binding{pane.Bind("enter", "go to the change's frame", "evidence", v.showEvidence).When(v.hasAny())}
}

func (v *changesView) showEvidence() {
	selected := v.shown.Differences[v.cursor]
	for _, value := range []*diff.Value{selected.B, selected.A} {
		if value != nil && value.Frame > 0 {
			v.env.Navigator.Jump(value.Location)
			return
		}
	}
	v.env.Host.Flash("There is no frame for this change.")
}

func (v *changesView) Content(frame pane.Frame) pane.Content {
	s := v.env.Style
	if v.shown == nil {
		return pane.Placeholder(s, frame.Width, "After a restart, this shows what changed. R restarts the server.")
	}
	if !v.hasAny() {
		return pane.Placeholder(s, frame.Width, "The last restart changed no list, advertisement or finding, "+
			"and no result of a call that was made both before and after it.")
	}
	heading := s.Headings("what", "where", "before", "after")
	if !widget.IsWide(frame) { // The foot has the values.
		heading = heading[:2]
	}
	cells := func(row int) []styled.Line { return v.cells(row)[:len(heading)] }
	c, _ := pane.Table(frame.Width, heading, len(v.shown.Differences), v.cursor, cells)
	c.Caption = s.Muted(words.Count(len(v.shown.Differences), "change") + " at the last restart")
	c.Foot = widget.DifferenceLines(s, v.shown.Differences[v.cursor], frame.Width)
	return c
}

func (v *changesView) cells(row int) []styled.Line {
	s := v.env.Style
	d := v.shown.Differences[row]
	return []styled.Line{
		s.Title(describeChange(d)), s.Muted(string(d.Pointer)),
		widget.DifferenceCell(s, s.Text, d.A), widget.DifferenceCell(s, s.Text, d.B),
	}
}
