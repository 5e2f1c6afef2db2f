package export

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/themes"
)

// Bug trackers take about 65,000 characters.
const (
	maxFrameLength    = 4_000
	maxEvidenceLength = 40_000
)

// writeMarkdown writes check's report, and then the frames that it cites.
func writeMarkdown(ctx context.Context, out *bufio.Writer, e *Excerpt) error {
	page := console.NewPage(out, themes.Theme{}, 0)
	checked := report.New(ctx, e.Session, report.Policy{})
	report.WriteMarkdownWithSteps(page, checked, stepsToRepeat(e, checked))

	shown := map[int]string{}
	size := 0
	cited := evidence(e, checked.Findings)
	for _, location := range cited {
		frame, err := e.Frame(location.Frame)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		section := frameSection(frame.WithoutPicture(), location.Pointer)
		size += len(section)
		if size > maxEvidenceLength {
			break
		}
		shown[location.Frame] = section
	}
	if len(shown) > 0 {
		page.Document("\n## Evidence\n")
	}
	for _, number := range slices.Sorted(maps.Keys(shown)) {
		page.Document(shown[number])
	}
	if left := len(cited) - len(shown); left > 0 {
		page.Document(fmt.Sprintf("\nLeft out for length: %s. `mcparley export` writes a capture that has them all.\n",
			words.Count(left, "frame")))
	}
	page.Document(fmt.Sprintf("\nExported by mcparley %s from %s.\n",
		e.Version, words.Count(e.State().Frames, "frame")))
	return page.Flush()
}

// evidence lists a location in each frame worth showing, those that matter most first.
func evidence(e *Excerpt, findings []report.Finding) (locations []decode.Location) {
	listed := map[int]bool{0: true}
	cite := func(location decode.Location) {
		if listed[location.Frame] {
			return
		}
		for _, part := range append([]decode.Location{location}, e.Row(e.RowsOf(location.Frame)[0]).Parts...) {
			if !listed[part.Frame] {
				listed[part.Frame] = true
				locations = append(locations, part)
			}
		}
	}
	for _, finding := range findings {
		cite(decode.Location{Frame: finding.Frame, Pointer: finding.Pointer})
	}
	for _, c := range e.Connections() {
		for _, extension := range c.Negotiation.Extensions {
			for _, advertisement := range extension.Advertisements {
				cite(advertisement.Location)
			}
		}
	}
	if e.filtered { // The user chose these frames to be seen.
		for number := range e.State().Frames {
			cite(decode.Location{Frame: number + 1})
		}
	}
	return locations
}

func frameSection(frame capture.Frame, at rawjson.Pointer) string {
	section := fmt.Sprintf("\n### #%d", frame.Number)
	if frame.From == capture.Client || frame.From == capture.Server || frame.From == capture.Stderr {
		section += " " + string(frame.From)
	} else if frame.Event.IsView() {
		section += " " + string(frame.Event)
	}
	section += "\n"
	if message := frame.Msg; frame.HTTP != nil || !message.Exists() {
		frame.Msg = ""
		section += fenced("text", strings.TrimSpace(line(frame).String()))
		frame.Msg = message
	}
	if !frame.Msg.Exists() {
		return section
	}
	// Of a long message, show the largest part around the evidence that fits.
	keys := at.Keys()
	part := frame.Msg
	depth := 0
	for ; depth < len(keys) && len(indented(part)) > maxFrameLength && part.Get(keys[depth]).Exists(); depth++ {
		part = part.Get(keys[depth])
	}
	if depth > 0 {
		pointer := rawjson.Pointer("").To(keys[:depth]...)
		return section + fenced("jsonc", "// only "+sanitize.Line(string(pointer))+"\n"+indented(part))
	}
	return section + fenced("json", indented(part))
}

func indented(value rawjson.Value) string {
	var out bytes.Buffer
	if len(value) > maxFrameLength || json.Indent(&out, []byte(value), "", "  ") != nil {
		return string(value)
	}
	return out.String()
}

var backticks = lazy.Regexp("`+")

// fenced returns a code block whose fence is longer than any that the content could close it with.
func fenced(language, content string) string {
	content = words.Clip(content, maxFrameLength)
	length := 3
	for _, run := range backticks().FindAllString(content, -1) {
		length = max(length, len(run)+1)
	}
	fence := strings.Repeat("`", length)
	return "\n" + fence + language + "\n" + content + "\n" + fence + "\n"
}
