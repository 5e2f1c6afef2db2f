package views

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/play/savedcalls"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
)

const maxShownValueSize = 300

// saveCall lets the user pick what to expect of the selected call, and adds that call to the --calls file.
type saveCall struct {
	env pane.Env

	draft   savedcalls.Draft
	choices rawjson.Object
	picked  []bool
	err     error
	cursor  int
	saving  bool
	loading job.Loader[bool]
}

// NewSaveCall returns the view that saves the selected call.
func NewSaveCall(env pane.Env) pane.Pane { return &saveCall{env: env} }

func (v *saveCall) Sync(pane.Frame) {
	if v.env.Calls == nil || v.loading.Started() {
		return
	}
	source := v.env.State.Session()
	selected, found := v.env.State.SelectedCall()
	following := v.env.State.Timeline().Following()
	v.loading.Load(v.env.Host, true, func(context.Context) job.Apply {
		if found && following {
			selected = latestToolCall(source, selected)
		}
		draft, choices, err := savedcalls.DraftOf(source, selected.Index)
		if !found {
			err = errors.New("select the call of a tool in Exchanges first")
		}
		return func() { v.show(draft, choices, err) }
	})
}

// latestToolCall skips the requests that mcparley makes by itself after a call. It returns last if it finds no call.
func latestToolCall(s *session.Session, last session.Row) session.Row {
	for index := last.Index; index >= 0; index-- {
		if row := s.Row(index); row.Method == mcp.CallTool {
			return row
		}
	}
	return last
}

// show starts with the first text picked, which is most often what the tool has to say.
func (v *saveCall) show(draft savedcalls.Draft, choices rawjson.Object, err error) {
	v.draft = draft
	v.choices = choices
	v.err = err
	v.picked = make([]bool, len(choices))
	if i := slices.IndexFunc(choices, func(m rawjson.Member) bool { return m.Key == "/content/0/text" }); i >= 0 {
		v.picked[i] = true
		v.cursor = i
	}
}

func (v *saveCall) Pick(row int) { v.cursor = row }

func (v *saveCall) Keys() []pane.Binding {
	ready := v.draft.Tool != "" && v.err == nil && !v.saving
	toggle := func() { v.picked[v.cursor] = !v.picked[v.cursor] }
	return []pane.Binding{
		pane.Bind("space", "expect this value, or not", "pick", toggle).When(ready && v.cursor < len(v.picked)),
		pane.Bind("enter", "add the call to the file", "save", v.save).When(ready),
	}
}

func (v *saveCall) save() {
	draft := v.draft
	for i, choice := range v.choices {
		if v.picked[i] {
			draft.Equals = append(draft.Equals, choice)
		}
	}
	runner := v.env.Calls
	v.saving = true
	v.env.Host.Background(func() job.Apply {
		saved, err := runner.Save(draft)
		return func() { v.finish(saved, err) }
	})
}

func (v *saveCall) finish(saved savedcalls.Saved, err error) {
	v.saving = false
	if err != nil {
		v.env.Host.Notify(pane.Notice{Text: "The call was not saved: " + err.Error(), Failed: true})
		return
	}
	if v.env.Navigator.Front() == v {
		v.env.Navigator.Close()
	}
	text := fmt.Sprintf("Saved %s at %s:%d.", saved.Call.Name, v.env.Calls.Path(), saved.Call.Line)
	if saved.NewVariables == nil {
		v.env.Host.Flash(text + " K lists the saved calls.")
		return
	}
	v.env.Host.Notify(pane.Notice{
		Text: text + " The file has no secrets, so set " + words.List(saved.NewVariables) + " before the next start.",
	})
}

func (v *saveCall) Content(frame pane.Frame) pane.Content {
	s := v.env.Style
	switch {
	case v.env.Calls == nil:
		return pane.Placeholder(s, frame.Width, needCallsFile)
	case v.err != nil:
		return pane.Failure(s, frame.Width, "Cannot save: "+v.err.Error()+".")
	case v.draft.Tool == "":
		return pane.Placeholder(s, frame.Width, "Reading the call…")
	}
	c, _ := pane.Table(frame.Width, s.Headings("expect", "place", "value"), len(v.choices), v.cursor, v.cells)
	if len(v.choices) == 0 {
		c = pane.Placeholder(s, frame.Width, "The result has no value that can be expected.")
	}
	arguments := words.Clip(string(v.draft.Arguments.Compact()), maxShownValueSize)
	c.Head = slices.Concat(
		[]styled.Line{styled.Words(s.Title(v.draft.Tool), s.Muted(arguments)).Cut(frame.Width)},
		s.Muted.Wrap(v.summary(), min(style.MaxTextWidth, frame.Width)), []styled.Line{nil}, c.Head)
	c.Caption = s.Muted("to " + v.env.Calls.Path())
	return c
}

func (v *saveCall) summary() string {
	sentences := []string{"The call must succeed, and return each value that you pick."}
	if v.draft.Fails {
		sentences = []string{"The call must fail, and return each value that you pick."}
	}
	if v.draft.Elicit != "" {
		sentences = append(sentences, "Your answer to the server's question is saved too.")
	}
	return strings.Join(sentences, " ")
}

func (v *saveCall) cells(row int) []styled.Line {
	s := v.env.Style
	mark := s.Checkbox(v.picked[row])
	choice := v.choices[row]
	return []styled.Line{mark, s.Title(choice.Key), s.Text(words.Clip(string(choice.Value), maxShownValueSize))}
}
