package importer

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// convertAll converts a log to its end in one step. The header that it returns replaces the one written.
func convertAll(out io.Writer, log io.Reader) (capture.Header, error) {
	text, err := openText(log)
	if err != nil {
		return capture.Header{}, err
	}
	conv := newConverter(out)
	err = text.convert(conv)
	return conv.currentHeader(), err
}

// sketch converts a log and gives each frame as a word, such as "1>ping:7" for a request on connection 1, or "<7?"
// for a bodiless reply.
func sketch(t *testing.T, log string) string {
	t.Helper()
	var out strings.Builder
	header, err := convertAll(&out, strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	if all := out.String() + string(rawjson.Marshal(header)); strings.Contains(all, "made-up-key") {
		t.Errorf("a credential was kept:\n%s", all)
	}
	var words []string
	for _, line := range strings.Split(strings.TrimSpace(out.String()), "\n")[1:] {
		record, err := rawjson.Parse(line)
		if err != nil {
			words = append(words, "damaged")
			continue
		}
		senders := map[string]string{"client": ">", "server": "<", "stderr": "stderr"}
		word := string(record.Get("conn")) + senders[record.Get("from").Text()] + record.Get("event").Text()
		switch message := record.Get("msg"); {
		case message.Exists():
			word += strings.Trim(message.Get("method").Text()+":"+string(message.Get("id")), ":")
		case record.Get("http").Exists():
			word += record.Get("http", "method").Text() + string(record.Get("http", "status"))
		case record.Get("from").Text() == "server":
			word += string(record.Get("text"))
		}
		if record.Get("bodiless").IsTrue() {
			word += "?"
		}
		words = append(words, strings.ReplaceAll(word, "notifications/", ""))
	}
	return strings.Join(words, " ")
}

func TestSamples(t *testing.T) {
	for name, want := range map[string]string{
		"desktop.log": ">initialize:0 stderr <0 >initialized >tools/list:1 <1? >tools/call:2? <2 " +
			"close 1>initialize:0 1<0",
		"desktop-combined.log": ">initialize:0? 1>initialize:0? 1<0? <0? >initialized? " +
			">tools/call:1? 1>tools/call:1? <1? 1<1?",
		"vscode.log":             ">initialize:1 >POST <200 <1 close 1>initialize:1 1<1",
		"gosdk.log":              "stderr >initialize:1 <1 >initialized >tools/call:2 <elicitation/create:0 >0 <2 close",
		"python.log":             ">initialize:0 connected <0 >initialized >tools/call:1 <1",
		"bare.jsonl":             ">initialize:0 <0 >initialized >tools/call:1 <ping:1 >1 <elicitation/create:0 >0 <1",
		"pasted.md":              `>initialize:1 <1 >tools/list:1 >tools/call:"1#2" <1 <"1#2" gap <1?`,
		"inspector.json":         ">initialize:0 <0 >tools/call:1 <elicitation/create:0 >0 <1 note",
		"inspector-network.json": ">server/discover:0 <401 >POST < >server/discover:0 <200 <0 >tools/call:1 <1",
		"browser.har": ">initialize:0 <0 >initialized <202 >tools/call:1 <200 <elicitation/create:0 >0 <202 <1 " +
			">tools/call:2 <200 gap",
		"mcpsnoop.jsonl": ">initialize:1 <1 stderr >initialized 1>server/discover:1 1<1 1>tools/call:2 1<2? 1gap 1<3",
	} {
		t.Run(name, func(t *testing.T) {
			log := sample(t, name)
			forms := map[string]string{
				"plain": log, "gzipped": gzipped(log), "Windows": "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n"),
				"CR": strings.ReplaceAll(log, "\n", "\r"), "converted twice": strings.ReplaceAll(log, "\n", "\r\r\n"),
				"quoted": "> " + strings.ReplaceAll(strings.TrimSpace(log), "\n", "\n> "),
			}
			// Bare messages in a fence are read as examples.
			if name != "bare.jsonl" && name != "pasted.md" {
				forms["in a report"] = "[Config](x):\n```\n{\"mcpServers\":{}}\n```\nLog:\n```json\n" + log +
					"\n```\nAny idea?\n```\n{\"a\":\n```\n"
				forms["quoted in a report"] = "It fails.\n\n" + forms["quoted"] + "\n\nAny idea?\n"
			}
			if name != "gosdk.log" { // It starts with stderr, which cannot be told from more prose.
				forms["after a prompt"] = "$ cat " + name + "\n" + log
				forms["after an introduction"] = "It fails.\n**The log:**\n\n" + log
			}
			for form, text := range forms {
				if got := sketch(t, text); got != want {
					t.Errorf("%s:\ngot  %s\nwant %s", form, got, want)
				}
			}
		})
	}
}

