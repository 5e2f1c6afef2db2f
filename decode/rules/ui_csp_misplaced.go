package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var uiCSPMisplaced = Rule{
	ID:       "ui-csp-misplaced",
	Severity: Warning,
	When:     "csp or permissions sits on a tool, where hosts ignore it. The view runs under the default policy, which blocks every outside request.",
	Fix:      "Move it to _meta.ui on the content that resources/read returns for the view.",
	Link:     appsSpec + "#ui-resource-format",
	start: eachTool(func(_ *decode.Message, name string, tool rawjson.Value, at decode.Place, report report) {
		for _, key := range []string{"csp", "permissions"} {
			if tool.Get("_meta", "ui", key).Len() > 0 {
				report(sighting{at: at.To("_meta", "ui", key), side: server, extension: protocol.UI, subject: name,
					message: fmt.Sprintf("The tool %s has %s, which hosts read only on the view's resource, so the view does not get what it asks for.", name, key)})
				return
			}
		}
	}),
}
