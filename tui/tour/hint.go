package tour

import (
	"fmt"
	"strconv"

	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/style"
)

// hint says what the user sees, and which key to press next.
type hint struct {
	text    string
	key     string // empty while there is nothing to do but wait
	purpose string // ends the sentence "Press KEY to"
}

func (t *tour) hint() hint {
	l := t.current()
	switch {
	case t.front == viewOrPrompt || t.env.State.Playback().Active:
		return hint{"Look around as long as you like. The tour waits for you.", "esc", "go back to the tour"}
	case t.isBusy():
		return hint{text: "Starting the built-in weather server, and calling its tools…"}
	case l == nil:
		const commands = "mcparley -- node server.js   or   mcparley http://localhost:3000/mcp"
		return hint{"All three faults are fixed. To inspect your own server, run:\n" + commands, "q", "quit"}
	}
	return t.hintAbout(l)
}

func (t *tour) hintAbout(l *lesson) hint {
	finding, row := t.findingOf(l)
	if finding == nil {
		return hint{"The server restarted before the next fault could show.", fixKey, "repeat the calls"}
	}
	_, selectedRow := t.env.State.SelectedFinding()
	target := t.env.State.Timeline().Target()
	const otherFinding = "The selected finding is not one of the faults that are left."
	switch {
	case t.front == detailPane && target != nil && *target == finding.Location:
		return hint{l.evidence, fixKey, l.fix}
	case t.front == warningsPane && selectedRow == row:
		return hint{l.finding, "enter", "see the message that proves it"}
	case t.front == warningsPane && selectedRow > row:
		return hint{otherFinding, "up", "move to the next fault"}
	case t.front == warningsPane:
		return hint{otherFinding, "down", "move to the next fault"}
	case l.negotiation != "" && t.front == negotiationPane:
		return hint{l.negotiation, strconv.Itoa(warningsPane), "read the finding"}
	case l.negotiation != "" && !t.sawNegotiation:
		return hint{t.storySoFar() + "\n" + l.symptom, strconv.Itoa(negotiationPane), "see what the two sides agreed on"}
	}
	return hint{t.storySoFar() + "\n" + l.symptom, strconv.Itoa(warningsPane), "read the finding"}
}

// storySoFar is the welcome, or the outcome of the latest fix. It claims an outcome only if the rules agree.
func (t *tour) storySoFar() string {
	if len(t.fixed) == 0 {
		return "This built-in weather server has three faults. Let us find them."
	}
	latest := t.fixed[len(t.fixed)-1]
	if finding, _ := t.findingOf(latest); finding == nil || !finding.Past {
		return "The server has your fix. Here is the next fault."
	}
	return "Fixed: " + latest.outcome + " Next fault:"
}

// Lines has the same height for every hint, so that the panes stay where they are.
func (t *tour) Lines(width, maxLines int) []styled.Line {
	if t.hidden {
		return nil
	}
	const usualLines = 3
	s := t.env.Style
	h := t.hint()
	label := styled.Join(styled.Space(1), s.Badge(" "+t.progress()+" "), styled.Space(1))
	lines := s.Text.Hang(label, h.text, min(width-1, label.Width()+style.MaxTextWidth))
	action := styled.Space(label.Width())
	if h.key != "" {
		action = styled.Join(action, s.Accent("Press "), s.Badge(" "+h.key+" "), s.Accent(" to "+h.purpose+"."))
	}
	if hide := styled.Words(s.Title(hideKey), s.Muted("dismiss")); action.Width()+hide.Width() < width-1 {
		action = styled.Spread(action, hide, width-1)
	}
	lines = append(s.Clip(lines, maxLines-1, width), action)
	for len(lines) < min(usualLines, maxLines) {
		lines = append(lines, nil)
	}
	return lines
}

func (t *tour) progress() string {
	number := len(t.fixed) + 1
	if t.playing.Load() {
		number-- // The fix has yet to show.
	}
	return fmt.Sprintf("%d of %d", max(1, min(number, len(lessons))), len(lessons))
}
