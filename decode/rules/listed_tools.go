package rules

import (
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/decode/schema"
)

const toolsSpec = spec + "server/tools"

// toolSchema is the inputSchema or the outputSchema of a listed tool.
type toolSchema struct {
	schema.Schema
	tool string // clipped for use in a message
	key  string
	at   decode.Location
	// lossesFrom returns what a quirk of this schema costs in each host.
	lossesFrom func(hosts.Quirk) []Loss
}

// eachToolSchema is the start of a rule that looks at the schemas under some keys of every listed tool.
func eachToolSchema(inspect func(toolSchema, report), keys ...string) func() check {
	return stateless(check{toolList: func(m *decode.Message, report report) {
		for at, tool := range m.ListedTools() {
			name := tool.Get("name").Text()
			lossesFrom := func(quirk hosts.Quirk) []Loss { return quirkLosses(m, name, quirk) }
			for _, key := range keys {
				if text := tool.Get(key); text.IsObject() && !isMasked(m, text) {
					inspect(toolSchema{schema.New(text), clip(name), key, at.To(key), lossesFrom}, report)
				}
			}
		}
	}})
}
