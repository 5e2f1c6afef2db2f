package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var viewMessageInvalid = Rule{
	ID:       "view-message-invalid",
	Severity: Error,
	When: "A message between a view and its host is not JSON-RPC, uses the handshake of MCP itself, or has a value " +
		"of the wrong type. The receiver ignores or refuses it. It is a note if the message seems meant for someone else.",
	Fix:  `Post an object with "jsonrpc":"2.0", a method of Apps and its params, or use the App class of the SDK.`,
	Link: appsSpec + "#communication-protocol",
	start: eachPosted(func(m *decode.Message, report report) {
		for _, o := range postedFaults(m) {
			if m.From == decode.FromHost {
				o = byHost(m, o)
			}
			report(o)
		}
	}),
}

func postedFaults(m *decode.Message) []occurrence {
	e := m.Posted
	sender := "The view " + clip(m.Run.URI)
	if m.From == decode.FromHost {
		sender = "The host"
	}
	o := occurrence{at: e.Location, subject: e.Method + " " + e.Flaw}
	switch {
	case e.IsEncodedRPC():
		o.subject = "string"
		o.message = sender + " posted a message as a JSON string. Hosts take only an object, and ignore it."
		o.fix = "Pass the object itself to postMessage, without JSON.stringify."
	case !e.IsRPC():
		o.severity = Note
		o.message = fmt.Sprintf("%s posted %s, which is not JSON-RPC. Hosts ignore it.", sender, clip(e.Raw))
	case e.Flaw != "":
		o.message = fmt.Sprintf("%s posted %s, which %s. The receiver ignores it.", sender, clip(e.Raw), e.Flaw)
	case !e.IsResponse() && appsNames[e.Method] != "":
		o.message = fmt.Sprintf("%s sent %s. Hosts know that step only as %s.", sender, e.Method, appsNames[e.Method])
		o.fix = fmt.Sprintf("Send %s. The params of %s are protocolVersion, appInfo and appCapabilities.",
			appsNames[e.Method], mcp.UIInitialize)
	case e.Kind == decode.Notification && e.Method == mcp.UIInitialize,
		e.Kind == decode.Request && strings.HasPrefix(e.Method, "ui/notifications/"):
		o.message = fmt.Sprintf("%s sent %s as the wrong kind of message, so it has no effect.", sender, clip(e.Method))
		o.fix = "Give a request an id, and give a notification none."
	default:
		return postedShapeFaults(m)
	}
	return []occurrence{o}
}

// appsNames gives the methods of Apps for those of MCP's own handshake.
var appsNames = map[string]string{mcp.Initialize: mcp.UIInitialize, mcp.Initialized: mcp.UIInitialized}

// postedShapeFaults leaves out what the host only passes on, since the server's own message has that fault too.
func postedShapeFaults(m *decode.Message) (faults []occurrence) {
	e := m.Posted
	isPassedOn := m.From == decode.FromHost && (!strings.HasPrefix(e.Method, "ui/") || e.Method == mcp.UIToolResult)
	if isPassedOn || e.Kind == decode.Error {
		return nil
	}
	var found []shapes.Fault
	part := "params"
	if e.Kind == decode.Result {
		found = shapes.Result(e.Method, mcp.Legacy, e.Body)
		part = "result"
	} else {
		found = shapes.Params(e.Method, mcp.Legacy, e.Body, e.Meta)
	}
	for _, fault := range found {
		if isMasked(m, fault.Found) {
			continue
		}
		keys := fault.Pointer.Keys()
		o := occurrence{
			at:       existing(m, e.InBody(keys...)),
			severity: severityOfHarm[fault.Harm],
			subject:  fmt.Sprint(e.Method, " ", fault.Pattern, " ", fault.Problem),
			message: fmt.Sprintf("In the %s of %s from the %s, %s %s.",
				part, clip(e.Method), m.From, dottedPath(fault.Pointer), shapeProblem(fault)),
			fix: shapeFix(fault, keys[len(keys)-1]),
		}
		if fault.Harm == shapes.Refused {
			o.message += fmt.Sprintf(" A %s that uses the official SDK refuses the message.", decode.PeerOf(m.From))
		}
		faults = append(faults, o)
	}
	return faults
}

// existing returns the nearest location that has a value, for a key that is missing.
func existing(m *decode.Message, at decode.Location) decode.Location {
	for keys := at.Pointer.Keys(); !m.Raw.At(at.Pointer).Exists(); {
		keys = keys[:len(keys)-1]
		at.Pointer = rawjson.Pointer("").To(keys...)
	}
	return at
}
