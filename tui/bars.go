package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/tui/drive"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// stackFrames matches the frames that Node, Java and .NET print after an error, and would push it out of a banner.
// Exchanges has them all.
var stackFrames = lazy.Regexp(`\n[ \t]{3,}at .*`)

// bars draws the lines above and below the panes.
type bars struct {
	env    pane.Env
	host   *host
	driver *drive.Driver
	keymap *keymap
	guide  pane.Guide // may be nil
}

// top returns all the lines above the panes.
func (b *bars) top(size widget.Size) []styled.Line {
	lines := []styled.Line{b.header(size.Width)}
	if b.env.State.Playback().Active {
		lines = append(lines, newPlaybar(b.env, size.Width).line())
	}
	if b.guide != nil {
		lines = append(lines, b.guide.Lines(size.Width, size.Height/4)...)
	}
	return slices.Concat(lines, b.banners(size.Width, size.Height/4), b.driver.Activity(size.Width, size.Height/8))
}

// header drops the client, the server and the transport, in that order, if there is too little room.
func (b *bars) header(width int) styled.Line {
	const minNameWidth = 8
	s := b.env.Style
	shared := b.env.State
	c := shared.Connection()
	var parties, number styled.Line
	if c.Client.String() != "" || c.Server.String() != "" {
		clientName := s.Client(cmp.Or(c.Client.String(), "client"))
		parties = styled.Words(clientName, s.Muted(s.Glyphs.Both), s.Server(cmp.Or(c.Server.String(), "server")))
	}
	if count := len(shared.Summary().Connections); count > 1 {
		number = s.Text(fmt.Sprintf("connection %d of %d", c.Number, count))
	}
	label := s.Title(cmp.Or(shared.Session().Header.Label, filepath.Base(shared.Session().Name))).Cut(width / 4)
	describe := func(label, transport styled.Line) styled.Line {
		return styled.Join(s.Brand(), s.Dotted(label, transport, s.Muted(c.Negotiation.Version), number))
	}
	about := describe(label, s.Muted(shared.Status().Transport))
	status := styled.Join(styled.Space(1), b.status(), styled.Space(1))
	room := width - status.Width()
	if about.Width() >= room { // The version and the connection change, so they stay.
		excess := describe(label, nil).Width() + 1 - room
		return styled.Spread(describe(label.Cut(max(width/10, label.Width()-excess)), nil), status, width)
	}
	if s.Dotted(about, parties).Width() >= room {
		parties = s.Server(c.Server.String())
	}
	if about.Width()+minNameWidth >= room {
		parties = nil
	}
	return styled.Spread(s.Dotted(about, parties), status, width)
}

// status says whether the session is live or being indexed, and counts its findings.
func (b *bars) status() styled.Line {
	s := b.env.Style
	shared := b.env.State
	summary := shared.Summary()
	var parts []styled.Line
	if shared.Indexing() {
		parts = append(parts, styled.Words(s.Muted("indexing"), s.Progress(shared.Status().Progress)))
	} else if shared.Status().Live && shared.Status().Err == nil {
		parts = append(parts, s.Good(s.Glyphs.On+" live"))
	}
	parts = append(parts, s.Muted(style.TextIf(b.driver.Watching(), "watching")))
	counts := s.FindingCounts(summary.Count(rules.Error), summary.Count(rules.Warning), summary.Count(rules.Note))
	parts = append(parts, counts)
	past := summary.CountPast()
	if past > 0 {
		parts = append(parts, s.Muted(fmt.Sprint(past, " past")))
	}
	checked := summary.Unjudged == "" && !shared.Indexing() && !b.env.AwaitingServer()
	if checked && len(summary.Findings) == past {
		parts = append(parts, s.Good(s.Glyphs.Good))
	}
	return styled.Between(styled.Space(2), parts...)
}

// banners stay under the header for as long as they are true.
func (b *bars) banners(width, maxLines int) (lines []styled.Line) {
	s := b.env.Style
	status := b.env.State.Status()
	add := func(severity rules.Severity, text string) { lines = append(lines, s.Banner(severity, text, width)...) }
	if status.Err != nil {
		add(rules.Error, "No longer following the file: "+status.Err.Error())
	}
	if b.selectedRowIsFromPrefix() {
		add(rules.Note, "This comes from "+filepath.Base(status.PrefixFile)+
			", where the host sent server/discover to a second copy of the server.")
	}
	if err := b.driver.ConnectionError(); err != nil {
		keys := "R" + style.TextIf(b.driver.Watching(), " or the next save") + " tries again" +
			style.TextIf(b.driver.State().Pin != "", "; 3 and then v picks another version")
		add(rules.Error, "Not connected ("+keys+"): "+stackFrames().ReplaceAllString(b.env.Hints.Text(err), ""))
	}
	if notice := b.host.notice; notice.Failed {
		add(rules.Error, notice.Text)
	} else {
		add(rules.Note, notice.Text)
	}
	if len(lines) > maxLines { // Cut the middle, since a failure ends in the last lines of the server's stderr.
		first := maxLines / 2
		lines = append(lines[:first], lines[len(lines)-(maxLines-first):]...)
		lines[first-1] = styled.Join(lines[first-1].Cut(width-2), s.Muted(" …"))
	}
	return lines
}

func (b *bars) selectedRowIsFromPrefix() bool {
	shared := b.env.State
	status := shared.Status()
	if status.PrefixFrames == 0 || shared.Timeline().Selected() >= status.Rows {
		return false
	}
	return shared.SelectedRow().Parts[0].Frame <= status.PrefixFrames
}

func (b *bars) footer(width int) styled.Line {
	s := b.env.Style
	if b.host.prompt != nil {
		return b.host.prompt.Draw(s, width)
	}
	var filter styled.Line
	if timeline := b.env.State.Timeline(); timeline.Filtered() {
		filter = styled.Join(s.Badge(" / "+timeline.FilterText()+" ").Cut(width/2), styled.Space(1))
	}
	if b.host.flash != "" {
		return styled.Spread(styled.Join(styled.Space(1), s.Accent(b.host.flash)), filter, width)
	}
	var pinned, others []pane.Binding
	for _, binding := range b.keymap.active() {
		if binding.Pinned && binding.Hint != "" {
			pinned = append(pinned, binding)
		} else {
			others = append(others, binding)
		}
	}
	right := filter
	if pinned != nil {
		right = styled.Join(widget.Hints(s, pinned, width), styled.Space(1), filter)
	}
	return styled.Spread(styled.Join(styled.Space(1), widget.Hints(s, others, width-right.Width()-2)), right, width)
}
