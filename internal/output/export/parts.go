package export

import (
	"bufio"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// maxQuotedBytes is how much of a text is escaped at a time.
const maxQuotedBytes = 64 << 10

// parts is a text in pieces, so that a huge message in it is written without being copied.
// The methods that write leave it to Flush to report a failure.
type parts []string

func (p parts) String() string { return strings.Join(p, "") }

func (p parts) size() (bytes int) {
	for _, part := range p {
		bytes += len(part)
	}
	return bytes
}

func (p parts) countMasks() (count int) {
	for _, part := range p {
		count += redact.Count(part)
	}
	return count
}

func (p parts) write(out *bufio.Writer) {
	for _, part := range p {
		_, _ = out.WriteString(part)
	}
}

// writeQuoted writes the text as one JSON string.
func (p parts) writeQuoted(out *bufio.Writer, marshal func(any) rawjson.Value) {
	_ = out.WriteByte('"')
	for _, part := range p {
		for part != "" {
			end := min(len(part), maxQuotedBytes)
			for end < len(part) && !utf8.RuneStart(part[end]) {
				end++
			}
			quoted := string(marshal(part[:end]))
			_, _ = out.WriteString(quoted[1 : len(quoted)-1])
			part = part[end:]
		}
	}
	_ = out.WriteByte('"')
}

// marshalForScript is rawjson.Marshal for a page: it escapes < too, so that no text can end the script element.
func marshalForScript(value any) rawjson.Value {
	text, _ := json.Marshal(value) // Our own types always encode.
	return rawjson.Value(text)
}

// openObject writes an object that has members, and the key of one more. The caller writes that value and the brace.
func openObject(out *bufio.Writer, object rawjson.Value, key string) {
	parts{string(object[:len(object)-1]), `,"`, key, `":`}.write(out)
}

// beginItem writes what comes before an item of an array.
func beginItem(out *bufio.Writer, index int) {
	if index > 0 {
		_ = out.WriteByte(',')
	}
	_ = out.WriteByte('\n')
}
