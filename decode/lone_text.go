package decode

import (
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// emptyTextContent is as short as a lone text block can be written.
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
