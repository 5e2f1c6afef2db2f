package themes

import (
	"github.com/alecthomas/chroma/v2"
	"github.com/charmbracelet/lipgloss"
)

// palette leaves plain text and the background to the terminal.
type palette struct {
	muted, border, selected, rested, paper         string
	blue, cyan, green, yellow, orange, red, violet string
}

var (
	dark = palette{
		muted: "#8a8f9e", border: "#4a4e5a", selected: "#363a48", rested: "#282a32", paper: "#16181e",
		blue: "#82aaff", cyan: "#6fd0dd", green: "#98d182", yellow: "#ecc46c", orange: "#f5a272", red: "#ff757f", violet: "#c8a0ff",
	}
	light = palette{
		muted: "#686d78", border: "#b8bcc4", selected: "#d8e4fb", rested: "#eeeeee", paper: "#ffffff",
		blue: "#1f5bd0", cyan: "#04707e", green: "#22742c", yellow: "#8f5f00", orange: "#b04a08", red: "#c8202f", violet: "#7c3fd0",
	}
	starkDark = palette{
		muted: "#d0d0d0", border: "#d0d0d0", selected: "#0000af", rested: "#303030", paper: "#000000",
		blue: "#87d7ff", cyan: "#00ffff", green: "#5fff5f", yellow: "#ffff00", orange: "#ffd787", red: "#ff8787", violet: "#ffafff",
	}
	starkLight = palette{
		muted: "#303030", border: "#303030", selected: "#ffff87", rested: "#e4e4e4", paper: "#ffffff",
		blue: "#0000d7", cyan: "#005f5f", green: "#005f00", yellow: "#5f3f00", orange: "#870000", red: "#af0000", violet: "#5f00af",
	}
)

func (p palette) theme() Theme {
	plain := lipgloss.NewStyle()
	in := func(colour string) lipgloss.Style { return plain.Foreground(lipgloss.Color(colour)) }
	on := func(colour string) lipgloss.Style { return plain.Background(lipgloss.Color(colour)) }
	return Theme{
		Text: plain, Muted: in(p.muted), Accent: in(p.blue), Title: plain.Bold(true),
		Good: in(p.green), Note: in(p.cyan), Warning: in(p.yellow), Error: in(p.red),
		Client: in(p.cyan), Server: in(p.orange), News: in(p.violet),
		Border: in(p.border), Badge: on(p.blue).Inherit(in(p.paper)).Bold(true),
		Selected: on(p.selected), Rested: on(p.rested),
		Picked: plain.Bold(true).Underline(true), Match: on(p.yellow).Inherit(in(p.paper)),
		Glyphs: glyphs,
		syntax: chroma.MustNewStyle("mcparley", chroma.StyleEntries{
			chroma.NameTag:         p.blue,
			chroma.LiteralString:   p.green,
			chroma.LiteralNumber:   p.orange,
			chroma.KeywordConstant: p.violet,
			chroma.Punctuation:     p.muted,
			chroma.Comment:         p.muted,
		}),
	}
}
