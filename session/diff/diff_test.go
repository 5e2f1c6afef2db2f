package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/matrix"
)

const yesterday = `
	> "id":1,"method":"server/discover","params":{$tasks}
	< "id":1,"result":{$cached,"supportedVersions":["2026-07-28"],"capabilities":{"tools":{},
		"extensions":{"~/tasks":{},"com.example/t":{"max":1,"as":["a","b"]}}}}
	> "id":2,"method":"tools/list","params":{$tasks}
	< "id":2,"result":{$cached,"tools":[{"name":"add",
		"inputSchema":{"type":"object","additionalProperties":{},"required":["a","b"]}},{"name":"build",$input,
		"annotations":{"readOnlyHint":true}}]}
	> "id":3,"method":"tools/call","params":{"name":"add","arguments":{"a":1,"b":2},$tasks}
	< "id":3,"result":{$done,"content":[{"type":"text","text":"3 at 2026-10-01T10:00:00Z"}]}
	> "id":4,"method":"tools/call","params":{"name":"build",$tasks}
	< "id":4,"result":{"resultType":"task","taskId":"task-1","status":"working",$dates}
	> "id":5,"method":"tasks/get","params":{"taskId":"task-1",$tasks}
	< "id":5,"result":{$done,"taskId":"task-1","status":"completed",$dates,"result":{"content":[{"type":"text",
		"text":"task-1 built"}]}}`

func differences(t *testing.T, a, b string, ignore ...string) (lines []string, c *diff.Comparison) {
	t.Helper()
	before := matrix.Side(t.Context(), testcapture.Load(t, testcapture.File(t, a)))
	after := matrix.Side(t.Context(), testcapture.Load(t, testcapture.File(t, b)))
	c, err := diff.Compare(t.Context(), before, after, diff.Options{IgnorePaths: ignore})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range c.Differences {
		lines = append(lines, fmt.Sprintf("%s: %s%s %s", d.Area, d.Subject, d.Pointer, d.Change))
	}
	return lines, c
}

func TestChanceDoesNotCount(t *testing.T) {
	got, c := differences(t, yesterday, `
	> "id":"a","method":"server/discover","params":{$tasks}
	< "id":"a","result":{$cached,"supportedVersions":["2026-07-28"],
		"capabilities":{"extensions":{"com.example/t":{"as":["b","a"],"max":1.0},"~/tasks":{}},"tools":{}}}
	> "id":"b","method":"tools/call","params":{"name":"build","arguments":{},$tasks}
	< "id":"b","result":{"resultType":"task","taskId":"task-9","status":"working","pollIntervalMs":900,$dates}
	> "id":"c","method":"tasks/get","params":{"taskId":"task-9",$tasks}
	< "id":"c","result":{$done,"taskId":"task-9","status":"working",$dates}
	> "id":"d","method":"tasks/get","params":{"taskId":"task-9",$tasks}
	< "id":"d","result":{$done,"taskId":"task-9","status":"completed",$dates,"result":{$done,
		"content":[{"type":"text","text":"task-9 built"}]}}
	> "id":"e","method":"tools/list","params":{$tasks}
	< "id":"e","result":{$cached,"nextCursor":"x","tools":[{"name":"build",$input,"annotations":{"readOnlyHint":true}}]}
	> "id":"f","method":"tools/list","params":{"cursor":"x",$tasks}
	< "id":"f","result":{$cached,"tools":[{"inputSchema":{"required":["b","a"],
		"type":"object","additionalProperties":{}},"name":"add"}]}
	> "id":"g","method":"tools/call","params":{"name":"add","arguments":{"b":2,"a":1},$tasks}
	< "id":"g","result":{$done,"isError":false,"content":[{"type":"text","text":"3 at 2026-10-01T11:00:00.5+01:00"}]}
	> "id":"h","method":"tools/call","params":{"name":"add","arguments":{"a":5,"b":6},$tasks}
	< "id":"h","result":{$done,"content":[]}`)
	// Pages make no difference to the tools, but Gemini CLI reads only the first.
	paged := slices.Equal(got, []string{"findings: host-misses-tools gained"})
	if !paged || c.Calls != 3 || len(c.Remarks) != 2 || !strings.Contains(c.Remarks[0], "1 call") {
		t.Errorf("got %q, %d calls, %q", got, c.Calls, c.Remarks)
	}
}

func TestEachKindOfChangeIsNamed(t *testing.T) {
	for _, c := range []struct {
		was, is string
		want    []string
	}{
		{`"max":1`, `"max":2`, []string{"settings: com.example/t (server)/max changed"}},
		{`"tools":{},`, `"tools":{"listChanged":true},`, []string{"capabilities: server/tools/listChanged added"}},
		{
			`,"com.example/t":{"max":1,"as":["a","b"]}`, ``,
			[]string{"extensions: com.example/t removed", "findings: one-sided lost"},
		},
		{`"readOnlyHint":true`, `"readOnlyHint":false`, []string{"tools: build/annotations/readOnlyHint changed"}},
		{`"required":["a","b"]`, `"required":["a"]`, []string{"tools: add/inputSchema/required changed"}},
		{`,{"name":"build",$input,` + "\n\t\t" + `"annotations":{"readOnlyHint":true}}`, ``,
			[]string{"tools: build removed"}},
		{`"3 at`, `"4 at`, []string{"calls: tools/call add/result/content/0/text changed"}},
		{`task-1 built`, `task-1 broke`, []string{"calls: tools/call build/result/content/0/text changed"}},
		{`"id":3,"result":{$done,`, `"id":3,"result":{`, []string{"findings: result-fields-missing gained"}},
		{`"id":3,"result":{$done,`, `"id":3,"error":{"code":1,"message":"no",`, []string{"calls: tools/call add changed"}},
	} {
		if got, _ := differences(t, yesterday, strings.Replace(yesterday, c.was, c.is, 1)); !slices.Equal(got, c.want) {
			t.Errorf("%s to %s: got %q", c.was, c.is, got)
		}
	}
}

