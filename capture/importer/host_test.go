package importer

import (
	"io"
	"strings"
	"testing"
)

var hostShorthands = strings.NewReplacer(
	"$cursor ", "2026-05-04 08:00:00.000 ",
	"$code ", `2026-05-04T08:00:00.000Z [DEBUG] MCP server "a": `,
	"$unexpected", "[info] Server transport closed unexpectedly, this is likely due to the process exiting early.",
)

func TestHostsOwnWords(t *testing.T) {
	const answered = "$desktop client: {$init,\"id\":0}\n$desktop server: {$ok,\"id\":0}\n"
	for _, c := range []struct{ name, log, want, words string }{
		{"Desktop's tail", "$host $unexpected\n$host [error] Server disconnected. For help", "logged-error", "exiting early"},
		{
			"the server closes first",
			answered + "$host [info] Server transport closed\n$host [info] Client transport closed\n$host $unexpected",
			">initialize:0 <0 logged-error", "unexpectedly",
		},
		{
			"Desktop gives up",
			"$desktop client: {$init,\"id\":0}\n$desktop client: method=\"notifications/cancelled\"",
			">initialize:0 >cancelled? logged-error", "timed out",
		},
		{
			"mcp-remote in Desktop",
			answered + "[7] Error from remote server: Error: no stream\n    at open (a.js:1:1) {\n  code: 409\n}\nbye",
			">initialize:0 <0 stderr logged-error stderr", "no stream code: 409",
		},
		{
			"mcp-remote alone",
			"[7] Using transport strategy: http-first\n[7] Received error: HTTP 404\n[7] Connected to remote server using SSE",
			"stderr stderr logged-error connected", "HTTP 404",
		},
		{
			"a crash after VS Code connected",
			"$editor Discovered 2 tools\n$editor Connection state: Error Process exited with code 3",
			"connected logged-error", "code 3",
		},
		{
			"an SSE event is no line of stdout",
			"$editor 405 status sending message to http://a.example, will attempt to fall back to legacy SSE\n" +
				`$editor Failed to parse message: "/m"`,
			"note logged-error", "/m",
		},
		{"a log without its first digit", "026-05-04 08:00:00.000 [info] Connection state: Error no", "logged-error", "no"},
		{
			"Cursor with two servers",
			"$cursor [info] ides: Starting new stdio process with command: tides --token made-up-key-1\n" +
				"$cursor [error] ides: Error: no module\n$cursor [info] moon: Found 2 tools\n" +
				"$cursor [error] ides: Error in MCP: Client closed\n$cursor [error] ides: No server info found",
			"note stderr 1connected logged-error", "Error: no module",
		},
		{
			"Cursor sees noise",
			`$cursor [error] Client error for command Unexpected token 'H', "Hello" is not valid JSON`, `<"Hello"`, "",
		},
		{
			"Claude Code's debug log",
			"[ERROR] MCP server \"a\" Server stderr: one\ntwo\n[DEBUG] other\nthree\n" +
				"$code HTTP Connection failed after 9ms: [\n  {\"code\": \"invalid_type\"}\n]",
			"stderr stderr logged-error", "invalid_type",
		},
		{
			"Claude Code's array",
			"[\n {\n  \"error\": \"Server stderr: one\\ntwo\\n\",\n  \"cwd\": \"/\"\n },\n" +
				" {\n  \"debug\": \"Connection failed: http://a.example/?key=made-up-key-1\"\n }\n]",
			"stderr stderr logged-error", "a.example",
		},
		{
			"the Inspector's console",
			"New SSE connection\nError in /sse route: SseError\n    at f (a.js:1:1) {\n  code: 404\n}\nNew SSE connection\nbye",
			"logged-error", `SseError code: 404 }"`,
		},
		{"an error without its prefix", "It says:\nError: spawn npx ENOENT\nAny idea?", "logged-error", "spawn npx"},
		{"an error beside a message", "MCP error -32000: closed\n{$list,\"id\":1}", ">tools/list:1", ""},
		{"an exit is the first frame", "$editor Connection state: Error Process exited with code 3", "exit", `"code":3`},
		{
			"Desktop's log ends at the close",
			"$desktop client: {$init,\"id\":0}\n$host [info] Server transport closed",
			">initialize:0 logged-error", "transport closed",
		},
		{
			"Python's client is refused",
			"Connecting to StreamableHTTP endpoint: http://a.example/m\n" +
				`HTTP Request: POST http://a.example/m/ "HTTP/1.1 406 Not Acceptable"`,
			"logged-error", "406",
		},
		{
			"Python's client sees noise",
			"Failed to parse JSONRPC message from server\nTraceback (most recent call last):\n" +
				"  Invalid JSON: expected value [type=json_invalid, input_value='Hello', input_type=str]",
			`<"Hello"`, "",
		},
		{
			"a message of Python's that is cut",
			"SSE message: root=JSONRPCResponse(jsonrpc='2.0', id=1, result={})\nSSE message: root=JSONRPCResponse(id=",
			"<1 gap", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := shorthands.Replace(hostShorthands.Replace(c.log))
			coloured := "\x1b[32m" + strings.ReplaceAll(log, "\n", "\x1b[0m\n\x1b[32m")
			for _, text := range []string{log, coloured, strings.ReplaceAll(log, "] ", "]\u00a0")} {
				if got := sketch(t, text); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			}
			if got := converted(t, log); !strings.Contains(got, c.words) {
				t.Errorf("no %q in %s", c.words, got)
			}
		})
	}
}

