//go:build unix

package e2e

import (
	"cmp"
	"encoding/xml"
	"flag"
	"fmt"
	"html"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

var update = flag.Bool("update", false, "rewrite docs/demo.svg")

// The picture's measures, in pixels, and its own colours.
const (
	cellWidth     = 8
	cellHeight    = 16
	pictureMargin = 10
	keyBarHeight  = 44

	pictureText       = "#dcdfe4"
	pictureBackground = "#16181e"
)

// scene is a screen of the animation, with the key that led to it.
type scene struct {
	key, caption string
	seconds      float64
	lines        []string // as SVG
}

// TestPicture makes the README's animation from the real inspector's screens:
//
//	go test ./internal/e2e -run TestPicture -update
func TestPicture(t *testing.T) {
	const columns, rows, maxBytes = 120, 38, 150_000
	u := newUser(t)
	u.env = append(u.env, "COLORTERM=truecolor")
	term := u.start(columns, rows, "demo", "--theme", "dark")
	var scenes []scene
	film := func(key, caption string, seconds float64, wanted ...string) {
		term.presses(key)
		term.shows(wanted...)
		scenes = append(scenes, scene{key, caption, seconds, term.svgLines()})
	}
	film("", "$ mcparley demo", 3.5, "three faults", "#21 response", "as of #20", "Write io.", "q quit")
	film("3", "what was agreed", 3.5, "Negotiation shows", "t on/off")
	film("5", "the cause and the fix", 3.5, "Warnings names", "enter evidence")
	film("enter", "the evidence", 3.5, "This is the evidence", "▌        io.modelcontextprotocol/task:", "as of #1 ",
		"enter fold")
	film("F", "fixed", 4, "Fixed: Tasks is on", "both advertise: tasks, ui", "invalid ×2", `name: "forecast"`,
		"enter open")

	picture := animation(columns, rows, scenes)
	if err := xml.Unmarshal([]byte(picture), new(struct{})); err != nil || len(picture) > maxBytes {
		t.Fatalf("the picture has %d bytes; %v", len(picture), err)
	}
	u.sees(picture, "id-near-miss", "task done")
	if *update {
		if err := os.WriteFile(repository+"/docs/demo.svg", []byte(picture), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// animation shows the scenes in turn, with CSS alone, since an img runs no script.
// Where nothing animates, the first scene stays. A line that several scenes have is stored once.
func animation(columns, rows int, scenes []scene) string {
	total := 0.0
	for _, s := range scenes {
		total += s.seconds
	}
	var css, definitions, body strings.Builder
	var known []string
	start := 0.0
	for i, s := range scenes {
		fmt.Fprintf(&css, "#s%d{animation:s%[1]d %gs step-end infinite}", i, total)
		fmt.Fprintf(&css, "@keyframes s%d{0%%{opacity:0}%.1f%%{opacity:1}%.1f%%,100%%{opacity:0}}\n",
			i, 100*start/total, 100*(start+s.seconds)/total)
		start += s.seconds
		fmt.Fprintf(&body, `<g id="s%d" opacity="%d">`, i, 1-min(i, 1))
		for y, line := range s.lines {
			if !slices.Contains(known, line) {
				fmt.Fprintf(&definitions, `<g id="l%d">%s</g>`+"\n", len(known), line)
				known = append(known, line)
			}
			fmt.Fprintf(&body, `<use href="#l%d" y="%d"/>`, slices.Index(known, line), y*cellHeight)
		}
		body.WriteString(keyBar(scenes, i, rows*cellHeight) + "</g>\n")
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" xml:space="preserve" `+
		`fill="%s" font-size="13.3" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">
<title>mcparley finds a misspelt extension, shows the evidence, and shows it fixed</title>
<style>text{white-space:pre}.b{font-weight:bold}
@media (prefers-reduced-motion:no-preference){
%s}</style>
<defs>
%s</defs>
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
<g transform="translate(%d %[7]d)">
%s</g>
</svg>
`, columns*cellWidth+2*pictureMargin, rows*cellHeight+keyBarHeight+2*pictureMargin, pictureText,
		&css, &definitions, pictureBackground, pictureMargin, &body)
}

// keyBar lists each scene's key and caption under the screen, and dims all but those of the current scene.
func keyBar(scenes []scene, current, top int) string {
	var bar strings.Builder
	x := cellWidth
	for i, s := range scenes {
		opacity := 0.35
		if i == current {
			opacity = 1
		}
		fmt.Fprintf(&bar, `<g opacity="%g" transform="translate(%d %d)">`, opacity, x, top+cellHeight)
		keyWidth := 0
		if s.key != "" {
			keyWidth = (len(s.key) + 3) * cellWidth
			fmt.Fprintf(&bar, `<rect width="%d" height="26" rx="5"/><text x="%d" y="18" class="b" fill="%s">%s</text>`,
				keyWidth-cellWidth, cellWidth, pictureBackground, s.key)
		}
		fmt.Fprintf(&bar, `<text x="%d" y="18">%s</text></g>`, keyWidth, s.caption)
		x += keyWidth + (len(s.caption)+5)*cellWidth
	}
	return bar.String()
}

// svgLines draws each line of the screen, at the top left corner.
func (t *terminal) svgLines() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for y := range t.screen.Height() {
		line := ""
		for x := 0; x < t.screen.Width(); {
			style := t.screen.CellAt(x, y).Style
			start := x
			text := ""
			for ; x < t.screen.Width() && t.screen.CellAt(x, y).Style.Equal(&style); x++ {
				text += cmp.Or(t.screen.CellAt(x, y).Content, " ")
			}
			line += svgRun(text, style, start*cellWidth, (x-start)*cellWidth)
		}
		lines = append(lines, line)
	}
	return lines
}

// svgRun draws some cells of one style. Its textLength keeps the columns straight in any font.
func svgRun(text string, style uv.Style, left, width int) (svg string) {
	if style.Bg != nil {
		svg = fmt.Sprintf(`<rect x="%d" width="%d" height="%d" fill="%s"/>`, left, width, cellHeight, hexColour(style.Bg))
	}
	if strings.TrimSpace(text) == "" {
		return svg
	}
	look := ""
	if style.Fg != nil {
		look = ` fill="` + hexColour(style.Fg) + `"`
	}
	if style.Attrs&uv.AttrBold != 0 {
		look += ` class="b"`
	}
	const format = `<text x="%d" y="12" textLength="%d"%s>%s</text>`
	return svg + fmt.Sprintf(format, left, width, look, html.EscapeString(text))
}

func hexColour(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func TestAThemeOfOnesOwnColoursTheScreen(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "COLORTERM=truecolor")
	u.write("home/themes/sepia.yaml", "base: light\ncolours:\n  blue: \"#ff00ff\"\n")
	u.write("home/preferences.yaml", "theme: sepia")
	term := u.start(80, 24, "demo")
	term.shows("Exchanges")
	u.sees(strings.Join(term.svgLines(), ""), `fill="#ff00ff"`)
	_, stderr := u.run(2, "explain", "--theme", u.write("bare.yaml", "colors:\n  blue: #ff00ff\n"))
	u.sees(stderr, "bare.yaml", "in quotes")
}
