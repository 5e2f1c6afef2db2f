package rules

import (
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var uiAppToolExposed = Rule{
	ID:       "ui-app-tool-exposed",
	Severity: Note,
	When:     "A tool that is meant only for a view is listed to a client without ui. That host does not know visibility, and will offer the tool to its model.",
	Fix:      "List such tools only to clients that advertise ui.",
	Link:     appsSpec + "#visibility",
	start: eachTool(func(m *decode.Message, name string, tool rawjson.Value, at decode.Place, report report) {
		visibility := tool.Get("_meta", "ui", "visibility")
		if visibility.IsArray() && !slices.Contains(visibility.Texts(), "model") && m.Call.Client.Lacks(protocol.UI) {
			report(sighting{at: at.To("_meta", "ui", "visibility"), side: server, extension: protocol.UI,
				message: name + " is meant only for a view, but this client has no ui and will offer it to its model."})
		}
	}),
}
