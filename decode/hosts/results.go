package hosts

import (
	"cmp"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Part is a part of a tool's result.
type Part string

// The parts.
const (
	Text       Part = "text"
	Structured Part = "structured"
	Both       Part = "both"
)

var parts = []Part{Text, Structured, Both}

// Results says what the host gives its model of a tool's result.
type Results struct {
	Source          string `yaml:"source"`
	Prefers         Part   `yaml:"prefers"`         // of a result with text and structuredContent
	StructuredAlone bool   `yaml:"structuredAlone"` // it gives structuredContent when there is no content
	ResourceLinks   bool   `yaml:"resourceLinks"`
	SavesLarge      bool   `yaml:"savesLarge"` // past Limits.ResultBytes, it gives a file's path and not a cut
}

// ModelInput is what a host's model gets of one result, besides images, audio and embedded resources.
type ModelInput struct {
	Text       string        // of the text blocks; empty if the model does not get them
	Structured rawjson.Value // absent if the model does not get it
	Links      []string      // the URIs of the resource links that it gets
	CutAt      int           // about how many bytes it gets, if not all
	InFile     bool          // it gets the path of a file with the result
}

// ModelInput returns what the model gets of a result, and whether that is known. If not, it assumes the text.
func (p *Profile) ModelInput(result rawjson.Object) (input ModelInput, known bool) {
	return p.ModelInputOf(ReadResult(result))
}

// ResultContent is what hosts take from a tool's result. Reading it once spares each host a copy of a huge text.
type ResultContent struct {
	text       string
	links      []string
	structured rawjson.Value
	hasBlocks  bool
}

// ReadResult reads a tool's result.
func ReadResult(result rawjson.Object) ResultContent {
	content := ResultContent{structured: result.Get("structuredContent"), hasBlocks: result.Get("content").Len() > 0}
	var texts []string
	for _, block := range result.Get("content").Items() {
		switch block.Get("type").Text() {
		case "text":
			texts = append(texts, block.Get("text").Text())
		case "resource_link":
			content.links = append(content.links, block.Get("uri").Text())
		}
	}
	content.text = strings.Join(texts, "\n")
	return content
}

// ModelInputOf is ModelInput for a result that has been read.
func (p *Profile) ModelInputOf(content ResultContent) (input ModelInput, known bool) {
	results := cmp.Or(p.Results, &Results{Prefers: Text})
	if results.ResourceLinks {
		input.Links = content.links
	}
	givesStructured := results.Prefers != Text
	if !content.hasBlocks {
		givesStructured = results.StructuredAlone
	}
	if givesStructured && content.structured.Kind() != rawjson.KindNull {
		input.Structured = content.structured
	}
	if !input.Structured.Exists() || results.Prefers == Both {
		input.Text = content.text
	}
	if limit := p.Limits.ResultBytes; limit.ExceededBy(len(input.Text) + len(input.Structured)) {
		input.InFile = results.SavesLarge
		if !input.InFile {
			input.CutAt = limit.Max
		}
	}
	return input, p.Results != nil
}
