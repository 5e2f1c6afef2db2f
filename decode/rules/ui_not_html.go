package rules

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var uiNotHTML = Rule{
	ID:       "ui-not-html",
	Severity: Error,
	When: "A view's content is a file's path, a URL, JSON or other text in place of HTML. " +
		"The host shows that text, or nothing.",
	Fix:  "Return the whole HTML document as the content's text.",
	Link: appsSpec + "#content-requirements",
	start: eachView(func(_ *decode.Connection, uri string, view *decode.ViewDocument, report report) {
		if view.IsHTML {
			return
		}
		what, fix := inPlaceOfHTML(view.Start)
		report(occurrence{
			at:      view.Location,
			message: fmt.Sprintf("The view %s is %s, not HTML: %s.", clip(uri), what, quote(view.Start)),
			fix:     fix,
		})
	}),
}

var (
	webAddress    = lazy.Regexp(`^https?://\S+$`)
	filePath      = lazy.Regexp(`^(?:\.{0,2}/|[A-Za-z]:\\|file:)[^\n]*$|^[^\n]*\.html?$`)
	printedObject = lazy.Regexp(`^(?:\[object \w+\]|<coroutine object|undefined$)`)
)

func inPlaceOfHTML(start string) (what, fix string) {
	const base64Group = 4
	decoded, _ := base64.StdEncoding.DecodeString(start[:min(len(start), base64Group)])
	_, jsonErr := rawjson.Parse(start)
	switch {
	case webAddress().MatchString(start):
		return "a URL", "Return the page's HTML itself. Or return HTML with an <iframe> for the URL, " +
			"and add its origin to _meta.ui.csp.frameDomains."
	case filePath().MatchString(start):
		return "a file's path", "Read the file, and return its content as the text."
	case printedObject().MatchString(start):
		return "a printed value", "Return the HTML as a string. If a promise gives it, await the promise."
	case strings.HasPrefix(string(decoded), "<"):
		return "base64", "Put plain HTML in text, or HTML that is encoded once in blob."
	case strings.HasPrefix(start, "&lt;"):
		return "escaped text", "Return the HTML without escaping it."
	case jsonErr == nil, strings.HasPrefix(start, `{"`), strings.HasPrefix(start, `"<`):
		return "JSON", "Return the HTML itself as the text. Do not encode it as JSON first."
	}
	return "plain text", ""
}
