package decode

import (
	"slices"

	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// ShapeFaults returns how the body of a JSON-RPC message breaks its shape in the ShapeVersion. It walks the body once.
func (m *Message) ShapeFaults() []shapes.Fault {
	if !m.shapeChecked {
		m.shapeFaults = m.checkShape(m.ShapeVersion())
		m.shapeChecked = true
	}
	return m.shapeFaults
}

func (m *Message) checkShape(version string) []shapes.Fault {
	switch {
	case m.Kind == Error:
		return shapes.Error(version, m.Body)
	case m.Kind != Result:
		return shapes.Params(m.Method, version, m.Body)
	case m.Method == mcp.TaskResult:
		if tool, _, _ := m.ToolResult(); tool != "" {
			return shapes.Result(mcp.CallTool, version, m.Body)
		}
	}
	return shapes.Result(m.Method, version, m.Structure)
}

// ShapeVersion returns the version by which to judge a message. A legacy server may answer a modern request in its
// own way, which is for the rule era-mismatch.
func (m *Message) ShapeVersion() string {
	isModern := m.Era() == mcp.EraModern
	if isModern && m.Kind == Result && m.ResultType() == "" {
		isModern = m.Conn.Protocol.ServerModern && m.Call != nil && m.Call.AsksForModern()
	}
	agreed := m.Conn.Protocol.Version
	switch {
	case isModern:
		return mcp.Modern
	case agreed == "" || agreed > mcp.Legacy:
		return mcp.Legacy
	}
	return agreed
}

// AsksForModern reports whether the request has the modern shape, and does not name a legacy revision in it.
func (c *Call) AsksForModern() bool {
	namesLegacy := slices.Contains(mcp.Versions, c.Version) && !mcp.IsModern(c.Version)
	return c.Era == mcp.EraModern && c.Client != nil && !namesLegacy
}
