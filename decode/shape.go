package decode

import (
	"slices"

	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// shapeVerdict is how a body breaks the shape that a method gives it in a version.
type shapeVerdict struct {
	method, version string
	faults          []shapes.Fault
}

// ShapeFaults returns how the body of a JSON-RPC message breaks its shape in the ShapeVersion. It walks the body once.
func (m *Message) ShapeFaults() []shapes.Fault {
	method := m.Method
	if method == mcp.TaskResult && m.Kind == Result {
		if tool, _, _ := m.ToolResult(); tool != "" {
			method = mcp.CallTool
		}
	}
	if version := m.ShapeVersion(); m.shape.version != version || m.shape.method != method {
		m.checkShape(method, version)
	}
	return m.shape.faults
}

// CheckShapeAhead does the work of ShapeFaults where the envelope alone suggests its method and version,
// so that another core can do it. A wrong guess costs only time.
func (e *Envelope) CheckShapeAhead() {
	version := mcp.Legacy
	if e.resultType != "" || e.Meta.Get(mcp.MetaVersion).Exists() {
		version = mcp.Modern
	}
	if e.Kind == Request {
		e.checkShape(e.Method, version)
	} else if e.Kind == Result && e.Body.Get("content").IsArray() {
		e.checkShape(mcp.CallTool, version)
	}
}

func (e *Envelope) checkShape(method, version string) {
	e.shape = shapeVerdict{method: method, version: version}
	switch e.Kind {
	case Error:
		e.shape.faults = shapes.Error(version, e.Body)
	case Result:
		e.shape.faults = e.resultFaults(method, version)
	default:
		e.shape.faults = shapes.Params(method, version, e.Body, e.Meta)
	}
}

func (e *Envelope) resultFaults(method, version string) []shapes.Fault {
	if !e.LoneText || method != mcp.CallTool {
		return shapes.Result(method, version, e.Body)
	}
	// A text block is valid in every version, so the walk need not read it again.
	body := append(make(rawjson.Object, 0, 8), e.Body...)
	for i := range body {
		if body[i].Key == "content" {
			body[i].Value = "[]"
		}
	}
	return shapes.Result(method, version, body)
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