func TestAHealthyLogSaysHowToGetMore(t *testing.T) {
	for _, c := range []struct{ want, log string }{
		{"Debug or Trace", "$editor Discovered 3 tools\n$editor Connection state: Stopped"},
		{`"Error: bad token=[redacted]"`, "$editor [server stderr] Error: bad token=made-up-key-1"},
		{"whole log", "$host [info] Initializing server...\n$host [info] Shutting down server...\n$host $unexpected"},
		{"wrap NAME", "$cursor [info] Cleaning up\n$cursor [error] Error in MCP: Client closed"},
		{"wrap NAME", "$code Successfully connected in 7ms\n[ERROR] MCP server \"a\" Server stderr: ready"},
		{"check URL", "New STDIO connection request\nReceived POST message for sessionId 1"},
		{"check URL", "[7] Using transport strategy: http-first\n[7] Connected to remote server using SSE"},
		{"logging.DEBUG", "INFO:mcp.client.sse:Connecting to SSE endpoint: http://a.example/sse"},
	} {
		_, err := convertAll(io.Discard, strings.NewReader(shorthands.Replace(hostShorthands.Replace(c.log))))
		if err == nil || !strings.Contains(err.Error(), "no error") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.log, err, c.want)
		}
	}
}

func TestPythonMessages(t *testing.T) {
	const want = `{"jsonrpc":"2.0","id":1,"error":{"code":-1,"message":"it's é\n","data":[1.5e-07,true,null,{"a":"b"}]}}`
	const fields = `ErrorData(code=-1, message='it\'s \xe9\n', other=None, data=[1.5e-07, True, None, {'a': Url('b')}])`
	for _, text := range []string{
		"root=JSONRPCError(jsonrpc='2.0', id=1, error=" + fields + ")",
		"jsonrpc='2.0' id=1 error=" + fields,
		"SessionMessage(message=JSONRPCMessage(root=JSONRPCError(jsonrpc='2.0', id=1, error=" + fields + ")), metadata=None)",
		"root=JSONRPCError(\n  jsonrpc='2.0',\n  id=1,  # the first\n  error=" + fields + "\n)",
	} {
		if got, ok := parsePythonMessage(text); string(got) != want || !ok {
			t.Errorf("%s: got %s", text, got)
		}
	}
	tooDeep := "root=" + strings.Repeat("[", 100_000)
	for _, text := range []string{"", "root=A(jsonrpc='2.0', id='1", tooDeep, "root=A(id=1)"} {
		if got, ok := parsePythonMessage(text); ok {
			t.Errorf("%.40s: got %s", text, got)
		}
	}
}
