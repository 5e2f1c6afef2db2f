package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

var toolUnknown = Rule{
	ID:       "tool-unknown",
	Severity: Warning,
	When: "A call failed, and its tool is not in the list that the server gave. " +
		"Often the host has renamed the tool, or uses an old list. It is a note if mcparley sent the call.",
	Fix:             "Call a tool by the exact name that the server lists. After a change of the server, list again.",
	Link:            toolsSpec + "#calling-tools",
	explainsFailure: true,
	start: func() check {
		listIsWhole := false
		searches := 0
		return check{message: func(m *decode.Message, report report) {
			switch {
			case m.Method == mcp.ToolsChanged:
				listIsWhole = false
			case m.Method == mcp.ListTools && m.Kind == decode.Result:
				listIsWhole = m.Body.Get("tools").IsArray() && !mcp.NextCursor(m.Body).Exists() && !m.Record.Bodiless
			case listIsWhole && isFailedCallOfUnlistedTool(m):
				searches++
				report(unknownTool(m, searches <= maxPerRule))
			}
		}}
	},
}

func isFailedCallOfUnlistedTool(m *decode.Message) bool {
	if m.Method != mcp.CallTool || !m.IsResponse() || m.Call == nil || m.Call.Name == "" || m.Conn.Overflow != "" {
		return false
	}
	isRefusal := slices.Contains([]int{mcp.CodeInvalidParams, mcp.CodeMethodNotFound, mcp.CodeInternalError}, m.Code())
	if !isRefusal && !m.Body.Get("isError").IsTrue() {
		return false
	}
	_, listed := m.Conn.Tools[m.Call.Name]
	return !listed
}

func unknownTool(m *decode.Message, suggests bool) occurrence {
	name := m.Call.Name
	o := occurrence{
		at:       m.Call.Location,
		severity: severityOfLack(m.Conn, client),
		side:     client,
		subject:  name,
		message: fmt.Sprintf("The client called the tool %s, which the server does not list. The server said %s.",
			quote(name), quote(failureWords(m))),
	}
	if !suggests {
		return o
	}
	if meant := listedToolLike(name, m.Conn); meant != "" {
		o.fix = fmt.Sprintf("Call %s, the name that the server lists.", quote(meant))
	}
	return o
}

// listedToolLike also finds a name behind the prefix that a host adds.
func listedToolLike(name string, c *decode.Connection) string {
	listed := slices.Sorted(maps.Keys(c.Tools))
	for _, tool := range listed {
		if strings.HasSuffix(name, "_"+tool) {
			return tool
		}
	}
	return shapes.Closest(name, listed)
}
