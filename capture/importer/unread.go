package importer

import (
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// The reasons for a gap where a log has a message that is not read.
const (
	unreadLine  = "a line of the log has a message in a form that mcparley does not read"
	unreadEntry = "an entry of the log has a message in a form that mcparley does not read"
	unreadRest  = "more messages follow the end of the log's JSON"
)

// versionMember is what marks a message: in JSON, inside a JSON string, or as Python or Node prints an object.
var versionMember = lazy.Regexp(
	`jsonrpc[\\"'”’]*[\s\x{a0}]*[:=][\s\x{a0}]*[\\"'“‘]*2\.0[\\"'”’]*\s*([,}]|$)`)

// containsMessage reports whether a text has a JSON-RPC message in it, in whatever form.
func containsMessage(text string) bool {
	return strings.Contains(text, "jsonrpc") && versionMember().MatchString(text)
}

// markUnread marks the place of a message that is not read, so that every report mentions it.
func (s *stream) markUnread(reason string) { s.put(capture.Frame{Event: capture.Gap, Text: reason}) }

// markUnread is the same for a message of which the connection is not known.
func (conv *converter) markUnread(reason string) {
	conv.put(capture.Frame{Time: conv.now, Conn: max(0, conv.connections-1), Event: capture.Gap, Text: reason})
}
