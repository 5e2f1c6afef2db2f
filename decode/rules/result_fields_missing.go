package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var cacheable = []string{
	mcp.Discover, mcp.ListTools, mcp.ListPrompts, mcp.ListResources, mcp.ListTemplates, mcp.ReadResource,
}

var resultFieldsMissing = Rule{
	ID:       "result-fields-missing",
	Severity: Error,
	When: "In protocol " + mcp.Modern + ", a result lacks resultType, " +
		"or a cacheable result lacks ttlMs or cacheScope. Strict hosts reject the result, and show no tools.",
	Fix: "Add \"resultType\": \"complete\" to every result. " +
		"Add ttlMs and cacheScope to lists and reads; 0 and \"private\" are safe values. " +
		"If the server does not really support " + mcp.Modern + ", stop listing that version.",
	Link:       spec + "server/utilities/caching#cacheable-results",
	judgesKeys: []string{"resultType", "ttlMs", "cacheScope"},
	start: func() check {
		var results deferred // A server may show only later that it is modern.
		return check{
			response: func(m *decode.Message, _ report) {
				if m.Kind != decode.Result || m.From != server || m.Record.Bodiless || !m.Call.AsksForModern() {
					return
				}
				if o := missingFields(m); o.message != "" {
					results.add(o)
				}
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for o := range results.all {
					if c.Protocol.ServerModern {
						report(o)
					}
				}
			},
		}
	},
}

func missingFields(m *decode.Message) (o occurrence) {
	var missing []string
	if !m.Body.Get("resultType").Exists() {
		missing = append(missing, "resultType")
	}
	cached := slices.Contains(cacheable, m.Method)
	for _, use := range m.Call.Uses {
		if use.Method != nil && use.Method.Cacheable {
			cached = true
			o.extension = use.Extension.ID
			o.fromExtensionSpec = missing == nil
		}
	}
	if cached && (missing != nil || m.ResultType() == mcp.Complete) {
		if m.Body.Get("ttlMs").Kind() != rawjson.KindNumber {
			missing = append(missing, "ttlMs")
		}
		if !m.Body.Get("cacheScope").IsString() {
			missing = append(missing, "cacheScope")
		}
	}
	if missing == nil {
		return occurrence{}
	}
	cost := "reject it"
	if m.Method == mcp.ListTools {
		cost = "reject it and show no tools"
	}
	o.at = m.InBody()
	o.side = server
	o.subject = missing[0]
	o.message = fmt.Sprintf("The result of %s lacks %s, so strict hosts %s.", clip(m.Method), words.List(missing), cost)
	return o
}
