package matrix

import (
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// What the wrong requests ask for. No server has any of these.
const (
	UnknownName          = "mcparley-no-such-name"
	UnknownLegacyVersion = "1999-01-01"

	unknownModernVersion = "2099-01-01"
	unknownMethod        = "mcparley/no-such-method"
	foreignOrigin        = "http://mcparley.invalid"

	unknownTool     = `{"name":"` + UnknownName + `","arguments":{}}`
	unknownPrompt   = `{"name":"` + UnknownName + `"}`
	unknownResource = `{"uri":"mcparley://` + UnknownName + `"}`
)

const (
	fixMirroredHeaders = "Compare the Mcp-* headers with the body. " +
		"If one is missing or differs, refuse with HTTP 400 and the error -32020."
	fixMeta = "Refuse a request that lacks the version or the capabilities in _meta with the error -32602, " +
		"and over HTTP with status 400."
)

// WrongRequest is a harmless request that breaks the protocol in one way, with the refusal that it must get.
type WrongRequest struct {
	ID         string // stored in captures, and printed in a matrix's JSON
	Name       string
	Eras       []mcp.Era
	Capability string // that the server must declare
	OnlyModern bool   // a server with both eras may take it for a legacy request

	Method  string // "" for an ordinary request that has just worked, such as tools/list
	Params  rawjson.Value
	Meta    rawjson.Object    // changes to _meta; an absent value removes an entry
	Headers map[string]string // changes to the HTTP headers; an empty value removes one

	codes  []int // the lawful error codes; nil for any
	status int   // the lawful HTTP status; 0 for any
	fix    string
}

var (
	inModern = []mcp.Era{mcp.EraModern}
	inLegacy = []mcp.Era{mcp.EraLegacy}

	invalidParams  = []int{mcp.CodeInvalidParams}
	headerMismatch = []int{mcp.CodeHeaderMismatch}
)

// WrongRequests are sent in this order. Of the entries with one ID, the first that applies is sent.
var WrongRequests = []WrongRequest{
	{
		ID: "unknown-method", Name: "unknown method", Eras: inModern, Method: unknownMethod,
		codes: []int{mcp.CodeMethodNotFound}, status: http.StatusNotFound,
		fix: "Refuse an unknown method with the error -32601, and over HTTP with status 404.",
	},
	{
		ID: "unknown-method", Name: "unknown method", Eras: inLegacy, Method: unknownMethod,
		codes: []int{mcp.CodeMethodNotFound},
		fix:   "Refuse an unknown method with the error -32601.",
	},
	{
		ID: "unknown-tool", Name: "unknown tool", Eras: Eras, Capability: "tools",
		Method: mcp.CallTool, Params: unknownTool,
		codes: invalidParams,
		fix:   "Look up the tool's name first, and refuse an unknown one with the error -32602.",
	},
	{
		ID: "unknown-resource", Name: "unknown resource", Eras: inModern, Capability: "resources",
		Method: mcp.ReadResource, Params: unknownResource,
		codes: invalidParams,
		fix:   "Refuse a resource that does not exist with the error -32602.",
	},
	{
		ID: "unknown-resource", Name: "unknown resource", Eras: inLegacy, Capability: "resources",
		Method: mcp.ReadResource, Params: unknownResource,
		codes: []int{mcp.CodeResourceNotFound, mcp.CodeInvalidParams},
		fix:   "Refuse a resource that does not exist with the error -32002 or -32602.",
	},
	{
		ID: "unknown-prompt", Name: "unknown prompt", Eras: Eras, Capability: "prompts",
		Method: mcp.GetPrompt, Params: unknownPrompt,
		codes: invalidParams,
		fix:   "Refuse an unknown prompt with the error -32602.",
	},
	{
		ID: "unknown-cursor", Name: "unknown cursor", Eras: Eras, Capability: "tools",
		Method: mcp.ListTools, Params: `{"cursor":"` + UnknownName + `"}`,
		codes: invalidParams,
		fix:   "Refuse a cursor that the server did not issue with the error -32602.",
	},
	{
		ID: "unknown-version", Name: "unknown version", Eras: inModern,
		Meta:  rawjson.Object{{Key: mcp.MetaVersion, Value: rawjson.Quote(unknownModernVersion)}},
		codes: []int{mcp.CodeUnsupportedVersion}, status: http.StatusBadRequest,
		fix: "Refuse an unsupported version with the error -32022, and over HTTP with status 400. " +
			"List the server's versions in data.supported.",
	},
	{
		ID: "no-capabilities", Name: "no capabilities in _meta", Eras: inModern,
		Meta:  rawjson.Object{{Key: mcp.MetaCapabilities}},
		codes: invalidParams, status: http.StatusBadRequest, fix: fixMeta,
	},
	{
		ID: "no-meta", Name: "no _meta", Eras: inModern, OnlyModern: true,
		Meta:   rawjson.Object{{Key: mcp.MetaVersion}, {Key: mcp.MetaCapabilities}, {Key: mcp.MetaClientInfo}},
		codes:  []int{mcp.CodeInvalidParams, mcp.CodeHeaderMismatch, mcp.CodeUnsupportedVersion},
		status: http.StatusBadRequest, fix: fixMeta,
	},
	{
		ID: "wrong-method-header", Name: "wrong Mcp-Method", Eras: inModern,
		Headers: map[string]string{mcp.HeaderMethod: unknownMethod},
		codes:   headerMismatch, status: http.StatusBadRequest, fix: fixMirroredHeaders,
	},
	{
		ID: "no-method-header", Name: "no Mcp-Method", Eras: inModern,
		Headers: map[string]string{mcp.HeaderMethod: ""},
		codes:   headerMismatch, status: http.StatusBadRequest, fix: fixMirroredHeaders,
	},
	wrongNameHeader("resources", mcp.ReadResource, unknownResource),
	wrongNameHeader("prompts", mcp.GetPrompt, unknownPrompt),
	wrongNameHeader("tools", mcp.CallTool, unknownTool),
	{
		ID: "wrong-version-header", Name: "wrong MCP-Protocol-Version", Eras: inModern,
		Headers: map[string]string{mcp.HeaderVersion: unknownModernVersion},
		codes:   []int{mcp.CodeHeaderMismatch, mcp.CodeUnsupportedVersion},
		status:  http.StatusBadRequest, fix: fixMirroredHeaders,
	},
	{
		ID: "no-version-header", Name: "no MCP-Protocol-Version", Eras: inModern,
		Headers: map[string]string{mcp.HeaderVersion: ""},
		codes:   headerMismatch, status: http.StatusBadRequest, fix: fixMirroredHeaders,
	},
	{
		ID: "wrong-version-header", Name: "wrong MCP-Protocol-Version", Eras: inLegacy,
		Headers: map[string]string{mcp.HeaderVersion: UnknownLegacyVersion},
		status:  http.StatusBadRequest,
		fix:     "Refuse an unsupported MCP-Protocol-Version with HTTP 400.",
	},
	{
		ID: "unknown-session", Name: "unknown session id", Eras: inLegacy,
		Headers: map[string]string{mcp.HeaderSession: UnknownName},
		status:  http.StatusNotFound,
		fix:     "Refuse an unknown or ended session with HTTP 404. Only that status makes a client start a new session.",
	},
	{
		ID: "no-session", Name: "no session id", Eras: inLegacy,
		Headers: map[string]string{mcp.HeaderSession: ""},
		status:  http.StatusBadRequest,
		fix:     "If the server needs its sessions, refuse a request without Mcp-Session-Id with HTTP 400.",
	},
	{
		ID: "foreign-origin", Name: "foreign Origin", Eras: Eras,
		Headers: map[string]string{"Origin": foreignOrigin},
		status:  http.StatusForbidden,
		fix:     "Refuse with HTTP 403 a request whose Origin header is not on your list of allowed origins.",
	},
	{ // It comes last, since it takes a connection of its own.
		ID: "unknown-version", Name: "unknown version", Eras: inLegacy, Method: mcp.Initialize,
		fix: "If initialize asks for a version that the server lacks, answer with the server's newest version.",
	},
}

func wrongNameHeader(capability, method string, params rawjson.Value) WrongRequest {
	return WrongRequest{
		ID: "wrong-name-header", Name: "wrong Mcp-Name", Eras: inModern, Capability: capability,
		Method: method, Params: params, Headers: map[string]string{mcp.HeaderName: UnknownName + "-either"},
		codes: headerMismatch, status: http.StatusBadRequest, fix: fixMirroredHeaders,
	}
}

// findWrongRequest returns nil for an ID that only a later mcparley knows.
func findWrongRequest(id string, era mcp.Era) *WrongRequest {
	for i, request := range WrongRequests {
		if request.ID == id && slices.Contains(request.Eras, era) {
			return &WrongRequests[i]
		}
	}
	return nil
}

func (w *WrongRequest) testsOrigin() bool { return w.Headers["Origin"] != "" }