func TestAGatewayThatDowngradesAndStrips(t *testing.T) {
	got, c := differences(t, `
	> "id":1,"method":"tools/list","params":{"_meta":{"~/protocolVersion":"2026-07-28",
		"~/clientCapabilities":{"extensions":{"~/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}}}
	< "id":1,"result":{$cached,"tools":[{"name":"chart",$input,"_meta":{"ui":{"resourceUri":"ui://a"}}}]}`, `
	> "id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",$client,"capabilities":{}}
	< "id":1,"result":{"protocolVersion":"2025-06-18",$server,"capabilities":{"tools":{}}}
	> "method":"notifications/initialized"
	> "id":2,"method":"tools/list"
	< "id":2,"result":{"tools":[{"name":"chart",$input}]}`)
	want := []string{"protocol: era changed", "protocol: version changed",
		"extensions: io.modelcontextprotocol/ui removed", "tools: chart/_meta removed"}
	if !slices.Equal(got, want) || len(c.Remarks) != 1 {
		t.Errorf("got %q, %q", got, c.Remarks)
	}
}

func TestAChangedAdvertisementCitesItsOwnSide(t *testing.T) {
	_, c := differences(t, yesterday, strings.ReplaceAll(yesterday, "$tasks", "$plain"))
	i := slices.IndexFunc(c.Differences, func(d diff.Difference) bool { return d.Pointer == "/client" })
	if i < 0 || c.Differences[i].A.Frame%2 != 1 || c.Differences[i].B.Frame%2 != 1 {
		t.Errorf("want the client's frames, which are the odd ones; got %+v", c.Differences)
	}
}

func TestIgnoredPathsDoNotCount(t *testing.T) {
	for _, path := range []string{"/content/*/text", "/result/content/0/text", "/content"} {
		if got, _ := differences(t, yesterday, strings.Replace(yesterday, `"3 at`, `"4 at`, 1), path); got != nil {
			t.Errorf("%s: %q", path, got)
		}
	}
}

func TestIgnoredPathsReachErrorsAndLists(t *testing.T) {
	const script = `
	> "id":1,"method":"resources/list"
	< "id":1,"result":{"resources":[{"uri":"log://a","size":N}]}
	> "id":2,"method":"resources/read","params":{"uri":"log://b"}
	< "id":2,"error":{"code":-32002,"message":"no","data":{"trace":N}}`
	a := strings.ReplaceAll(script, "N", "1")
	b := strings.ReplaceAll(script, "N", "2")
	if got, _ := differences(t, a, b); len(got) != 2 {
		t.Errorf("got %q", got)
	}
	if got, _ := differences(t, a, b, "/resources/*/size", "/error/data/trace"); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestPagesThatWereNotFetchedAreNoDifference(t *testing.T) {
	got, c := differences(t, `
	> "id":1,"method":"tools/list"
	< "id":1,"result":{"tools":[{"name":"a"},{"name":"gone"}],"nextCursor":"2"}`, `
	> "id":1,"method":"tools/list"
	< "id":1,"result":{"tools":[{"name":"a"},{"name":"b"}]}`)
	if !slices.Equal(got, []string{"tools: gone removed"}) ||
		!strings.Contains(strings.Join(c.Remarks, ""), "lacks a page of the list") {
		t.Errorf("got %q, %q", got, c.Remarks)
	}
}

func TestACallThatGotStuckIsADifference(t *testing.T) {
	polled, _, _ := strings.Cut(yesterday, `< "id":5,`)
	for reply, want := range map[string][]string{
		`"error":{"code":-32602,"message":"no such task"}`: {
			"findings: task-unreachable gained",
			"calls: tools/call build changed",
		},
		`"result":{$done,"taskId":"task-1","status":"input_required","inputRequests":{},$dates}`: {
			"calls: tools/call build changed",
		},
		`"result":{$done,"taskId":"task-1","status":"working",$dates}`: nil,
	} {
		if got, _ := differences(t, yesterday+exit, polled+`< "id":5,`+reply+exit); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", reply, got)
		}
	}
}

func TestAPropertyMayBeNamedLikeAKeyword(t *testing.T) {
	const script = `
	> "id":1,"method":"tools/list"
	< "id":1,"result":{"tools":[{"name":"a","inputSchema":{"properties":{"default":{"enum":[LIST]},
		"b":{"default":[LIST]}}}}]}`
	got, _ := differences(t, strings.ReplaceAll(script, "LIST", "1,2"), strings.ReplaceAll(script, "LIST", "2,1"))
	if !slices.Equal(got, []string{"tools: a/inputSchema/properties/b/default changed"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFindingOnAListCountsOnlyIfBothCapturesAskForTheList(t *testing.T) {
	start, _, _ := strings.Cut(yesterday, `> "id":2`)
	list := func(tools string) string {
		return start + `> "id":2,"method":"tools/list","params":{$tasks}
			< "id":2,"result":{$cached,"tools":[` + tools + `]}`
	}
	const tool = `{"name":"add",$input}`
	if got, _ := differences(t, start, list(tool+","+tool)); got != nil {
		t.Errorf("without a list: %q", got)
	}
	got, _ := differences(t, list(tool), list(tool+","+tool))
	if !slices.Contains(got, "findings: tool-duplicate gained") {
		t.Errorf("with a list: %q", got)
	}
}
