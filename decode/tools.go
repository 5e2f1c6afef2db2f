package decode

import (
	"iter"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Tool is what later messages need to know of a listed tool.
type Tool struct {
	View    string // the URI of its App's view, if it has one
	ViewAt  Place  // where the listing gives it
	Headers []HeaderParameter
}

// HeaderParameter is an argument that travels in an Mcp-Param header too.
type HeaderParameter struct {
	Header   string
	Argument rawjson.Pointer
}

// ListedTools yields each tool of a tools/list result, with its place.
func (m *Message) ListedTools() iter.Seq2[Place, rawjson.Value] {
	return func(yield func(Place, rawjson.Value) bool) {
		if m.Kind != Result || m.From != capture.Server || m.Method != protocol.ListTools {
			return
		}
		for index, tool := range m.Body.Get("tools").Items() {
			if !yield(m.InBody("tools", strconv.Itoa(index)), tool) {
				return
			}
		}
	}
}

func (c *Connection) readTools(m *Message) {
	if m.Method != protocol.ListTools {
		return
	}
	for at, definition := range m.ListedTools() {
		name, tool := definition.Get("name").Text(), Tool{Headers: headerParameters(definition.Get("inputSchema"), "")}
		for _, key := range protocol.ViewKeys {
			if view := definition.At(key).Text(); view != "" && tool.View == "" {
				tool.View, tool.ViewAt = keep(view), at.Join(key)
			}
		}
		if name != "" && !c.full(max(len(c.Tools), len(c.Views)), maxTools, "tools") {
			c.Tools[keep(name)], c.Views[tool.View] = tool, true
		}
	}
}

func headerParameters(schema rawjson.Value, at rawjson.Pointer) (found []HeaderParameter) {
	const keyword = "x-mcp-header"
	if !strings.Contains(string(schema), keyword) {
		return nil
	}
	for name, property := range schema.Get("properties").Members() {
		if header := property.Get(keyword).Text(); header != "" {
			found = append(found, HeaderParameter{protocol.HeaderParam + header, at.To(name)})
		}
		found = append(found, headerParameters(property, at.To(name))...)
	}
	return found
}

// ToolResult returns the final result of a tool call, whether it came at once or at the end of a task.
func (m *Message) ToolResult() (tool string, result rawjson.Object, at Place) {
	switch {
	case m.Record.Bodiless:
	case m.TaskReport != nil && m.TaskReport.State.Get("status").Text() == TaskCompleted:
		return m.Task.tool, m.TaskReport.State.Get("result").Object(), m.TaskReport.To("result")
	case m.Kind != Result || m.TaskReport != nil:
	case m.Method == protocol.TaskResult && m.Task != nil:
		return m.Task.tool, m.Body, m.InBody()
	case m.Method == protocol.CallTool && m.IsFinal():
		return m.Call.Name, m.Body, m.InBody()
	}
	return "", nil, Place{}
}
