// Package mcp holds the facts of MCP and JSON-RPC that several packages need:
// versions, keys, methods, error codes, and how messages are built, told apart and paired.
package mcp

// Prefix starts the identifiers of official extensions and the reserved _meta keys.
const Prefix = "io.modelcontextprotocol/"

// The newest revision of each era.
const (
	Modern = "2026-07-28"
	Legacy = "2025-11-25"
)

// FirstWithVersionHeader is the first revision that requires the header MCP-Protocol-Version.
const FirstWithVersionHeader = "2025-06-18"

// Versions lists every revision that mcparley speaks, newest first.
var Versions = []string{Modern, Legacy, "2025-06-18", "2025-03-26", "2024-11-05"}

// IsModern reports whether a revision carries its metadata on each request. Revisions are dates, and sort as text.
func IsModern(version string) bool { return version >= Modern }

// Reserved keys of _meta.
const (
	MetaVersion      = Prefix + "protocolVersion"
	MetaCapabilities = Prefix + "clientCapabilities"
	MetaClientInfo   = Prefix + "clientInfo"
	MetaServerInfo   = Prefix + "serverInfo"
	MetaLogLevel     = Prefix + "logLevel"
	MetaSubscription = Prefix + "subscriptionId"
	MetaRelatedTask  = Prefix + "related-task"
)

// Extensions that the code knows by name, and the media type of an App's view.
const (
	UI                = Prefix + "ui"
	Tasks             = Prefix + "tasks"
	ClientCredentials = Prefix + "oauth-client-credentials"
	EnterpriseManaged = Prefix + "enterprise-managed-authorization"
	AppMIME           = "text/html;profile=mcp-app"
)

// Methods.
const (
	Discover      = "server/discover"
	Initialize    = "initialize"
	Initialized   = "notifications/initialized"
	Ping          = "ping"
	Cancelled     = "notifications/cancelled"
	Progress      = "notifications/progress"
	Log           = "notifications/message"
	SetLogLevel   = "logging/setLevel"
	Listen        = "subscriptions/listen"
	ListTools     = "tools/list"
	CallTool      = "tools/call"
	ListResources = "resources/list"
	ListTemplates = "resources/templates/list"
	ReadResource  = "resources/read"
	ListPrompts   = "prompts/list"
	GetPrompt     = "prompts/get"
	Elicit        = "elicitation/create"
	Sample        = "sampling/createMessage"
	ListRoots     = "roots/list"
	GetTask       = "tasks/get"
	UpdateTask    = "tasks/update"
	CancelTask    = "tasks/cancel"
	TaskChanged   = "notifications/tasks"

	CompleteArgument    = "completion/complete"
	Subscribe           = "resources/subscribe"
	Unsubscribe         = "resources/unsubscribe"
	ToolsChanged        = "notifications/tools/list_changed"
	ResourcesChanged    = "notifications/resources/list_changed"
	PromptsChanged      = "notifications/prompts/list_changed"
	RootsChanged        = "notifications/roots/list_changed"
	ResourceUpdated     = "notifications/resources/updated"
	ListenAcknowledged  = "notifications/subscriptions/acknowledged"
	ElicitationComplete = "notifications/elicitation/complete"

	// Core tasks of 2025-11-25 only.
	ListTasks  = "tasks/list"
	TaskResult = "tasks/result"
	TaskStatus = "notifications/tasks/status"
)

// Values of resultType.
const (
	Complete      = "complete"
	InputRequired = "input_required"
	TaskHandle    = "task"
)

// Error codes.
const (
	CodeParseError         = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternalError      = -32603
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022

	CodeResourceNotFound       = -32002 // until 2025-11-25
	CodeURLElicitationRequired = -32042 // only in 2025-11-25
)

// A Listing is a method that lists what a server offers.
type Listing struct {
	Method     string
	Capability string // the server capability that promises it
	Key        string // the member of the result that holds the items
	Identity   string // the member that tells items apart
	Noun       string
}

// Listings are the core's list methods.
var Listings = []Listing{
	{ListTools, "tools", "tools", "name", "tool"},
	{ListResources, "resources", "resources", "uri", "resource"},
	{ListTemplates, "resources", "resourceTemplates", "uriTemplate", "template"},
	{ListPrompts, "prompts", "prompts", "name", "prompt"},
}

// ListingOf returns the listing that a method gives.
func ListingOf(method string) (Listing, bool) {
	for i := range Listings {
		if Listings[i].Method == method {
			return Listings[i], true
		}
	}
	return Listing{}, false
}
