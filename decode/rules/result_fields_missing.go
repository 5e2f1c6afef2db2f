package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
)

var cacheable = []string{protocol.Discover, protocol.ListTools, protocol.ListPrompts, protocol.ListResources, protocol.ListTemplates, protocol.ReadResource}

var resultFieldsMissing = Rule{
	ID:       "result-fields-missing",
	Severity: Error,
	When:     "A result from a server known to be modern lacks resultType, or a cacheable one lacks ttlMs or cacheScope. Strict hosts reject it, and show no tools.",
	Fix:      `Add "resultType": "complete" to every result, and to lists and reads "ttlMs": 0 and "cacheScope": "private", or better values. If the server only claims ` + protocol.Modern + ", stop listing that version.",
	Link:     spec + "server/utilities/caching#cacheable-results",
	start: stateless(check{response: func(m *decode.Message, report report) {
		if m.Kind != decode.Result || m.From != server || m.Record.Bodiless || !m.Conn.ServerModern || m.Call.Era != protocol.EraModern || m.Call.Client == nil {
			return
		}
		var missing []string
		if !m.Body.Get("resultType").Exists() {
			missing = append(missing, "resultType")
		}
		s := sighting{side: server}
		cached := slices.Contains(cacheable, m.Method)
		for _, mark := range m.Call.Marks {
			if mark.Method != nil && mark.Method.Cacheable {
				cached, s.extension, s.byItsText = true, mark.Extension.ID, missing == nil
			}
		}
		if cached && (missing != nil || m.ResultType() == protocol.Complete) {
			if m.Body.Get("ttlMs").Kind() != rawjson.KindNumber {
				missing = append(missing, "ttlMs")
			}
			if !m.Body.Get("cacheScope").IsString() {
				missing = append(missing, "cacheScope")
			}
		}
		if missing != nil {
			s.at, s.subject = m.InBody(), missing[0]
			cost := "reject it"
			if m.Method == protocol.ListTools {
				cost = "reject it and show no tools"
			}
			s.message = fmt.Sprintf("The result of %s lacks %s, so strict hosts %s.", clip(m.Method), words.List(missing), cost)
			report(s)
		}
	}}),
}
