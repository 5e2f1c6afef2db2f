package rules

import (
	"fmt"
	"hash/maphash"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
)

const maxComparedTools = 100_000

var toolDuplicate = Rule{
	ID:       "tool-duplicate",
	Severity: Warning,
	When:     "Two tools in one list have the same name. Some hosts keep the first and others the last.",
	Fix:      "Give each tool a name of its own.",
	Link:     toolsSpec + "#tool-names",
	start: func() check {
		type listing struct {
			frame      int
			definition uint64
		}
		seed := maphash.MakeSeed()
		var byName map[uint64]listing
		return check{toolList: func(m *decode.Message, report report) {
			if m.Call.Cursor == "" || byName == nil || len(byName) > maxComparedTools {
				byName = map[uint64]listing{}
			}
			for at, tool := range m.ListedTools() {
				name := tool.Get("name").Text()
				now := listing{m.Frame, maphash.String(seed, string(tool))}
				before, seen := byName[maphash.String(seed, name)]
				byName[maphash.String(seed, name)] = now
				isRepeatedPage := before.frame != now.frame && before.definition == now.definition
				if !seen || name == "" || isRepeatedPage {
					continue
				}
				report(occurrence{
					at:     at.To("name"),
					side:   server,
					item:   name,
					losses: quirkLosses(m, name, hosts.Quirk{Kind: hosts.NameDuplicate}),
					message: fmt.Sprintf("The server lists two tools named %s. "+
						"Some hosts keep the first and others the last.", quote(name)),
				})
			}
		}}
	},
}
