// Package views holds the full-screen views of a capture. Each is opened by a key.
package views

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/matrix"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// tools is the view that sums up each tool's calls.
type tools struct {
	style     *style.Styles
	state     *state.State
	host      pane.Host
	navigator pane.Navigator

	summaries []session.ToolCost
	cursor    int
	job       job.Loader[session.State]
}

var toolColumns = []string{"tool", "calls", "failures", "median", "slowest", "definition", "result"}

// NewTools returns the view that sums up each tool's calls.
func NewTools(env pane.Env) pane.Pane {
	return &tools{style: env.Style, state: env.State, host: env.Host, navigator: env.Navigator}
}

func (t *tools) Sync(pane.Frame) {
	source := t.state.Session()
	t.job.Load(t.host, t.state.Status(), func(context.Context) job.Apply {
		wrongOnPurpose := matrix.WrongConnections(source)
		called := slices.DeleteFunc(source.Tools(), func(tool session.ToolSummary) bool {
			return wrongOnPurpose[source.Row(tool.First).Connection]
		})
		summaries := source.ToolCosts(called)
		return func() { t.summaries = summaries }
	})
	t.cursor = pane.Clamp(t.cursor, len(t.summaries))
}

func (t *tools) Pick(row int) { t.cursor = row }

func (t *tools) Keys() []pane.Binding {
	jump := func() { t.navigator.Jump(t.state.Row(t.summaries[t.cursor].First).Parts[0]) }
	called := t.cursor < len(t.summaries) && t.summaries[t.cursor].Calls > 0
	return []pane.Binding{pane.Bind("enter", "go to the tool's first call", "first call", jump).When(called)}
}

func (t *tools) Content(frame pane.Frame) pane.Content {
	if t.summaries == nil {
		return pane.Placeholder(t.style, frame.Width, "Counting…")
	}
	if len(t.summaries) == 0 {
		const text = "No tool has been listed or called. To record a host's calls, run: mcparley wrap NAME"
		return pane.Placeholder(t.style, frame.Width, text)
	}
	heading := alignNumbers(t.style.Headings(toolColumns...))
	cells := t.cells
	if source := t.state.Session(); source.IsMerged() {
		heading = withServer(heading, t.style.Muted("server"), frame)
		cells = func(row int) []styled.Line {
			server := widget.ShortServerName(source.Servers[t.summaries[row].Server])
			return withServer(t.cells(row), t.style.Server(server), frame)
		}
	}
	c, _ := pane.Table(frame.Width, heading, len(t.summaries), t.cursor, cells)
	c.Caption = t.style.Muted(words.Count(len(t.summaries), "tool"))
	total := 0
	for _, tool := range t.summaries {
		total += tool.DefinitionTokens
	}
	legend := "~ is an estimate of the tokens in a model's context, for the definition and for the largest result."
	legend += style.TextIf(total > 0, " All definitions: ~"+strconv.Itoa(total)+".")
	c.Foot = append([]styled.Line{nil}, t.style.Muted.Wrap(legend, frame.Width)...)
	return c
}

func (t *tools) cells(row int) []styled.Line {
	s := t.style
	tool := t.summaries[row]
	failures := s.Muted
	if tool.Failures > 0 {
		failures = s.Bad
	}
	took := func(d time.Duration) styled.Line {
		if d == 0 {
			return s.Muted(s.Glyphs.Absent)
		}
		return s.Text(words.Duration(d))
	}
	tokens := func(count int) styled.Line {
		if count == 0 {
			return s.Muted(s.Glyphs.Absent)
		}
		return s.Text("~" + strconv.Itoa(count))
	}
	return alignNumbers([]styled.Line{
		s.Title(tool.Name), s.Text(strconv.Itoa(tool.Calls)), failures(strconv.Itoa(tool.Failures)),
		took(tool.P50), took(tool.Slowest), tokens(tool.DefinitionTokens), tokens(tool.ResultTokens),
	})
}

// withServer puts a cell after the tool's name. On a narrow screen, the median makes room for it.
func withServer(cells []styled.Line, server styled.Line, frame pane.Frame) []styled.Line {
	if !widget.IsWide(frame) {
		median := slices.Index(toolColumns, "median")
		cells = slices.Delete(cells, median, median+1)
	}
	return slices.Insert(cells, 1, server)
}

// alignNumbers aligns every cell but the first to the right.
func alignNumbers(cells []styled.Line) []styled.Line {
	const minWidth = 7
	for i, cell := range cells[1:] {
		cells[1+i] = cell.Right(max(minWidth, len(toolColumns[1+i]), cell.Width()))
	}
	return cells
}
