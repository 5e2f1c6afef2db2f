package panes

import (
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/tui/internal/jsontree"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/style"
)

// treePainter draws the lines of a rowTree.
type treePainter struct {
	style     *style.Styles
	shown     *rowTree
	highlight string
	width     int
}

func (p treePainter) caption() styled.Line {
	var names []styled.Line
	for _, doc := range p.shown.documents {
		if doc.role == messageRole {
			names = append(names, p.style.Muted(doc.title()))
		}
	}
	return p.style.Dotted(names...)
}

func (p treePainter) line(l jsontree.Line) styled.Line {
	s := p.style
	fold := ""
	if l.Open {
		fold = s.Glyphs.Unfolded
	} else if l.Foldable {
		fold = s.Glyphs.Folded
	}
	var body styled.Line
	switch {
	case l.Wrapped:
		body = s.Code(l.Tokens())
	case l.Parent == nil:
		body = p.heading(p.shown.documents[l.Document()])
	default:
		body = styled.Words(p.key(l), s.Code(l.Tokens()))
	}
	indent := styled.Space(l.Depth * jsontree.Indent)
	line := styled.Join(indent, s.Muted(fold).Fit(jsontree.Indent), body.Highlight(p.highlight, s.Match))
	if annotations := p.annotations(l, p.width-line.Width()); annotations != nil {
		line = styled.Words(line.Cut(p.width-annotations.Width()-1), annotations)
	}
	if l.Parent == nil && !l.Wrapped {
		line = s.Divider(line, p.width)
	}
	return line
}

func (p treePainter) heading(doc document) styled.Line {
	s := p.style
	var notes []styled.Line
	if doc.role != headersRole && doc.from != capture.Stderr {
		notes = append(notes, s.Muted(string(doc.from)))
	}
	for _, note := range doc.notes {
		notes = append(notes, s.Muted(note))
	}
	notes = append(notes, s.Warning(doc.alteration), s.Bad(doc.problem))
	return styled.Between(styled.Space(2), s.Side(doc.from)(doc.title()).On(s.Title), s.Dotted(notes...))
}

// key dims the official prefix, so that the name stands out.
func (p treePainter) key(l jsontree.Line) styled.Line {
	s := p.style
	key := s.Syntax(chroma.NameTag)(l.Key)
	if name, official := strings.CutPrefix(l.Key, mcp.Prefix); official {
		key = styled.Join(s.Muted(mcp.Prefix), s.Syntax(chroma.NameTag)(name))
	} else if l.Range || l.Parent.Value().IsArray() {
		key = s.Muted(l.Key)
	}
	if l.Open {
		return key
	}
	return styled.Join(key, s.Syntax(chroma.Punctuation)(":"))
}

// annotations labels a line's own annotations if there is room. Those folded away in it get only a glyph.
func (p treePainter) annotations(l jsontree.Line, room int) styled.Line {
	var labelled, bare []styled.Line
	var glyphs []string
	for _, a := range p.shown.annotations {
		own, hidden := l.Shows(a.position)
		if own {
			labelled = append(labelled, a.pen(a.glyph+" "+a.label))
		}
		if (own || hidden) && !slices.Contains(glyphs, a.glyph) {
			glyphs = append(glyphs, a.glyph)
			bare = append(bare, a.pen(a.glyph))
			if hidden {
				labelled = append(labelled, a.pen(a.glyph))
			}
		}
	}
	if line := styled.Words(labelled...); line.Width() < room {
		return line
	}
	if len(labelled) > 1 { // Findings come first, and matter most.
		if line := styled.Words(labelled[0], styled.Words(bare[1:]...)); line.Width() < room {
			return line
		}
	}
	return styled.Words(bare...)
}
