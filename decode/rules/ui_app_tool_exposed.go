package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var uiAppToolExposed = Rule{
	ID:       "ui-app-tool-exposed",
	Severity: Note,
	When: "A tool that only a view should call is listed to a host without ui. " +
		"Some hosts offer such a tool to their model. It is not reported for a host that is known to hide it.",
	Fix:  "List such tools only to clients that advertise ui.",
	Link: appsSpec + "#visibility",
	start: eachTool(func(m *decode.Message, name string, tool rawjson.Value, at decode.Location, report report) {
		visibility := tool.Get("_meta", "ui", "visibility")
		forViewsOnly := visibility.IsArray() && !slices.Contains(visibility.Texts(), "model")
		if !forViewsOnly || !m.Call.Client.Lacks(mcp.UI) || hidesViewOnlyTools(RecordedHost(m.Conn)) {
			return
		}
		report(occurrence{
			at: at.To("_meta", "ui", "visibility"), side: server, extension: mcp.UI,
			message: fmt.Sprintf("Only a view should call the tool %s, but the tool is listed to a client without ui.",
				name) + nameExposingHosts(m.Conn.Catalog.Hosts()),
		})
	}),
}

func hidesViewOnlyTools(host *hosts.Profile) bool {
	return host != nil && host.ViewOnlyTools != nil && host.ViewOnlyTools.Hidden
}

// nameExposingHosts returns a sentence to append to a message, or "" if no host is known to offer such a tool.
func nameExposingHosts(set *hosts.Set) string {
	var names []string
	for _, host := range set.All() {
		if host.ViewOnlyTools != nil && !host.ViewOnlyTools.Hidden {
			names = append(names, host.Name())
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf(" In %s, the model can call such a tool.", words.List(names))
}
