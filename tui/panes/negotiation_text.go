package panes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// overall says how an extension did over the whole connection, if that adds anything to its reason.
func (n *negotiation) overall(e *decode.ExtensionStatus) string {
	connection := n.state.Scope().Connection
	verdict := connection.Verdicts[e.Extension.ID]
	differs := slices.ContainsFunc(connection.Negotiation.Extensions, func(whole decode.ExtensionStatus) bool {
		return whole.Extension.ID == e.Extension.ID && whole.Effect != e.Effect
	})
	switch {
	case verdict.Text == "" || verdict.IsReason && !differs:
		return ""
	case differs:
		return "Over the whole connection: " + verdict.Text
	}
	return verdict.Text
}

// verdict also counts the lines that matter most: the reason, and with the focus all of them.
func (n *negotiation) verdict(frame pane.Frame) (lines []styled.Line, important int) {
	s := n.style
	e := n.state.Scope().Extension()
	pen, glyph := effectStyle(s, e.Effect)
	reason := s.Text.Hang(pen(glyph+" "), e.Sentence(), frame.Width)
	verdict := n.state.Scope().Connection.Verdicts[e.Extension.ID]
	bullet := s.Bullet(verdict.Severity)
	if verdict.Severity == 0 && e.Effect != decode.On {
		bullet = s.Muted(s.Glyphs.Note + " ")
	}
	lines = slices.Concat(reason, s.Text.Hang(bullet, n.overall(e), frame.Width))
	if !frame.Focused {
		return lines, len(reason)
	}
	// Warnings may show another finding, or have no room.
	lines = append(lines, s.Text.Hang(s.Good("  fix  "), verdict.Fix, frame.Width)...)
	return lines, len(lines)
}

func (n *negotiation) copyVerdict() {
	if e := n.state.Scope().Extension(); e != nil {
		text := strings.TrimSpace(e.Sentence() + " " + n.overall(e))
		n.host.Copy("the verdict", func() string { return text })
	}
}

// capabilities lists what each side declares besides extensions.
func (n *negotiation) capabilities(width int) (lines []styled.Line) {
	s := n.style
	seen := n.state.Scope().Negotiation
	for _, d := range []*decode.Declaration{seen.Client, seen.Server} {
		if d == nil {
			continue
		}
		label := func(text string) styled.Line { return s.Side(d.Side)(string(d.Side) + " " + text + "  ") }
		core := slices.DeleteFunc(widget.MemberNames(d.Capabilities), func(name string) bool {
			return name == "extensions" || name == "experimental"
		})
		experimental := widget.MemberNames(d.Capabilities.Get("experimental"))
		lines = slices.Concat(lines,
			s.Muted.Hang(label("capabilities"), cmp.Or(strings.Join(core, ", "), "none"), width),
			s.Text.Hang(label("experimental"), strings.Join(experimental, ", "), width))
	}
	if lines == nil {
		return nil
	}
	return append([]styled.Line{nil}, lines...)
}

func (n *negotiation) whyEmpty() string {
	const none = "Neither side advertises an extension. "
	switch seen := n.state.Scope().Negotiation; {
	case n.state.Status().Messages == 0:
		return "The extensions that each side advertises appear here."
	case seen.Client == nil && seen.Server == nil:
		return "No capabilities were seen. Record from the start of the connection, with mcparley proxy."
	case seen.Client == nil || seen.Server == nil:
		return "No extension so far, but only one side's capabilities were seen."
	case seen.Era == mcp.EraLegacy && seen.Server.Capabilities.Get("tasks").IsObject():
		return none + "The server's tasks are the core feature of " + mcp.Legacy + ", not the Tasks extension."
	case n.client.Exists():
		return none + "To make mcparley advertise one, press 3 and then +."
	}
	return none + "To try one, connect with: mcparley --with ID -- COMMAND"
}

// caption names what both sides advertise, and what is on although only one side advertises it.
func (n *negotiation) caption() styled.Line {
	s := n.style
	seen := n.state.Scope().Negotiation
	var both, others []string
	for _, id := range seen.Intersection() {
		both = append(both, catalog.Short(id))
	}
	for _, e := range seen.Extensions {
		if e.Effect == decode.On && (e.ByClient == nil || e.ByServer == nil) {
			others = append(others, catalog.Short(e.Extension.ID))
		}
	}
	shared := styled.Join(s.Muted("both advertise: "), s.Extension(strings.Join(both, ", ")))
	on := styled.Join(s.Muted("on: "), s.Good(strings.Join(others, ", ")))
	switch {
	case both != nil && others != nil:
		return s.Dotted(shared, styled.Join(s.Muted("also "), on))
	case both != nil:
		return shared
	case others != nil:
		return on
	case seen.Client == nil || seen.Server == nil:
		return s.Muted("capabilities not seen")
	}
	return s.Muted("no shared extension")
}

func (n *negotiation) status() styled.Line {
	scope := n.state.Scope()
	covers := "whole connection"
	hint := ""
	if scope.AsOfFrame > 0 {
		covers = "as of " + style.FrameName(scope.AsOfFrame)
		hint = style.TextIf(!n.client.Exists(), "a for the connection") // mcparley's extensions need the room.
	} else if scope.WholeConnection {
		hint = "a for the exchange"
	}
	return n.style.Dotted(n.style.Text(covers), n.style.Muted(hint))
}

// advertisedNow says what mcparley advertises now, whatever exchange is selected.
func (n *negotiation) advertisedNow() styled.Line {
	if !n.client.Exists() {
		return nil
	}
	var ids []string
	for _, member := range n.client.State().Extensions {
		ids = append(ids, catalog.Short(member.Key))
	}
	return styled.Join(n.style.Muted("mcparley advertises: "), n.style.Client(cmp.Or(strings.Join(ids, ", "), "none")))
}
