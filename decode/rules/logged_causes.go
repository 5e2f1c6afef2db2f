package rules

import (
	"slices"

	"github.com/mcparley/mcparley/capture"
)

// causeKind says which rule reports a cause.
type causeKind int

const (
	launchFailed causeKind = iota
	httpFailed
	messageRefused
	timedOut
	serverClosed
	otherError
)

// loggedCause is what some words in a host's error mean. Most are the words of Node or of an official SDK.
type loggedCause struct {
	kind    causeKind
	pattern string // matches whatever the case; an HTTP status is matched as "HTTP 404", however the host wrote it
	side    capture.Source
	message string
	fix     string

	severity       Severity // 0 for the rule's own
	severityInUse  Severity // if the server had answered before, and no request was waiting; 0 for no change
	isStep         bool     // it is a normal step if the server answers later
	endsAttempt    bool     // the host stops waiting, so a later timeout is that of another attempt
	standsAlone    bool     // it neither explains other errors, nor ends when the server answers
	isLeastTelling bool     // any other error says more, even an unknown one
}

const checkURL = "Run mcparley check with the server's URL, to see the whole exchange."

// loggedCauses are tried in order. Of several errors, the one with the earlier cause explains the others.
var loggedCauses = []*loggedCause{
	{
		kind: otherError, pattern: `^Tool '.*' failed after|^Tool call failed|^Error calling tool`,
		side: server, severity: Note, standsAlone: true,
		message: "A tool call failed.",
		fix:     "If the call was right, find this error in the server's log.",
	},
	{
		kind: otherError, pattern: `^Failed to set MCP server log level`, side: server, severity: Note, standsAlone: true,
		message: "The server refused logging/setLevel.",
		fix:     "Answer logging/setLevel, or do not advertise the logging capability.",
	},
	{
		kind: launchFailed, pattern: `spawn .*ENOENT|Executable not found|command .* (was )?not found`, side: client,
		message: "The host could not find the server's command.",
		fix: "Give the command's full path in the host's configuration, with its arguments apart in args. " +
			"A host that starts from the desktop does not have your shell's PATH. " +
			"On Windows, start npx as cmd /c npx. A cwd that does not exist gives the same error.",
	},
	{
		kind: launchFailed, pattern: `spawn (.* )?E(ACCES|PERM|NOEXEC|INVAL|NOTDIR|FTYPE)\b`, side: client,
		message: "The host found the server's command, but could not run it.",
		fix: "Make the file executable, or give its interpreter as the command. " +
			"On Windows, start a .cmd or .bat file with cmd /c.",
	},
	{
		kind: httpFailed, pattern: `Failed to open SSE stream|Maximum reconnection attempts`,
		side: server, severity: Warning, standsAlone: true,
		message: "The server refused the GET stream, so the host gets no notifications outside a request.",
		fix: "Answer GET with an event stream, or with 405 if the server has none. " +
			"After 409, check that the server forgets a session's stream when that stream closes.",
	},
	{
		kind: httpFailed, pattern: `SSE stream disconnected|Error reading from async stream`,
		side: server, severity: Note, standsAlone: true,
		message: "An event stream was cut off. The host usually opens it again.",
		fix:     "Send an SSE comment every 30 s or so, since hosts and gateways close a silent stream.",
	},
	{
		kind: httpFailed, pattern: `CERT_|certificate|SSL routines|wrong version number|EPROTO\b`, side: server,
		message: "The TLS connection to the server failed.",
		fix: "Check that the URL has the right scheme, http or https, and that the server sends its whole certificate " +
			"chain. For a private authority, set NODE_EXTRA_CA_CERTS or SSL_CERT_FILE for the host.",
	},
	{
		kind: httpFailed, pattern: `ENOTFOUND|EAI_AGAIN|getaddrinfo|Name or service not known`, side: client,
		message: "The server's host name was not found.",
		fix:     "Check the URL for a typing error, and any VPN or proxy that the name needs.",
	},
	{
		kind: httpFailed, pattern: `ECONNREFUSED|Connection ?refused|All connection attempts failed`, side: server,
		message: "Nothing listens at the server's address.",
		fix: "Start the server, and check the port. For localhost, try 127.0.0.1, since the host may use IPv6. " +
			"A server in a container must listen on 0.0.0.0 and publish its port.",
	},
	{
		kind: httpFailed, side: server, isStep: true,
		pattern: `session.{0,80}(not (be )?found|expired|terminated)|(no valid|missing|invalid|unknown) session|` +
			`Server not initialized|No transport found`,
		message: "The server does not know the host's session.",
		fix: "Connect again. If the server did not restart, store sessions where every worker can read them, " +
			"and check that a gateway passes the Mcp-Session-Id header.",
	},
	{
		kind: httpFailed, pattern: `dynamic client registration|registerClient`, side: server,
		message: "The sign-in failed, because the host could not register with the authorization server.",
		fix:     "Give the host a client id that is registered, or let the authorization server register clients.",
	},
	{
		kind: httpFailed, pattern: `Protected resource .* does not match`, side: server,
		message: "The sign-in failed, because the server's OAuth metadata names another URL.",
		fix:     "Set resource in the protected resource metadata to the URL that the host uses.",
	},
	{
		kind: httpFailed, pattern: `HTTP 5\d\d`, side: server,
		message: "The server, or a gateway in front of it, failed.",
		fix:     "Read the log of the server, and of any gateway in front of it.",
	},
	{
		kind: httpFailed, pattern: `HTTP 403|HTTP 421|Invalid (Host|Origin)`, side: server, isStep: true,
		message: "The server forbade the request.",
		fix:     "Check the token's scopes, the server's lists of allowed Host and Origin values, and any firewall.",
	},
	{
		kind: httpFailed, pattern: `HTTP 406|Not Acceptable`, side: client,
		message: "The server refused the host's Accept header.",
		fix:     "Send Accept: application/json, text/event-stream, and check that a gateway does not change it.",
	},
	{
		kind: httpFailed, pattern: `HTTP 429`, side: client,
		message: "The server limits the rate of requests.",
		fix:     "Wait and try again, or raise the limit.",
	},
	{
		kind: messageRefused, pattern: `Failed to parse message: "(https?:/)?/\S*"`, side: server,
		message: "The host took the address in the SSE endpoint event for a message, so it cannot send initialize.",
		fix: "Send the line \"event: endpoint\" before that address, and check that no gateway changes the stream. " +
			"Or serve Streamable HTTP, which has no such event.",
	},
	{
		kind: messageRefused, side: server,
		pattern: `Unexpected token '?<|(Unexpected|Invalid) content type|got 'text/html|Failed to parse message: "<`,
		message: "The server answered with something other than JSON-RPC, such as a web page.",
		fix:     "Check the URL: its path is often /mcp. A gateway may also answer with its sign-in page.",
	},
	{
		kind: messageRefused, pattern: `invalid JSON schema|^Tool \S+ (has invalid|failed validation)`,
		side: server, severity: Warning, standsAlone: true,
		message: "The host left out a tool whose schema it cannot use.",
	},
	{
		kind: messageRefused, pattern: `"code": ?"(invalid_union|unrecognized_keys)"`, side: server, standsAlone: true,
		message: "The server sent JSON that fits no form of message that the host knows.",
		fix: "Write JSON logs to stderr, and do not answer notifications. " +
			"Run mcparley check with the server's command or URL, to see the message.",
	},
	{
		kind: messageRefused, pattern: `"code": ?"invalid_\w+"|ZodError`, side: server, standsAlone: true,
		message: "The host refused an answer of the server, because a value has the wrong form.",
	},
	{
		kind: messageRefused, pattern: `unknown message ID|for an unknown token`,
		side: server, severity: Warning, standsAlone: true,
		message: "The server sent a response or progress for a request that was not waiting.",
		fix:     "Answer each request once, with its own id, and send no progress just before or after the answer.",
	},
	{
		kind: messageRefused, pattern: `Unexpected end of JSON input`, side: server, severity: Warning, standsAlone: true,
		message: "The server sent an empty line, or JSON that was cut short.",
		fix:     "Send each message whole, on one line. Write everything else to stderr.",
	},
	{
		kind: messageRefused, side: server,
		pattern: `not valid JSON|JSON at position|Failed to parse message|Error parsing \w+ (message|response)`,
		message: "The host could not parse what the server sent.",
	},
	{
		kind: messageRefused, pattern: `protocol version is not supported|Unsupported protocol version`, side: server,
		message: "The host and the server share no protocol version.",
		fix:     "Upgrade the older side. A server should answer initialize with the host's version, if it supports that.",
	},
	{
		kind: httpFailed, side: client, severity: Warning, isStep: true,
		pattern: `Please authorize|Waiting for authorization`,
		message: "The sign-in in the browser was not finished.",
		fix: "Sign in again, before the host's timeout ends the wait. " +
			"To see which step of the sign-in fails, run mcparley check with the server's URL.",
	},
	{
		kind: httpFailed, side: client, severity: Warning, isStep: true, endsAttempt: true,
		pattern: `HTTP 401|Unauthorized|Authentication required|invalid_(token|grant|client)|` +
			`token (is not active|(has |is )?expired)`,
		message: "The server did not accept the host's credentials, or the sign-in was not finished.",
		fix: "Sign in again, or send a token that the server accepts. " +
			"To see which step of the sign-in fails, run mcparley check with the server's URL.",
	},
	{
		kind: httpFailed, pattern: `HTTP 4([1-9]\d|0[^45])`, side: server, isStep: true,
		message: "The server refused the host's request.", fix: checkURL,
	},
	{
		kind: httpFailed, pattern: `HTTP 40[45]|Cannot (POST|GET) /`, side: client, isStep: true,
		message: "The server does not serve this transport at this URL.",
		fix: "Check the URL and the transport in the host's configuration. " +
			"Streamable HTTP is often at /mcp, and the older SSE transport at /sse.",
	},
	{
		kind: httpFailed, pattern: `fetch failed|Unable to connect|ECONNRESET|ETIMEDOUT|httpx\.Connect`, side: server,
		message: "The host could not reach the server.",
		fix:     "Check that the server is running, and any proxy or certificate. " + checkURL,
	},
	{
		kind: timedOut, pattern: `timed out|timeout triggered|Timeout\b`, side: server, severityInUse: Warning,
		message: "The server did not answer before the host's timeout.", fix: slowStartFix,
	},
	{
		kind: timedOut, pattern: `^Waiting for server to respond`, side: server, severity: Warning, isStep: true,
		message: "The server has not answered initialize.", fix: slowStartFix,
	},
	{
		kind: timedOut, pattern: `^Tool '.*' still running`, side: server, severity: Warning, isStep: true,
		message: "A tool call had no answer when the log ended.",
		fix:     "Check that the tool returns, and flushes its answer. For long work, send progress or run a task.",
	},
	{
		kind: serverClosed, side: server, severityInUse: Warning, isLeastTelling: true,
		pattern: `Connection closed|Client closed|transport closed|Server disconnected|\bexited\b|EPIPE|` +
			`Not connected|connection not established`,
		message: "The server exited, or closed the connection.",
	},
	{
		kind: otherError, side: server, severityInUse: Note, // It has no pattern, so it takes the rest.
		message: "The host logged an error about the server.",
	},
}

const slowStartFix = "A server that is starting must speak the host's transport, and end each message with a line " +
	"break and a flush. Install its package beforehand, and leave slow work until after initialize. " +
	"For a slow call, send progress or raise the host's timeout."

// showsSilence reports whether a cause says only that no answer came, so that the server's stderr may say why.
func (c *loggedCause) showsSilence() bool { return c.kind == serverClosed || c.kind == timedOut }

func (c *loggedCause) rank() int {
	if c.isLeastTelling {
		return len(loggedCauses)
	}
	return slices.Index(loggedCauses, c)
}
