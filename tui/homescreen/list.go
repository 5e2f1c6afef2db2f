package homescreen

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
)

// list is the home screen's only pane.
type list struct {
	style    *style.Styles
	now      func() time.Time
	choose   func(Choice)
	listing  *Listing // nil until the first has been read
	entries  []entry
	selected entryID  // stays selected as new entries come
	marked   []string // the paths of recordings to open together
}

// entry is a recording or a server.
type entry struct {
	id        entryID
	choice    Choice
	recording *recordings.Summarized
	server    *hostconfig.Server
}

// entryID tells entries apart. A Choice does not, since several hosts may read one file.
type entryID struct{ path, host, server string }

var waysToStart = []struct{ goal, command string }{
	{"Try it on a built-in client and server, with faults to find", "mcparley demo"},
	{"Inspect a server yourself", "mcparley --with ui -- COMMAND ARG...   or   mcparley URL"},
	{"See what a real host does: route its entry through the proxy, and restart it", "mcparley wrap NAME"},
}

// setListing puts live recordings first, then servers, then past recordings.
func (l *list) setListing(listing Listing) {
	l.listing = &listing
	var live, servers, past []entry
	for i, r := range l.listing.Recordings {
		e := entry{id: entryID{path: r.Path}, choice: Choice{Recordings: []string{r.Path}}}
		e.recording = &l.listing.Recordings[i]
		if r.Live {
			live = append(live, e)
		} else {
			past = append(past, e)
		}
	}
	for i, s := range l.listing.Config.Servers {
		e := entry{id: entryID{s.File, s.Host, s.Name}, choice: Choice{Server: s.Name, Config: s.File}}
		e.server = &l.listing.Config.Servers[i]
		servers = append(servers, e)
	}
	l.entries = slices.Concat(live, servers, past)
}

// cursor starts on the latest recording, since opening one has no effects.
func (l *list) cursor() int {
	if row := slices.IndexFunc(l.entries, func(e entry) bool { return e.id == l.selected }); row >= 0 {
		return row
	}
	return max(0, slices.IndexFunc(l.entries, func(e entry) bool { return e.recording != nil }))
}

func (l *list) Sync(pane.Frame) {}

func (l *list) Pick(row int) {
	if row < len(l.entries) {
		l.selected = l.entries[row].id
	}
}

func (l *list) Keys() []pane.Binding {
	open := func() { l.choose(l.entries[l.cursor()].choice) }
	openHint := "open"
	if marked := l.paths(l.isMarked); marked != nil {
		open = func() { l.choose(Choice{Recordings: marked}) }
		openHint = fmt.Sprintf("open %d marked", len(marked))
	}
	live := l.paths(func(r *recordings.Summarized) bool { return r.Live && r.By != capture.ByProbe })
	openLive := func() { l.choose(Choice{Recordings: live}) }
	onRecording := len(l.entries) > 0 && l.entries[l.cursor()].recording != nil
	return []pane.Binding{
		pane.Bind("enter", "open the recording or the marked ones, or connect to the server", openHint, open).
			When(len(l.entries) > 0),
		pane.Bind("space", "mark the recording, to open several as one timeline", "mark", l.toggleMark).When(onRecording),
		pane.Bind("a", "open all live recordings as one timeline", "all live", openLive).When(live != nil),
		pane.Bind("D", "run the demo", "demo", func() { l.choose(Choice{Demo: true}) }),
		pane.Bind("q esc ctrl+c", "quit", "quit", func() { l.choose(Choice{}) }),
	}
}

// paths returns those of the listed recordings that are wanted.
func (l *list) paths(isWanted func(*recordings.Summarized) bool) (paths []string) {
	for _, e := range l.entries {
		if e.recording != nil && isWanted(e.recording) {
			paths = append(paths, e.recording.Path)
		}
	}
	return paths
}

// pathsBetween returns those of the recordings from the row first up to the row end.
func (l *list) pathsBetween(first, end int) (paths []string) {
	for _, e := range l.entries[min(first, len(l.entries)):min(end, len(l.entries))] {
		if e.recording != nil {
			paths = append(paths, e.recording.Path)
		}
	}
	return paths
}

func (l *list) isMarked(r *recordings.Summarized) bool { return slices.Contains(l.marked, r.Path) }

func (l *list) toggleMark() {
	cursor := l.cursor()
	l.Pick(cursor)
	path := l.entries[cursor].recording.Path
	if i := slices.Index(l.marked, path); i >= 0 {
		l.marked = slices.Delete(l.marked, i, i+1)
	} else {
		l.marked = append(l.marked, path)
	}
}

