package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var uiCSPMisplaced = Rule{
	ID:       "ui-csp-misplaced",
	Severity: Warning,
	When: "csp or permissions is on a tool and not on its view. Hosts ignore these keys on a tool. " +
		"The view runs with the default policy, which blocks every outside request.",
	Fix:  "Move the key to _meta.ui in the content that resources/read returns for the view.",
	Link: appsSpec + "#ui-resource-format",
	start: func() check {
		var misplaced deferred
		w := policyWatch{asked: map[string]policy{}, given: map[policy]bool{}}
		listing := eachTool(w.observeTool)()
		return check{
			toolList: func(m *decode.Message, _ report) { listing.toolList(m, misplaced.add) },
			response: func(m *decode.Message, _ report) { w.observeResources(m) },
			review: func(_ *decode.Connection, _ decode.Negotiation, report report) {
				for o := range misplaced.all {
					if !w.given[w.asked[o.subject]] {
						report(o)
					}
				}
			},
		}
	},
}

var policyKeys = []string{"csp", "permissions"}

// policy is one of the policyKeys, for a view.
type policy struct{ view, key string }

type policyWatch struct {
	asked map[string]policy // by an occurrence's subject
	given map[policy]bool   // on the view itself
}

func (w policyWatch) observeTool(
	m *decode.Message, name string, tool rawjson.Value, at decode.Location, report report,
) {
	for _, key := range policyKeys {
		if subject := name + " " + key; asksSomething(tool.Get("_meta", "ui", key)) && len(w.asked) < maxViewsRead {
			w.asked[subject] = policy{m.Conn.Tools[tool.Get("name").Text()].View, key}
			report(occurrence{
				at:        at.To("_meta", "ui", key),
				side:      server,
				extension: mcp.UI,
				subject:   subject,
				message: fmt.Sprintf("The tool %s has %s, but hosts read that key only on the view's resource. "+
					"The view runs with the default policy.", name, key),
			})
		}
	}
}

// observeResources notes the policies on views: hosts take one from the read, or else from the list entry.
func (w policyWatch) observeResources(m *decode.Message) {
	switch m.Method {
	case mcp.ReadResource:
		for _, document := range documents(m) {
			w.noteGiven(m.Call.Name, document.Get("_meta").Get("ui"))
		}
	case mcp.ListResources:
		for _, entry := range m.Body.Get("resources").Items() {
			w.noteGiven(entry.Get("uri").Text(), entry.Get("_meta", "ui"))
		}
	}
}

func (w policyWatch) noteGiven(view string, settings rawjson.Value) {
	for _, key := range policyKeys {
		if asksSomething(settings.Get(key)) && len(w.given) < maxViewsRead {
			w.given[policy{strings.Clone(view), key}] = true
		}
	}
}

// asksSomething reports whether a policy has more than empty lists.
func asksSomething(policy rawjson.Value) bool {
	for _, entry := range policy.Children() {
		if !entry.IsArray() || entry.Len() > 0 {
			return true
		}
	}
	return false
}
