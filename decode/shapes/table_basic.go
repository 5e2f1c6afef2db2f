package shapes

import "github.com/mcparley/mcparley/internal/lib/mcp"

// What every message may carry, and what the two sides say of themselves.

var meta = &object{otherKeys: checkMetaKey, fields: []field{
	optional("traceparent", lenient{traceParent, Tolerated}).in(modern),
	optional("tracestate", lenient{keyValueList, Tolerated}).in(modern),
	optional("baggage", lenient{keyValueList, Tolerated}).in(modern),
	optional(mcp.MetaRelatedTask, objectOf(required("taskId", text))).in(lastLegacy),
}}

// itemMeta is the _meta of a tool, a resource, a content block and the like.
var itemMeta = optional("_meta", meta).in(since(v20250618))

var requestMeta = meta.with(
	optional("progressToken", identifier),
	required(mcp.MetaVersion, text).in(modern),
	required(mcp.MetaCapabilities, inEachRequest(clientCapabilities)).in(modern),
	optional(mcp.MetaClientInfo, inEachRequest(implementation)).in(modern),
	optional(mcp.MetaLogLevel, logLevel).in(modern),
)

var request = objectOf(
	optional("_meta", requestMeta).in(legacy),
	required("_meta", requestMeta).in(modern),
)

var notification = objectOf(optional("_meta", meta.with(optional(mcp.MetaSubscription, identifier).in(modern))))

var resultMeta = meta.with(optional(mcp.MetaServerInfo, implementation).in(modern))

var result = objectOf(
	optional("_meta", resultMeta),
	required("resultType", text).in(modern),
)

var cacheableResult = result.with(
	required("ttlMs", count).in(modern),
	required("cacheScope", oneOf("public", "private")).in(modern),
)

var (
	logLevel = oneOf("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
	role     = oneOf("user", "assistant")
	title    = optional("title", text).in(since(v20250618))
)

var icons = optional("icons", arrayOf(objectOf(
	required("src", link).mistakenAs("url"),
	optional("mimeType", text),
	optional("sizes", texts),
	optional("theme", oneOf("light", "dark")),
))).in(since(v20251125))

var implementation = objectOf(
	required("name", text),
	required("version", text),
	title,
	icons,
	optional("description", text).in(since(v20251125)),
	optional("websiteUrl", link).in(since(v20251125)),
)

var listChanged = optional("listChanged", boolean)

// The legacy schemas do not list extensions, but the extensions' own texts put them there.
var capabilities = objectOf(
	optional("experimental", dictionaryOf(anyObject)),
	optional("extensions", dictionaryOf(anyObject)),
)

var clientCapabilities = capabilities.with(
	optional("roots", objectOf(listChanged.in(legacy))),
	optional("sampling", objectOf(
		optional("context", anyObject).in(since(v20251125)),
		optional("tools", anyObject).in(since(v20251125)),
	)),
	optional("elicitation", objectOf(
		optional("form", anyObject).in(since(v20251125)),
		optional("url", anyObject).in(since(v20251125)),
	)).in(since(v20250618)),
	coreTasksCapability(
		optional("sampling", objectOf(optional("createMessage", anyObject))),
		optional("elicitation", objectOf(optional("create", anyObject))),
	),
)

var serverCapabilities = capabilities.with(
	optional("tools", objectOf(listChanged)),
	optional("prompts", objectOf(listChanged)),
	optional("resources", objectOf(listChanged, optional("subscribe", boolean))),
	optional("logging", anyObject),
	optional("completions", anyObject).in(since(v20250326)),
	coreTasksCapability(optional("tools", objectOf(optional("call", anyObject)))),
)

type errorShape struct {
	in   revisions
	body *object
}

// errorShapes leaves out -32021, whose data the rules on negotiation judge.
var errorShapes = map[int]errorShape{
	mcp.CodeUnsupportedVersion: {modern, objectOf(required("data", objectOf(
		required("supported", texts),
		required("requested", text),
	)))},
	mcp.CodeURLElicitationRequired: {lastLegacy, objectOf(required("data", objectOf(
		required("elicitations", arrayOf(urlElicitation)),
	)))},
}