func (l *list) Content(frame pane.Frame) pane.Content {
	s := l.style
	if l.listing == nil {
		return pane.Page(nil)
	}
	if len(l.entries) == 0 {
		return pane.Page(l.advice(frame.Width))
	}
	heading := s.Headings("", "server", "client", "protocol", "findings")
	c, _ := pane.Table(frame.Width, heading, len(l.entries), l.cursor(), func(row int) []styled.Line {
		if server := l.entries[row].server; server != nil {
			return l.serverCells(server)
		}
		return l.recordingCells(l.entries[row].recording)
	})
	count := words.Count(len(l.listing.Recordings), "recording")
	if l.listing.Partial {
		count = "the latest " + count
	}
	c.Caption = s.Dotted(s.Muted(count), s.Muted(words.Count(len(l.listing.Config.Servers), "configured server")))
	if selected := l.entries[c.Cursor]; selected.server != nil {
		c.Foot = l.describeServer(selected.server, frame.Width)
	} else {
		c.Foot = l.describeRecording(selected.recording, frame.Width)
	}
	// A blank line would not do: the box drops those when the list is long.
	c.Foot = slices.Concat([]styled.Line{s.Rule(frame.Width)}, c.Foot, l.advice(frame.Width))
	return c
}

// advice says how to start if nothing has been recorded, and which configs could not be read.
func (l *list) advice(width int) (lines []styled.Line) {
	s := l.style
	if len(l.listing.Recordings) == 0 {
		lines = append(lines, nil, s.Title("Nothing has been recorded yet. There are three ways to start."))
		for i, way := range waysToStart {
			lines = append(lines, nil)
			lines = append(lines, s.Text.Hang(s.Muted(fmt.Sprint(i+1, "  ")), way.goal, width)...)
			lines = append(lines, s.Accent.Hang(styled.Space(3), way.command, width)...)
		}
	}
	for _, problem := range l.listing.Config.Problems {
		lines = append(lines, nil)
		lines = append(lines, s.Muted.Hang(s.Bullet(rules.Warning), problem.Error(), width)...)
	}
	return lines
}

func (l *list) serverCells(server *hostconfig.Server) []styled.Line {
	s := l.style
	status := s.Muted("configured")
	if server.Wrapped {
		status = s.Note("wrapped")
	}
	return []styled.Line{status, s.Title(server.Name), s.Text(server.Host), nil, nil}
}

func (l *list) recordingCells(r *recordings.Summarized) []styled.Line {
	s := l.style
	age := s.Muted(words.Age(l.now().Sub(r.Written)))
	if r.Live {
		age = s.Good(s.Glyphs.On + " live")
	}
	if l.isMarked(r) {
		age = styled.Words(s.Checkbox(true), age)
	}
	if r.Summary == nil {
		return []styled.Line{age, s.Title(r.Label), s.Muted("…"), nil, nil}
	}
	if r.Err != nil {
		return []styled.Line{age, s.Title(r.Label), nil, nil, s.Bad("unreadable")}
	}
	findings := s.FindingCounts(r.Summary.Errors, r.Summary.Warnings, r.Summary.Notes)
	if findings == nil && r.Summary.Era != mcp.EraUnknown {
		findings = s.Good(s.Glyphs.Good)
	}
	client := r.Summary.Client
	if r.By != "" {
		client = "mcparley " + r.By
	}
	name := s.Title(cmp.Or(r.Label, r.Summary.Server))
	return []styled.Line{age, name, s.Text(client), s.Muted(r.Summary.Version), findings}
}

func (l *list) describeServer(server *hostconfig.Server, width int) []styled.Line {
	s := l.style
	advice := fmt.Sprintf("To record how %s uses it, run: mcparley wrap %s", server.Host, shellquote.Join(server.Name))
	if server.Wrapped {
		advice = fmt.Sprintf("A recording appears here whenever %s starts it.", server.Host)
	}
	return slices.Concat(
		s.Text.Wrap(server.Description, width),
		[]styled.Line{s.Muted.Tail(server.File, width)},
		s.Muted.Wrap("Enter connects to this server. "+advice, width))
}

func (l *list) describeRecording(r *recordings.Summarized, width int) []styled.Line {
	s := l.style
	var lines []styled.Line
	if r.Err != nil {
		reason, _, _ := strings.Cut(r.Err.Error(), "\n") // A panic's stack follows.
		lines = append(lines, s.Bad.Wrap(reason, width)...)
	} else if r.Summary != nil {
		lines = append(lines, s.Dotted(s.Server(r.Summary.Server), s.Muted(words.Size(int(r.Size)))))
	}
	lines = append(lines, s.Muted.Tail(r.Path, width))
	if r.Discover != nil {
		text := "The host sent server/discover to a second copy of the server. That exchange is in " +
			filepath.Base(r.Discover.Path) + "."
		lines = append(lines, s.Muted.Wrap(text, width)...)
	}
	return lines
}
