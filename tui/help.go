package tui

import (
	"slices"

	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
)

const (
	helpColumnWidth = 74
	helpLabelWidth  = 15
)

// helpView shows the key table, the filter's fields and the glyphs.
type helpView struct {
	style    *style.Styles
	sections []keySection
}

func (h *helpView) Sync(pane.Frame) {}

func (h *helpView) Pick(int) {}

func (h *helpView) Keys() []pane.Binding { return nil }

func (h *helpView) Content(frame pane.Frame) pane.Content {
	s := h.style
	var lines []styled.Line
	var starts []int
	begin := func(name string) {
		starts = append(starts, len(lines))
		lines = append(lines, nil, s.Title(name))
	}
	add := func(label styled.Line, text string) {
		lines = append(lines, s.Text.Hang(label.Fit(helpLabelWidth), text, min(frame.Width, helpColumnWidth)-2)...)
	}
	for i, section := range h.sections {
		if i == 1 {
			begin("Filter")
			for _, field := range session.FilterFields {
				add(s.Accent(field.Name+":"), field.Help)
			}
			add(s.Accent(`"any text"`), "anywhere in a message")
			add(s.Accent("-term  a,b"), "not the term; either value")
		}
		begin(section.name)
		for _, b := range section.bindings {
			add(s.Accent(b.Keys), b.Help)
		}
	}
	g := s.Glyphs
	begin("Marks")
	add(styled.Words(s.Bad(g.Error), s.Warning(g.Warning), s.Note(g.Note)), "an error, a warning, a note")
	add(s.Extension(g.Changed+" "+g.ExtensionUse), "an advertisement; an extension's first use")
	add(styled.Words(s.Client(g.ToServer), s.Server(g.ToClient)), "started by the client; by the server")
	add(s.Warning(g.Differs), "differs, or was rewritten by a proxy")
	add(s.Checkbox(true), "mcparley advertises the extension now")
	add(s.Accent(g.Continues), "continues an earlier call")
	if frame.Width < 2*helpColumnWidth {
		return pane.Page(lines[1:])
	}
	middle := starts[slices.IndexFunc(starts, func(start int) bool { return start >= len(lines)*9/20 })]
	return pane.Page(twoColumns(lines[:middle], lines[middle:], helpColumnWidth))
}

func twoColumns(left, right []styled.Line, leftWidth int) []styled.Line {
	lines := make([]styled.Line, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i] = styled.Join(lines[i].Fit(leftWidth), line)
	}
	return lines
}
