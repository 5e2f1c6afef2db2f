package export

import (
	"bufio"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/report"
)

var (
	//go:embed web/page.html
	pageLayout string
	//go:embed web/page.css
	pageStyle string
	//go:embed web/json.js
	jsonScript string
	//go:embed web/page.js
	timelineScript string
)

// page is what web/page.html shows.
type page struct {
	report.Outline
	Facts    []fact
	Steps    []report.Step
	Pictures []pagePicture
	Masking  string

	Policy string
	Style  template.CSS
	Script template.JS
}

type fact struct{ Name, Value string }

type pagePicture struct {
	Picture
	Tool   string
	Source template.URL
}

// writeHTML writes one page that loads nothing. A peer's text passes html/template, or the script's textContent.
func writeHTML(ctx context.Context, out *bufio.Writer, e *Excerpt) error {
	functions := template.FuncMap{"plain": plain, "linked": linked, "join": strings.Join}
	layout, err := template.New("page").Funcs(functions).Parse(pageLayout)
	if err != nil {
		return err
	}
	checked := report.New(ctx, e.Session, report.Policy{})
	// A browser hashes the text after it has read each line ending as \n.
	script := strings.ReplaceAll(jsonScript+timelineScript, "\r\n", "\n")
	style := strings.ReplaceAll(pageStyle, "\r\n", "\n")
	p := page{
		Outline:  checked.Outline(),
		Facts:    factsOf(e),
		Steps:    stepsToRepeat(e, checked),
		Pictures: pagePictures(e),
		Masking:  maskingNote(e),
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; " +
			"require-trusted-types-for 'script'; script-src " + hashSource(script) + "; style-src " + hashSource(style),
		Style:  template.CSS(style),
		Script: template.JS(script),
	}
	if err := layout.Execute(out, p); err != nil {
		return err
	}
	if err := writeTimeline(ctx, out, e); err != nil {
		return err
	}
	return layout.ExecuteTemplate(out, "end", p)
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// plain spells out the characters that would hide or reorder text.
func plain(text any) string { return sanitize.Lines(fmt.Sprint(text)) }

// frameNumber does not match the numeric entities of escaped text, such as &#34;.
var frameNumber = lazy.Regexp(`(^|[ (])#(\d+)\b`)

// linked escapes a sentence, and links the frames that it names.
func linked(text string) template.HTML {
	escaped := template.HTMLEscapeString(plain(text))
	return template.HTML(frameNumber().ReplaceAllString(escaped, `$1<a href="#frame-$2">#$2</a>`))
}

// factsOf lists the versions, and where the capture comes from.
func factsOf(e *Excerpt) (facts []fact) {
	listed := map[fact]bool{}
	add := func(name, value string) {
		if f := (fact{name, value}); value != "" && !listed[f] {
			listed[f] = true
			facts = append(facts, f)
		}
	}
	for _, c := range e.Connections() {
		add("Server", c.Server.String())
		add("Client", c.Client.String())
		add("Protocol", c.Negotiation.Version)
		for _, run := range c.Runs {
			frame, _ := e.Frame(run.Frame) // The timeline reports a frame that cannot be read.
			payload, _ := frame.ViewPayload()
			start, _ := payload.(capture.StartPayload)
			add("Browser", start.Browser)
		}
	}
	add("Transport", e.State().Transport)
	if !e.Header.Started.IsZero() {
		add("Recorded", e.Header.Started.UTC().Format(time.DateTime+" MST"))
	}
	add("Exported by", "mcparley "+e.Version)
	return facts
}

func pagePictures(e *Excerpt) (pictures []pagePicture) {
	for _, picture := range e.Pictures {
		row := e.Row(e.RowsOf(picture.Frame)[0])
		run := e.Connections()[row.Connection-1].RunAt(row.Index)
		if run == nil {
			run = &decode.ViewRun{Tool: "a tool"}
		}
		source := template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.PNG))
		pictures = append(pictures, pagePicture{picture, run.Tool, source})
	}
	return pictures
}

func maskingNote(e *Excerpt) string {
	note := "The export masked " + words.Count(e.Masks, "value") + ". Masking goes by names and patterns, " +
		"so it may miss a secret."
	if !e.masked {
		note = "The export did not look for secrets."
	}
	if e.filtered {
		note += " This is a part of a longer capture, with its frames numbered anew."
	}
	return note
}
