package rules

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var hostRefuses = Rule{
	ID:       "host-refuses",
	Severity: Note,
	When: "A list of tools or a tool's result is valid in this connection's protocol version, but not in the one " +
		"that some host speaks, and that host's parser refuses it." + whenGraded,
	Fix:       "Send each client a form that its protocol version allows.",
	Link:      legacySpec + "schema",
	needsLoss: true,
	// It also finds who is hurt by a fault that another rule reports: see withRefusalsJoined.
	start: stateless(check{response: func(m *decode.Message, report report) {
		isJudged := m.Method == mcp.ListTools || m.Method == mcp.CallTool && m.IsFinal() && m.TaskReport == nil
		if !isJudged || m.Kind != decode.Result || m.From != server || m.Flaw != "" || m.Record.Bodiless {
			return
		}
		if m.Method == mcp.CallTool && fitsEveryVersion(m) {
			return
		}
		refusedInLegacy := reportRefusals(m, mcp.EraLegacy, mcp.Legacy, report)
		// In a tool's result, the modern version adds no demand but resultType.
		mayBeRefused := refusedInLegacy || m.Method == mcp.ListTools || m.ResultType() == ""
		if mayBeRefused && m.ShapeVersion() == mcp.Modern {
			reportRefusals(m, mcp.EraModern, mcp.Modern, report)
		} else if refusedInLegacy {
			reportRefusals(m, mcp.EraModern, mcp.Legacy, report)
		}
	}}),
}

// fitsEveryVersion reports whether a tool's result is sure to be valid in the versions that hosts speak. Beyond what
// the connection's own version asks, they ask only that structuredContent be an object.
func fitsEveryVersion(m *decode.Message) bool {
	structured := m.Body.Get("structuredContent")
	return (structured.IsObject() || !structured.Exists()) && len(m.ShapeFaults()) == 0
}

// reportRefusals judges a result by a version, for the hosts that would speak in an era. It reports whether the
// version's schema refuses the result.
func reportRefusals(m *decode.Message, era mcp.Era, version string, report report) (refused bool) {
	var tools []string
	for _, fault := range shapes.Result(m.Method, version, m.Body) {
		if fault.Harm != shapes.Refused || isMasked(m, fault.Found) {
			continue
		}
		if !refused {
			tools = listedNames(m)
		}
		refused = true
		quirk := hosts.Quirk{Kind: hosts.MalformedResult, At: fault.Pointer, Flaw: flawOf(fault)}
		tool := m.Call.Name
		if m.Method == mcp.ListTools {
			quirk.Kind = hosts.MalformedList
			tool = nameAt(tools, fault.Pointer)
		}
		o := malformed(m, fault)
		o.severity = Note
		o.losses = slices.DeleteFunc(quirkLosses(m, tool, quirk), func(l Loss) bool { return eraOf(l.Host, m) != era })
		o.message = fmt.Sprintf("%s in protocol %s. The server may send the same to a client of that version.",
			describeFault(m, fault), version)
		if len(o.losses) > 0 {
			report(o)
		}
	}
	return refused
}

func flawOf(fault shapes.Fault) hosts.Flaw {
	switch {
	case fault.Problem == shapes.Missing:
		return hosts.Missing
	case fault.Optional:
		return hosts.OptionalNull
	case fault.Found.Kind() == rawjson.KindNull:
		return hosts.Null
	case fault.WrongType:
		return hosts.WrongType
	}
	return hosts.WrongValue
}

func listedNames(m *decode.Message) (names []string) {
	for _, tool := range m.ListedTools() {
		names = append(names, tool.Get("name").Text())
	}
	return names
}

// nameAt returns the name of the listed tool that holds a place, or "".
func nameAt(names []string, at rawjson.Pointer) string {
	if keys := at.Keys(); len(keys) > 1 && keys[0] == "tools" {
		return names[rawjson.Value(keys[1]).Int()]
	}
	return ""
}