const (
	header = `{"mcparley":1,"started":"2026-05-04T08:00:00Z","transport":"stdio"}` + "\n"
	ping   = `{"t":5,"from":"client","msg":{"jsonrpc":"2.0","id":1,"method":"ping"}}` + "\n"
)

// shorthands keep the logs of TestQuirks short.
var shorthands = strings.NewReplacer(
	"$desktop ", "2026-05-04T08:00:00.000Z [a] [info] Message from ",
	"$host ", "2026-05-04T08:00:00.000Z [a] ",
	"$editor ", "2026-05-04 08:00:00.000 [info] ",
	"$init", `"jsonrpc":"2.0","method":"initialize","params":{"protocolVersion":"2025-11-25"}`,
	"$list", `"jsonrpc":"2.0","method":"tools/list"`,
	"$ok", `"jsonrpc":"2.0","result":{}`,
	"$snoop", `"session_id":"s","transport":"http"`,
)

func TestQuirks(t *testing.T) {
	fetch := func(second int, method, address, body string, status int, stream string) string {
		return fmt.Sprintf(`{"startedDateTime":"2026-05-04T08:00:0%dZ","time":1,"request":{"method":%q,`+
			`"url":"http://a.example%s","postData":{"text":%q}},`+
			`"response":{"status":%d,"content":{"mimeType":"text/event-stream","text":%q}}}`,
			second, method, address, shorthands.Replace(body), status, shorthands.Replace(stream))
	}
	har := func(entries ...string) string { return `{"log":{"entries":[` + strings.Join(entries, ",") + `]}}` }
	for _, c := range []struct{ name, log, want string }{
		{
			"a cut takes the request's id",
			"$desktop client: {$init,\"id\":0}\n" +
				"$desktop client: {\"method\":\"tools/call\",\"params\":{\"id\":9,\"na...[9 chars truncated]",
			">initialize:0 gap >tools/call:1?",
		},
		{
			"a cut takes the reply's id",
			"$desktop client: {$list,\"id\":4}\n$desktop server: {\"result\":{\"tools\":[[9 chars truncated]",
			">tools/list:4 <4?",
		},
		{"the log ends in a message", "$desktop server: {\"jsonrpc\":\"2.0\",\"id\":3,\"result\":{\"a", "<3?"},
		{"a summary with a string id", `$desktop client: method="ping" id="a b"`, `>ping:"a b"?`},
		{
			"the host could not parse stdout",
			"$desktop client: {$list,\"id\":1}\n" +
				"$host [error] Unexpected token 'H', \"Hello worl\"... is not valid JSON {\"stack\":\"x\"}",
			`>tools/list:1 <"Hello worl…"`,
		},
		{
			"the launch before closes late",
			"$desktop client: {$init,\"id\":0}\n$host [info] Server transport closed\n$desktop client: {$list,\"id\":1}",
			">initialize:0 >tools/list:1",
		},
		{
			"VS Code saw noise and an exit",
			"$editor [editor -> server] {$list,\"id\":1}\n$editor Failed to parse message: \"Hi\\n\"\n" +
				"$editor Connection state: Error Process exited with code 3",
			`>tools/list:1 <"Hi" exit`,
		},
		{
			"VS Code logged only a crash",
			"$editor Starting server a\n$editor [server stderr] no module\n" +
				"$editor Connection state: Error Process exited with code 1",
			"stderr exit",
		},
		{
			"a server dies at its start",
			"$desktop client: {$init,\"id\":0}\nno module\n$host [info] Server transport closed\n" +
				"$host [info] Server transport closed unexpectedly, this is",
			">initialize:0 stderr logged-error",
		},
		{
			"a server that had answered goes",
			"$desktop client: {$init,\"id\":0}\n$desktop server: {$ok,\"id\":0}\n$host [info] Client transport closed\n" +
				"$host [info] Server transport closed unexpectedly, this is",
			">initialize:0 <0 close",
		},
		{
			"only the end of a launch",
			"$host [info] Server started and connected successfully\n$host [error] spawn npx ENOENT",
			"logged-error",
		},
		{
			"brackets in a server's name",
			"2026-05-04T08:00:00.000Z [a [dev]] [info] Message from client: method=\"ping\" id=1",
			">ping:1?",
		},
		{
			"ids start again",
			"write: {$init,\"id\":1}\nread: {$ok,\"id\":1}\nread: {\"id\":1,\"result\":{\"capabilities\":{}}}\n" +
				"write: {$init,\"id\":1}",
			">initialize:1 <1 1>initialize:1 1<1",
		},
		{"an earlier launch's reply stays", "read: {$ok,\"id\":1}\nwrite: {$init,\"id\":1}", "<1 >initialize:1"},
		{"an array", `[{$list,"id":1},{$ok,"id":1},]`, ">tools/list:1 <1"},
		{"a reused id on the wire stays", "{$list,\"id\":1}\n{$list,\"id\":1}", ">tools/list:1 >tools/list:1"},
		{
			"a cut line costs only itself",
			"{$list,\"id\":1}\n{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"a\":\n{$list,\"id\":2}",
			">tools/list:1 <1? >tools/list:2",
		},
		{
			"a quoted example after a config",
			"{\"mcpServers\": {}}\n> {\n> \u00a0\u00a0$list, \"id\": 1\n> }",
			">tools/list:1",
		},
		{
			"examples without envelopes",
			"{\n\"method\":\"initialize\"}\n{\n\"result\":{\"protocolVersion\":\"x\"}}",
			`>initialize:"example" <"example"`,
		},
		{
			"a server's ping in fenced traffic",
			"```\n{$list,\"id\":1}\n{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n{$ok,\"id\":1}",
			`>tools/list:1 <ping:"1#2" >"1#2"`,
		},
		{"a fenced capture", "```json\n" + header + ping + "```\n", ">ping:1"},
		{"prose after a fenced capture", "```\n" + header + ping + "```\nAny idea?\n", ">ping:1"},
		{
			"a log in two fences",
			"```\nwrite: {$list,\"id\":1}\n```\nand later\n```\nread: {$ok,\"id\":1}\nbye\n```",
			">tools/list:1 <1 stderr",
		},
		{"a server prints a fence", "write: {$list,\"id\":1}\n```\nno module", ">tools/list:1 stderr stderr"},
		{"the Inspector's logs", `[{"receivedAt":"2026-05-04T08:00:00Z","params":{"level":"info"}}]`, "<message"},
		{"the Inspector's console", `[{"timestamp":"2026-05-04T08:00:00Z","message":"ready"}]`, "stderr"},
		{
			"two clients with one id",
			`{$snoop,"seq":1,"direction":"c2s","conn_id":"a","raw":{$list,"id":1}}` + "\n" +
				`{$snoop,"seq":2,"direction":"c2s","conn_id":"b","raw":{$list,"id":1}}` + "\n" +
				`{$snoop,"seq":3,"direction":"s2c","conn_id":"a","status":401,"auth_challenge":"Bearer"}`,
			">tools/list:1 1>tools/list:1 <401",
		},
		{
			"HTTP+SSE without times",
			har(fetch(0, "GET", "/sse", "", 200,
				"event: endpoint\ndata: /post?s=1\n\ndata: {$ok,\"id\":1}\n\ndata: {$ok,\"id\":2}"),
				fetch(1, "POST", "/post?s=1", `{$init,"id":1}`, 202, ""), fetch(2, "POST", "/post?s=1", `{$list,"id":2}`, 202, "")),
			">GET <200 <200 >initialize:1 <202 <1 >tools/list:2 <202 <2",
		},
		{
			"a redirect and a cut event",
			har(fetch(0, "POST", "/m", `{$list,"id":1}`, 307, ""),
				fetch(1, "POST", "/m/", `{$list,"id":1}`, 200, `data: {"id":1,"result":{"to`)),
			">tools/list:1 <200 <1?",
		},
		{
			"a HAR that breaks off",
			strings.TrimSuffix(har(fetch(0, "POST", "/m", `{$list,"id":1}`, 500, "")), "]}}") + `,{"sta`,
			">tools/list:1 <500 gap",
		},
		{
			"stderr that looks like an export",
			`[{"timestamp":"2026-05-04T08:00:00Z","message":"ready"}]` + "\nwrite: {$list,\"id\":1}",
			"stderr >tools/list:1",
		},
		{"a quoted capture", "> " + header + "> " + ping + ">\n", ">ping:1"},
		{"text before a capture", "$ cat bug.jsonl\n" + header + ping, ">ping:1"},
		{"a capture without its header", ping + ping, ">ping:1 >ping:1"},
		{"captures in a row", header + ping + ping[:30] + header + ping + header + ping, ">ping:1 damaged 1>ping:1 2>ping:1"},
		{"gzip that breaks off", strings.TrimSuffix(gzipped(header+ping), "\x00"), ">ping:1 gap"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sketch(t, shorthands.Replace(c.log)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for log, want := range map[string]string{
		" \n":                         "empty",
		`{"mcpServers":{}}`:           "mcpsnoop's JSON Lines",
		"\x1f\x8bnot gzip":            "gzip",
		sample(t, "cursor.log"):       "Cursor shows that the server connected, and no error",
		sample(t, "claudecode.jsonl"): "Claude Code shows no error",
		`2026-05-04T08:00:00.000Z [DEBUG] MCP server "a": Starting`: "Claude Code",
		"2026-05-04 08:00:00.000 [info] Connection state: Running":  "Debug or Trace",
		`{"log":{"entries":[]}}`:                                    "none of its requests is MCP",
		`{"log":{"entries":[oops]}}`:                                "after byte 19",
		header + ping + `{"mcparley":7}`:                            `{"mcparley":7} has format version 7`,
	} {
		if _, err := convertAll(io.Discard, strings.NewReader(log)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", log, err, want)
		}
	}
	broken := errors.New("the disk broke")
	failing := io.MultiReader(strings.NewReader(header), iotest.ErrReader(broken))
	if _, err := convertAll(io.Discard, failing); !errors.Is(err, broken) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestGzipStopsAtItsLimit(t *testing.T) {
	const limit = 1 << 20
	for size, refused := range map[int]bool{limit: false, limit + 1: true} {
		s, err := newSource(strings.NewReader(gzipped(strings.Repeat("\n", size))), limit)
		if err != nil {
			t.Fatal(err)
		}
		if read, _ := io.Copy(io.Discard, s); read > limit || (s.err != nil) != refused {
			t.Errorf("%d bytes: read %d, with %v", size, read, s.err)
		}
	}
}

func TestJoinedFindsAHeaderAcrossReads(t *testing.T) {
	for padding := 256<<10 - 100; padding < 256<<10-50; padding++ {
		first := header + strings.Repeat(" ", padding)
		if Joined(strings.NewReader(first)) || !Joined(strings.NewReader(first+header)) {
			t.Fatalf("wrong after %d bytes", len(first))
		}
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func BenchmarkDesktop(b *testing.B) {
	log := strings.Repeat(sample(b, "desktop.log"), 1000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		if _, err := convertAll(io.Discard, strings.NewReader(log)); err != nil {
			b.Fatal(err)
		}
	}
}
