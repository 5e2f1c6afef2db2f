package decode

import (
	"slices"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// emptyTextContent is also as short as a lone text block can be written.
const emptyTextContent = `[{"type":"text","text":""}]`

// isLoneText reports whether content is one text block and nothing else, as that of most results is.
func isLoneText(content rawjson.Value) bool {
	if !content.IsArray() {
		return false
	}
	var room [2]rawjson.Member
	first := content[1:].AppendTo(room[:0])
	text := first.Get("text")
	holdsNothingElse := len(content)-len(text) == len(emptyTextContent)-len(`""`)
	return first.Get("type") == `"text"` && text.IsString() && holdsNothingElse
}

// structureOf returns a body without the text of a lone text block, which a walk would otherwise have to read past.
func structureOf(body rawjson.Object) rawjson.Object {
	index := slices.IndexFunc(body, func(member rawjson.Member) bool { return member.Key == "content" })
	if index < 0 || !isLoneText(body[index].Value) {
		return body
	}
	structure := slices.Clone(body)
	structure[index].Value = emptyTextContent
	return structure
}
