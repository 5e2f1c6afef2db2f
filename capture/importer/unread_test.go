package importer

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/transform"
)

func converted(t *testing.T, log string) string {
	t.Helper()
	var out strings.Builder
	if _, err := convertAll(&out, strings.NewReader(log)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAnotherSpellingGivesTheSameCapture(t *testing.T) {
	const whole = `("(?:status|responseStatus|seq)": ?)(\d+)`
	const stamp = `("(?:startedDateTime|timestamp|ts)": ?"[\d-]+)T([\d:.]+)Z`
	structured := []string{"browser.har", "inspector-network.json", "mcpsnoop.jsonl"}
	for _, c := range []struct {
		pattern, spelling string
		samples           []string
	}{
		{whole, `$1$2.0`, structured},
		{whole, `$1"$2"`, structured},
		{whole, `$1${2}0e-1`, structured},
		{stamp, `$1 ${2}Z`, append(structured, "inspector.json")},
		{stamp, `${1}T$2+0000`, append(structured, "inspector.json")},
		{`("(?:time|duration)": ?)([\d.]+)`, `$1"$2"`, []string{"browser.har", "inspector.json"}},
		{`"timestamp": "2026-05-04T08:00:00.000Z"`, `"timestamp": 1777881600000`, []string{"inspector.json"}},
		{`("method": ?)"POST"`, `$1"post"`, []string{"browser.har", "inspector-network.json"}},
		{`"origin": "client"`, `"origin": "Client"`, []string{"inspector.json"}},
		{`"c2s"`, `"C2S"`, []string{"mcpsnoop.jsonl"}},
		{`"direction":"stderr"`, `"direction":"stderr","raw":null`, []string{"mcpsnoop.jsonl"}},
	} {
		for _, name := range c.samples {
			log := sample(t, name)
			respelt := regexp.MustCompile(c.pattern).ReplaceAllString(log, c.spelling)
			if respelt == log {
				t.Errorf("%s has no %s", name, c.pattern)
			}
			got := converted(t, respelt)
			want := converted(t, log)
			if got != want {
				t.Errorf("%s with %s:\ngot  %s\nwant %s", name, c.spelling, got, want)
			}
		}
	}
}

func TestAMessageIsReadOrLeavesAGap(t *testing.T) {
	const (
		list   = `{$list,"id":1}`
		reply  = `{$ok,"id":1}`
		asks   = `"postData":{"text":` + list + `}`
		answer = `"content":{"text":` + reply + `}`
		dated  = `"timestamp":"2026-05-04T08:00:00Z",`
		asked  = `{` + dated + `"direction":"request","message":` + list + `}`
		snoop  = `{"session_id":"s","seq":1,"direction":"c2s","raw":` + list + "}\n"
	)
	entry := func(request, response string) string {
		return `{"time":5,"request":{"method":"POST","url":"http://a.example/m",` + request + `},"response":{` + response +
			`}}`
	}
	har := func(entries ...string) string { return `{"log":{"entries":[` + strings.Join(entries, ",") + `]}}` }
	healthy := entry(asks, `"status":200,`+answer)
	for _, c := range []struct{ name, log, want string }{
		{"bodies as JSON, and no times", har(healthy, healthy), ">tools/list:1 <1 >tools/list:1 <1"},
		{"no status", har(entry(asks, answer)), ">tools/list:1 <1"},
		{"a reply and then a failure", har(entry(asks, `"status":0,"_error":"reset",`+answer)), ">tools/list:1 <1 fail"},
		{"a status that is no number", har(entry(asks, `"status":"n/a",`+answer)), "gap >tools/list:1 <1"},
		{"no request body", har(healthy, entry(`"headers":[]`, `"status":200,`+answer)), ">tools/list:1 <1 gap >POST <1"},
		{
			"a batch without its reply",
			har(entry(`"headers":{"Mcp-Method":"a"},"postData":{"text":[`+list+`]}`, `"status":200`)),
			"> <200 gap",
		},
		{
			"events without a media type",
			har(entry(asks, `"status":200,"content":{"text":"data: {\"id\":1,\"result\":{}}"}`)),
			">tools/list:1 <200 <1",
		},
		{
			"broken base64",
			har(entry(asks, `"status":500,"content":{"encoding":"Base64","text":"!"}`)),
			"gap >tools/list:1 <500",
		},
		{"two files joined", har(healthy) + "\n" + har(healthy), ">tools/list:1 <1 gap"},
		{"prose after a file", har(healthy) + "\nIs \"jsonrpc\": \"2.0\" needed?", ">tools/list:1 <1"},
		{
			"an export with a foreign entry",
			`{"log":{"_mcparley":{"header":{"mcparley":1}},"entries":[` + healthy + `]}}`,
			"gap",
		},
		{
			"a message as a string",
			`[{` + dated + `"direction":"request","message":"{\"id\":1,\"method\":\"tools/list\"}"}]`,
			">tools/list:1",
		},
		{"a message under another key", `[` + asked + `,{` + dated + `"Message":` + reply + `}]`, ">tools/list:1 gap"},
		{
			"two kinds of export in one",
			`[{` + dated + `"message":"ready"},{` + dated + `"method":"POST","url":"http://a.example","requestBody":` + list +
				`,"responseStatus":202}]`,
			">tools/list:1 <202 1stderr",
		},
		{
			"an unknown direction",
			snoop + `{"session_id":"s","seq":2,"direction":"in","raw":` + reply + `}`,
			">tools/list:1 gap",
		},
		{
			"a body under another key",
			snoop + `{"session_id":"s","seq":2,"direction":"s2c","Raw":` + reply + `}`,
			">tools/list:1 gap",
		},
		{"a line without its start", snoop + `"raw":` + reply + `}`, ">tools/list:1 gap"},
		{
			"Desktop after unended stderr",
			"$desktop client: " + list + "\n50%$desktop server: " + reply,
			">tools/list:1 gap stderr",
		},
		{
			"Desktop with another date",
			"$desktop client: " + list + "\n4.5.2026 8:00:00 [a] [info] Message from server: id=1 result",
			">tools/list:1 gap stderr",
		},
		{"Desktop without a line break", "$desktop client: " + list + "$desktop server: " + reply, ">tools/list:1 gap"},
		{
			"a server logs its messages",
			"$desktop client: " + list + "\n[08:00:00] [INFO] Message from client: " + list,
			">tools/list:1 stderr",
		},
		{
			"VS Code with another date",
			"$editor [editor -> server] " + list + "\n08:00 [debug] [server -> editor] " + reply,
			">tools/list:1 gap",
		},
		{
			"VS Code's noise, unquoted",
			"$editor [editor -> server] " + list + "\n$editor Failed to parse message: Hi",
			`>tools/list:1 <"Hi"`,
		},
		{"Go SDK after unended stderr", "write: " + list + "\n50%read: " + reply, ">tools/list:1 stderr gap"},
		{"a message in a wrapper", list + "\n" + `{"in":` + reply + `}`, ">tools/list:1 gap"},
		{"a message as Python prints it", list + "\n{'jsonrpc': '2.0', 'id': 1, 'result': {}}", ">tools/list:1 gap"},
		{"a message with curly quotes", list + "\n{“jsonrpc”: “2.0”, “id”: 1}", ">tools/list:1 gap"},
		{"a message that is commented out", list + "\n// " + reply, ">tools/list:1"},
		{"a capture with CR and 1.0", `{"mcparley":1.0}` + "\r" + strings.TrimSpace(ping) + "\r" + ping, ">ping:1 >ping:1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sketch(t, shorthands.Replace(c.log)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestLineEndsAcrossReads(t *testing.T) {
	long := strings.Repeat("x", 10_000)
	text := "a\rb\r\n\r\nc\r\r\n\n" + long + "\r"
	for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		got, err := io.ReadAll(transform.NewReader(reader, &lineFeeds{}))
		if string(got) != "a\nb\n\nc\n\n"+long+"\n" || err != nil {
			t.Errorf("got %.20q, %v", got, err)
		}
	}
}
