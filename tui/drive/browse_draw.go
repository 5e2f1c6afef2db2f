package drive

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/tui/dialogs"
	"github.com/mcparley/mcparley/tui/internal/form"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

func (b *browseView) Content(frame pane.Frame) pane.Content {
	s := b.env.Style
	if len(b.matches) == 0 {
		c := pane.Placeholder(s, frame.Width, b.whyEmpty())
		c.Caption = b.caption()
		return c
	}
	c := pane.Content{Caption: b.caption(), Rows: len(b.matches), Cursor: b.cursor}
	width := frame.Width
	if widget.IsWide(frame) {
		c.AsideWidth = width / 2
		c.Aside = b.describe(c.AsideWidth, frame.Height)
		width -= c.AsideWidth + style.Gutter
	} else {
		room := max(frame.Height/2, frame.Height-len(b.matches))
		c.Foot = append([]styled.Line{s.Rule(width)}, b.describe(width, room-1)...)
		for len(c.Foot) < room { // The list keeps its height as the cursor moves.
			c.Foot = append(c.Foot, styled.Space(1))
		}
	}
	c.Row = b.rows(width)
	return c
}

func (b *browseView) whyEmpty() string {
	switch {
	case len(b.all) > 0:
		return "Nothing matches. Press / to search again."
	case b.driver.state.Err != nil:
		return "There is no connection."
	}
	return "The server lists no tools, resources or prompts. Press c to send any method."
}

// rows sizes the columns, and returns the function that draws a row.
func (b *browseView) rows(width int) func(int) styled.Line {
	const (
		kindWidth           = len("template ")
		minDescriptionWidth = 20
	)
	s := b.env.Style
	nameWidth := 0
	tagsWidth := 0
	for _, it := range b.matches {
		nameWidth = max(nameWidth, len(it.key.name))
		tagsWidth = max(tagsWidth, b.tags(it).Width()+1)
	}
	nameWidth = min(nameWidth, width-kindWidth-tagsWidth-3)
	return func(i int) styled.Line {
		it := b.matches[i]
		firstLine, _, _ := strings.Cut(strings.TrimSpace(it.description), "\n")
		name := s.Title(it.key.name).Highlight(b.query, s.Match).Fit(nameWidth + 1)
		line := styled.Words(s.Muted(it.listing.Noun).Fit(kindWidth), name, b.tags(it).Fit(tagsWidth))
		return styled.Words(line, s.Muted(style.TextIf(width-line.Width() > minDescriptionWidth, firstLine)))
	}
}

func (b *browseView) caption() styled.Line {
	s := b.env.Style
	if b.query != "" {
		return s.Accent(fmt.Sprintf("%d of %d match %s", len(b.matches), len(b.all), b.query))
	}
	counts := map[mcp.Listing]int{}
	for _, it := range b.all {
		counts[it.listing]++
	}
	var parts []styled.Line
	for _, listing := range mcp.Listings {
		if count := counts[listing]; count > 0 {
			parts = append(parts, s.Muted(words.Count(count, listing.Noun)))
		}
	}
	return s.Dotted(parts...)
}

func (b *browseView) tags(it item) styled.Line {
	s := b.env.Style
	isTask := it.taskSupport == "required" || it.taskSupport == "optional" || b.ranAsTask[it.key]
	return styled.Words(
		s.Extension(style.TextIf(it.viewURI != "", s.Glyphs.ExtensionUse+" ui")),
		s.Extension(style.TextIf(isTask, s.Glyphs.ExtensionUse+" task")),
		s.Good(style.TextIf(b.subscribed(it), s.Glyphs.On+" subscribed")),
		s.Bad(style.TextIf(it.invalid != nil, s.Glyphs.Error+" invalid")),
	)
}

// describe fits the selected item into some lines. Its description is cut before its arguments are.
func (b *browseView) describe(width, height int) []styled.Line {
	s := b.env.Style
	it := b.matches[b.cursor]
	facts := itemFacts(s, it, width)
	arguments := argumentLines(s, b.fields, width, height)
	title := cmp.Or(it.definition.Get("title").Text(), it.definition.Get("annotations", "title").Text())
	description := s.Text.Wrap(strings.TrimSpace(it.description), width)
	lines := []styled.Line{s.Dotted(s.Title(it.key.name), s.Muted(title))}
	lines = append(lines, s.Clip(description, max(2, height-len(facts)-len(arguments)-2), width)...)
	for _, part := range [][]styled.Line{arguments, facts} {
		if part != nil && len(lines)+len(arguments)+len(facts) < height {
			lines = append(lines, styled.Space(1))
		}
		lines = append(lines, part...)
	}
	return s.Clip(lines, height, width)
}

func itemFacts(s *style.Styles, it item, width int) (lines []styled.Line) {
	const labelWidth = 9
	add := func(label, text string) {
		lines = append(lines, s.Text.Hang(s.Muted(label).Fit(labelWidth), text, width)...)
	}
	if it.invalid != nil {
		lines = s.Bad.Wrap("The specification says that clients must ignore this tool: "+it.invalid.Error(), width)
	}
	add("type", it.definition.Get("mimeType").Text())
	add("view", style.TextIf(it.viewURI != it.key.name, it.viewURI))
	add("task", style.TextIf(it.taskSupport != "forbidden", it.taskSupport))
	add("returns", strings.Join(widget.MemberNames(it.definition.Get("outputSchema", "properties")), ", "))
	return lines
}

func argumentLines(s *style.Styles, fields []*form.Field, width, maxLines int) (lines []styled.Line) {
	const maxOptions = 20
	cells := func(i int) []styled.Line {
		f := fields[i]
		return []styled.Line{dialogs.FieldName(s, f, f.Name), s.Extension(f.Type).Cut(width / 3)}
	}
	table := styled.NewTable(width, nil, len(fields), cells)
	for i, f := range fields[:min(len(fields), max(0, maxLines))] {
		var options []string
		if f.Kind == form.Choice && !f.IsBoolean() {
			for _, option := range f.Options[:min(len(f.Options), maxOptions)] {
				options = append(options, option.Label)
			}
		}
		about := s.Dotted(s.Text(strings.Join(options, " | ")), s.Muted(f.About))
		lines = append(lines, styled.Between(styled.Space(2), table.Row(cells(i)), about))
	}
	return lines
}
