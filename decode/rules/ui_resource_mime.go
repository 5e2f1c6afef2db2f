package rules

import (
	"fmt"
	"mime"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var uiResourceMIME = Rule{
	ID:       "ui-resource-mime",
	Severity: Error,
	When:     "The view that a tool points at is read with a media type other than " + protocol.AppMIME + ", or with none. Hosts will not render it.",
	Fix:      `Set mimeType to "` + protocol.AppMIME + `" on the content that resources/read returns; setting it in the listing is not enough.`,
	Link:     appsSpec + "#content-requirements",
	start: eachViewRead(func(m *decode.Message) (at decode.Place, problem string) {
		for place, document := range documents(m) {
			given := document.Get("mimeType")
			if kind, parameters, _ := mime.ParseMediaType(given.Text()); kind == "text/html" && parameters["profile"] == "mcp-app" {
				return at, ""
			}
			if problem == "" && given.Exists() {
				at, problem = place.To("mimeType"), fmt.Sprintf("is read as %s, not %s", clip(given), protocol.AppMIME)
			} else if problem == "" {
				at, problem = place, "is read without a mimeType"
			}
		}
		return at, problem
	}),
}
