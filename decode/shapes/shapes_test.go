package shapes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const (
	old    = "2025-03-26"
	latest = "2025-11-25"
	newest = "2026-07-28"

	schema     = `"inputSchema":{"type":"object"}`
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{}}`
	taskFields = `"taskId":"t","status":"completed","createdAt":"2026-01-01T00:00:00Z",` +
		`"lastUpdatedAt":"2026-01-01T00:00:00Z","ttlMs":null`
)

// summary writes each fault as its harm, its pointer and its near miss.
func summary(faults []Fault) string {
	harms := map[Harm]string{Refused: "refused", Ignored: "ignored", Tolerated: "tolerated"}
	var lines []string
	for _, f := range faults {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(harms[f.Harm], " ", f.Pointer, " ", f.NearMiss)))
	}
	return strings.Join(lines, "; ")
}

func body(t testing.TB, members string) rawjson.Object {
	t.Helper()
	value, err := rawjson.Parse("{" + members + "}")
	if err != nil {
		t.Fatalf("%s: %v", members, err)
	}
	return value.Object()
}

func TestResults(t *testing.T) {
	view := func(ui string) string { return `"contents":[{"uri":"ui://a","text":"","_meta":{"ui":` + ui + `}}]` }
	for _, c := range []struct{ method, version, members, want string }{
		{"tools/list", latest, `"tools":[{"name":"a",` + schema + `,"x-own":1}]`, ""},
		{"tools/list", latest, `"tools":null`, "refused /tools"},
		{"tools/list", latest, `"tools":[{"name":"a","input_schema":{}}]`, "refused /tools/0/inputSchema input_schema"},
		{"tools/list", latest, `"tools":[{"name":"a","title":null,` + schema + `}]`, "refused /tools/0/title"},
		{"tools/list", old, `"tools":[{"name":"a","title":null,` + schema + `}]`, "ignored /tools/0/title"},
		{"tools/list", latest, `"tools":[],"next_cursor":"2"`, "ignored /next_cursor nextCursor"},
		{"tools/list", latest, `"tools":[],"next_cursor":null`, ""},
		{"tools/list", latest, `"tools":[],"ttlMs":-1`, ""},
		{"tools/list", newest, `"tools":[],"resultType":"complete","cacheScope":"public","ttlMs":-1`, "refused /ttlMs"},
		{"tools/list", newest, `"tools":[],"resultType":"complete","cacheScope":"public","ttlMs":1e3`, ""},

		{"tools/call", latest, `"content":[{"type":"json"}]`, "refused /content/0/type text"},
		{"tools/call", latest, `"content":[{"type":"image","data":"QQ==","mime_type":"image/png"}]`,
			"refused /content/0/mimeType mime_type"},
		{"tools/call", latest, `"content":[{"type":"image","data":"data:;base64,QQ==","mimeType":"image/png"}]`,
			"refused /content/0/data"},
		{"tools/call", latest, `"content":[{"type":"audio","data":"QQ\n==","mimeType":"audio/wav"}]`, ""},
		{"tools/call", old, `"content":[{"type":"resource_link","uri":"a:b","name":"b"}]`, "tolerated /content/0/type"},
		{"tools/call", latest, `"content":[],"structuredContent":[1]`, "refused /structuredContent"},
		{"tools/call", newest, `"content":[],"structuredContent":[1],"resultType":"complete"`, ""},
		{"tools/call", latest, `"content":[],"_meta":{"_own":1,"com.example/own":1}`, "tolerated /_meta/_own"},
		{"tools/call", newest, `"resultType":"com.example/later"`, ""},
		{"tools/call", newest, `"resultType":"input_required","inputRequests":{"a":{"method":"ping"}}`,
			"refused /inputRequests/a/method"},
		{"tools/call", latest, `"task":{` + taskFields + `}`, "refused /task/ttl"},
		{"tasks/get", newest, `"resultType":"complete",` + taskFields + `,"result":{"content":[]}`, ""},
		{"tasks/get", newest, `"resultType":"complete",` + taskFields + `,"result":{}`, "refused /result/content"},

		{"resources/read", latest, `"contents":[{"uri":"notes.txt","blob":"QQ=="}]`, "ignored /contents/0/uri"},
		{"resources/read", latest, `"contents":[{"uri":"file:///a b","text":""}]`, "tolerated /contents/0/uri"},
		{"resources/read", latest, view(`{"csp":{"connectDomains":["https://a.example"]},"own":1}`), ""},
		{"resources/read", latest, view(`{"csp":{"connectDomain":["https://a.example"]}}`),
			"ignored /contents/0/_meta/ui/csp/connectDomain connectDomains"},
		{"resources/read", latest, view(`{"permissions":["camera"]}`), "ignored /contents/0/_meta/ui/permissions"},
		{"roots/list", latest, `"roots":[{"uri":"/home"}]`, "refused /roots/0/uri"},
		{"elicitation/create", latest, `"action":"accept","content":{"a":0.5,"b":["x"]}`, ""},
		{"com.example/own", latest, `"_meta":7`, ""},
	} {
		if got := summary(Result(c.method, c.version, body(t, c.members))); got != c.want {
			t.Errorf("%s %s {%s}: got %q, want %q", c.method, c.version, c.members, got, c.want)
		}
	}
}

func TestParams(t *testing.T) {
	form := func(property string) string {
		return `"message":"m","requestedSchema":{"type":"object","properties":{"a":` + property + `}}`
	}
	for _, c := range []struct{ method, version, members, want string }{
		{"tools/list", latest, ``, ""},
		{"tools/list", newest, ``, "refused /_meta"},
		{"tools/list", newest, modernMeta, ""},
		{"tools/call", latest, `"name":"a","args":{"b":1}`, "ignored /args arguments"},
		{"tools/call", latest, `"name":"a","_meta":{"progressToken":1.5}`, "refused /_meta/progressToken"},
		{"notifications/message", latest, `"level":"warn","data":null`, "refused /level warning"},
		{"notifications/cancelled", latest, ``, ""},
		{"notifications/cancelled", old, ``, "refused /requestId"},
		{"elicitation/create", latest, form(`{"type":"integer"}`), ""},
		{"elicitation/create", latest, form(`{"type":"int"}`), "refused /requestedSchema/properties/a/type integer"},
		{"elicitation/create", latest, `"mode":"url","message":"m","url":"/a","elicitationId":"1"`, "refused /url"},
		{"ui/initialize", latest, `"protocolVersion":"1","appCapabilities":{},"clientInfo":{}`,
			"refused /appInfo clientInfo"},
	} {
		if got := summary(Params(c.method, c.version, body(t, c.members), nil)); got != c.want {
			t.Errorf("%s %s {%s}: got %q, want %q", c.method, c.version, c.members, got, c.want)
		}
	}
}

func TestErrorDataGoesByCodeAndVersion(t *testing.T) {
	failure := body(t, `"code":-32022,"message":"m","data":{"requested":"1"}`)
	if got := summary(Error(newest, failure)); got != "refused /data/supported" {
		t.Error(got)
	}
	if got := summary(Error(latest, failure)); got != "" {
		t.Error(got)
	}
}

func TestAFaultInEveryToolHidesNoOther(t *testing.T) {
	many := strings.Repeat(`{"name":"a","title":null,`+schema+`},`, 2*maxFaults)
	faults := Result("tools/list", latest, body(t, `"tools":[`+many+`{"name":"last"}]`))
	last := faults[len(faults)-1]
	if len(faults) != maxRepeats+1 || last.Pattern != "/tools/*/inputSchema" || last.Owner != `tool "last"` {
		t.Errorf("%d faults, the last of them %+v", len(faults), last)
	}
}

func FuzzFaultsPointIntoTheMessage(f *testing.F) {
	f.Add("tools/list", latest, `{"tools":[{"name":1,"_meta":{"a/b/~":{},"ui":{"visibility":["App"]}}}]}`)
	f.Add("tools/call", newest, `{"resultType":"input_required","inputRequests":{"":{"method":"roots/list"}}}`)
	f.Fuzz(func(t *testing.T, method, version, text string) {
		value, _ := rawjson.Parse(text)
		members := value.Object()
		for _, fault := range append(Result(method, version, members), Params(method, version, members, nil)...) {
			if fault.Found.Exists() && !strings.Contains(text, string(fault.Found)) {
				t.Errorf("%+v is not in the message", fault)
			}
		}
	})
}
