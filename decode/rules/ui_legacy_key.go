package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var uiLegacyKey = Rule{
	ID:       "ui-legacy-key",
	Severity: Note,
	When:     "Only the deprecated flat key or a vendor's key points at a tool's view, or the two Apps keys differ. Some hosts then show no view, or another one.",
	Fix:      "Set _meta.ui.resourceUri, and keep any flat key equal to it.",
	Link:     appsSpec + "#resource-discovery",
	start: eachTool(func(_ *decode.Message, name string, tool rawjson.Value, at decode.Place, report report) {
		const vendorKey = rawjson.Pointer("/_meta/openai~1outputTemplate")
		flatKey := protocol.ViewKeys[1]
		current, flat := tool.At(protocol.ViewKeys[0]).Text(), tool.At(flatKey).Text()
		s := sighting{at: at.Join(flatKey), side: server, extension: protocol.UI}
		switch {
		case current == "" && flat != "":
			s.subject, s.message = "flat", name+" points at its view only with the deprecated key ui/resourceUri, which hosts may stop reading."
		case current == "" && tool.At(vendorKey).IsString():
			s.subject, s.at = "vendor", at.Join(vendorKey)
			s.message = name + " points at its view only with openai/outputTemplate, which other hosts do not read."
		case flat != "" && flat != current:
			s.subject = name
			s.message = fmt.Sprintf("%s points at %s and, with the flat key, at %s, so hosts will differ in what they show.", name, clip(current), clip(flat))
		default:
			return
		}
		report(s)
	}),
}
