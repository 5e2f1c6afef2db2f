package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/tui/internal/ink"
)

// sentences says why the selected extension is on or off, and how it fared over the connection if that adds anything.
func (n *negotiation) sentences(e *decode.Agreement) (reason, overall string) {
	name := e.Extension.Title
	if name == "" {
		name = catalog.Short(e.Extension.ID)
	}
	reason, overall = fmt.Sprintf("%s is %s. %s", name, e.Effect, e.Reason), n.scope.connection.Verdicts[e.Extension.ID].Text
	differs := func(whole decode.Agreement) bool {
		return whole.Extension.ID == e.Extension.ID && whole.Effect != e.Effect
	}
	if overall == e.Reason {
		overall = ""
	} else if overall != "" && slices.ContainsFunc(n.scope.connection.Negotiation.Extensions, differs) {
		overall = "Over the whole connection: " + overall
	}
	return reason, overall
}

func (n *negotiation) verdict(width int) []ink.Line {
	e := n.scope.agreement()
	reason, overall := n.sentences(e)
	pen, glyph := n.effect(e.Effect)
	lines := n.text.Hang(pen(glyph+" "), reason, width)
	severity := n.scope.connection.Verdicts[e.Extension.ID].Severity
	bullet := n.bullet(severity)
	if severity == 0 && e.Effect != decode.On {
		bullet = n.muted(n.Note + " ")
	}
	return append(lines, n.text.Hang(bullet, overall, width)...)
}

func (n *negotiation) copyVerdict() {
	if e := n.scope.agreement(); e != nil {
		reason, overall := n.sentences(e)
		n.copy("the verdict", func() string { return strings.TrimSpace(reason + " " + overall) })
	}
}

// capabilities lists what each side declares besides extensions.
func (n *negotiation) capabilities(width int) (lines []ink.Line) {
	for _, d := range []*decode.Declaration{n.scope.negotiation.Client, n.scope.negotiation.Server} {
		if d == nil {
			continue
		}
		core := slices.DeleteFunc(names(d.Capabilities), func(name string) bool { return name == "extensions" || name == "experimental" })
		if len(core) == 0 {
			core = []string{"none"}
		}
		lines = slices.Concat(lines,
			n.muted.Hang(n.side(d.Side)(string(d.Side)+" core  "), strings.Join(core, ", "), width),
			n.text.Hang(n.side(d.Side)(string(d.Side)+" experimental  "), strings.Join(names(d.Capabilities.Get("experimental")), ", "), width))
	}
	if lines == nil {
		return nil
	}
	return append([]ink.Line{nil}, lines...)
}

func names(object rawjson.Value) (names []string) {
	const most = 40
	for name := range object.Members() {
		if len(names) == most {
			return append(names, "…")
		}
		names = append(names, name)
	}
	return names
}
