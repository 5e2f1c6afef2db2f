package views

import (
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
)

// signIn is the checklist of an OAuth sign-in.
type signIn struct {
	style     *style.Styles
	state     *state.State
	navigator pane.Navigator

	checks []decode.SignInCheck
	cursor int
	picked bool // the user has moved the cursor; until then it is on the first failure
}

// NewSignIn returns the view of the steps of a sign-in.
func NewSignIn(env pane.Env) pane.Pane {
	return &signIn{style: env.Style, state: env.State, navigator: env.Navigator}
}

// Sync takes the selected connection's sign-in, or else the latest.
func (v *signIn) Sync(pane.Frame) {
	v.checks = v.state.Connection().SignIn
	for _, c := range slices.Backward(v.state.Summary().Connections) {
		if v.checks != nil {
			break
		}
		v.checks = c.SignIn
	}
	if !v.picked {
		v.cursor = slices.IndexFunc(v.checks, func(c decode.SignInCheck) bool { return c.State == decode.StepFailed })
	}
	v.cursor = pane.Clamp(v.cursor, len(v.checks))
}

func (v *signIn) Pick(row int) {
	v.cursor = row
	v.picked = true
}

func (v *signIn) Keys() []pane.Binding {
	jump := func() { v.navigator.Jump(v.checks[v.cursor].Location) }
	hasFrame := v.cursor < len(v.checks) && v.checks[v.cursor].Frame != 0
	return []pane.Binding{pane.Bind("enter", "go to the step's evidence", "evidence", jump).When(hasFrame)}
}

func (v *signIn) Content(frame pane.Frame) pane.Content {
	if len(v.checks) == 0 {
		const text = "This capture shows no sign-in: no server asked for a token, and no client sent one."
		return pane.Placeholder(v.style, frame.Width, text)
	}
	heading := v.style.Headings("step", "result", "frame", "evidence")
	c, _ := pane.Table(frame.Width, heading, len(v.checks), v.cursor, v.cells)
	c.Foot = append([]styled.Line{nil}, v.explain(v.checks[v.cursor], min(style.MaxTextWidth, frame.Width))...)
	c.MinExtraRows = len(v.checks) - 1
	return c
}

func (v *signIn) cells(row int) []styled.Line {
	s := v.style
	check := v.checks[row]
	name := check.Step.String()
	if check.Frame == 0 {
		return []styled.Line{s.Muted(name), s.Muted("  " + string(check.State)), s.Muted(s.Glyphs.Absent), nil}
	}
	result := s.Good(s.Glyphs.Good + " " + string(check.State))
	if check.State == decode.StepFailed {
		result = s.Bad(s.Glyphs.Error + " " + string(check.State))
	}
	return []styled.Line{s.Title(name), result, s.Muted(style.FrameName(check.Frame)), s.Text(check.Detail)}
}

// explain gives a step's evidence in full, and the fix of its finding.
func (v *signIn) explain(check decode.SignInCheck, width int) []styled.Line {
	s := v.style
	switch check.State {
	case decode.StepNotReached:
		return s.Muted.Wrap("The recording shows neither this step nor a later one.", width)
	case decode.StepNotSeen:
		return s.Muted.Wrap("The client did not need this step, or took it outside the recording. "+
			"A proxy does not see a host's requests to the authorization server.", width)
	}
	lines := s.Text.Wrap(check.Detail, width)
	for _, finding := range v.state.FindingsOn(check.Row) {
		if check.State == decode.StepFailed && finding.Location == check.Location {
			return slices.Concat(lines, []styled.Line{nil}, s.Text.Hang(s.Accent("Fix: "), finding.Fix, width))
		}
	}
	return lines
}
