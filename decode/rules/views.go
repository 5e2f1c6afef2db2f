package rules

import (
	"fmt"
	"iter"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// toolCheck inspects one listed tool. The name is clipped for use in a message.
type toolCheck func(m *decode.Message, name string, tool rawjson.Value, at decode.Location, report report)

// eachTool is the start of a rule that looks at every listed tool that has _meta.
func eachTool(inspect toolCheck) func() check {
	return stateless(check{toolList: func(m *decode.Message, report report) {
		for at, tool := range m.ListedTools() {
			if tool.Get("_meta").IsObject() {
				inspect(m, clip(tool.Get("name").Text()), tool, at, report)
			}
		}
	}})
}

// eachViewRead is the start of a rule that checks the latest answer to reading each listed view.
// A host may read a view before it lists the tool, so the occurrences wait for the review.
func eachViewRead(inspect func(m *decode.Message) (at decode.Location, problem string)) func() check {
	return func() check {
		var reads deferred
		return check{
			response: func(m *decode.Message, _ report) {
				uri := m.Call.Name
				if m.Method != mcp.ReadResource || !mcp.IsView(uri) || !m.IsFinal() || m.Record.Bodiless {
					return
				}
				if at, problem := inspect(m); problem != "" {
					reads.add(occurrence{
						at:        at,
						side:      server,
						extension: mcp.UI,
						subject:   uri,
						message: fmt.Sprintf("The view %s %s, so hosts show text or a blank frame.",
							clip(uri), problem),
						fix: mockMissFix(m),
					})
				} else if m.Kind == decode.Result {
					reads.remove(mcp.UI, uri)
				}
			},
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for o := range reads.all {
					if _, listed := c.Views[o.subject]; listed {
						report(o)
					}
				}
			},
		}
	}
}

// documents yields the items of a read that have a body.
func documents(m *decode.Message) iter.Seq2[decode.Location, rawjson.Object] {
	return func(yield func(decode.Location, rawjson.Object) bool) {
		for index, item := range m.Body.Get("contents").Children() {
			fields := item.Object()
			body := strings.TrimSpace(fields.Get("text").Text()) + fields.Get("blob").Text()
			if body != "" && !yield(m.InBody("contents", index), fields) {
				return
			}
		}
	}
}
