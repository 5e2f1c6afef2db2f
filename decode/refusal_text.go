package decode

import (
	"cmp"
	"html"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// maxErrorPage is how many bytes of a web page are searched for its words.
const maxErrorPage = 64 << 10

var markup = lazy.Regexp(`(?is)<(style|script)\b.*?(</(style|script)>|$)|<[^>]*(>|$)`)

// RefusalText returns the words of a JSON-RPC error, or of the error page of a gateway or a web framework.
func (e *Envelope) RefusalText() string {
	if message := e.Body.Get("message").Text(); message != "" {
		return message
	}
	content := e.Record.Content()
	if strings.HasPrefix(strings.TrimSpace(content), "<") {
		text := markup().ReplaceAllString(content[:min(len(content), maxErrorPage)], " ")
		return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
	}
	if len(content) <= maxName {
		return content
	}
	// The message of a long document often follows a stack trace.
	page := e.Record.Msg
	return cmp.Or(page.Get("message").Text(), page.Get("error", "message").Text(), page.Get("detail").Text(), content)
}
