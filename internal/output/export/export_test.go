package export

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/session"
)

func written(t testing.TB, source *session.Session, format Format, terms string) string {
	t.Helper()
	filter, err := session.ParseFilter(terms)
	if err != nil {
		t.Fatal(err)
	}
	excerpt, err := New(t.Context(), source, Options{Filter: filter, Rules: redact.Rules{Guess: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer excerpt.Close()
	var out strings.Builder
	if err := format.Write(t.Context(), &out, excerpt); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var asCapture, asHAR, asMarkdown, asOTLP = Formats[0], Formats[1], Formats[2], Formats[3]

func TestHARKeepsEveryKindOfRecord(t *testing.T) {
	source := testcapture.Load(t, testcapture.File(t, `
		{"from":"client","http":{"exchange":1,"method":"GET","url":"http://a.example/sse"}}
		{"from":"server","http":{"exchange":1,"status":200,"headers":{"Content-Type":"text/event-stream"}}}
		{"from":"server","http":{"exchange":1,"status":200,"event":"endpoint"},"text":"/post\r\n\r\ndata: 1"}
		{"from":"client","http":{"exchange":2,"method":"POST"},"msg":{"id": 9007199254740993, "method":"a<b"}}
		{"from":"server","http":{"exchange":1,"status":200},"msg":{"id":9007199254740993,"result":{}}}
		{"event":"fail","http":{"exchange":2},"text":"reset"}
		{"conn":1,"from":"client","msg":[{"id":1,"method":"ping"},{"id":2,"method":"ping"}],"eol":"\r\n"}
		{"conn":1,"from":"server","msg":{"id":2,"result":{}},"original":{"id":2}}
		{"conn":1,"from":"server","msg":{"id":1,"method":"roots/list"},"bodiless":true}
		{"conn":1,"from":"client","msg":{"id":1,"result":{}}}
		{"conn":1,"from":"server","base64":"/w=="}
		{"from":"ser
		{"conn":1,"event":"exit","code":3}`))
	back, err := session.Read("har", strings.NewReader(written(t, source, asHAR, "")), source.Catalog)
	if err == nil {
		defer back.Close()
		err = back.Load(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	want := written(t, source, asCapture, "")
	if got := strings.Replace(written(t, back, asCapture, ""), " (HAR)", "", 1); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAFilterKeepsBatchesViewsAndConnections(t *testing.T) {
	source := testcapture.Load(t, testcapture.File(t, `
		> "id":1,"method":"tools/list"
		< "id":1,"result":{"tools":[{"name":"chart","_meta":{"ui":{"resourceUri":"ui://chart"}}}]}
		{"from":"client","msg":[{"id":2,"method":"tools/call","params":{"name":"chart"}},{"id":3,"method":"ping"}]}
		< "id":3,"result":{"with":"the batch"}
		> "id":4,"method":"resources/read","params":{"uri":"ui://chart"}
		> "id":5,"method":"resources/read","params":{"uri":"file:///other"}
		{"event":"exit","code":0}
		> "id":1,"method":"tools/call","params":{"name":"chart"}`))
	got := written(t, source, asCapture, "tool:chart")
	if strings.Count(got, "\n") != 8 || strings.Contains(got, "other") || !strings.Contains(got, `"conn":1`) {
		t.Errorf("got\n%s", got)
	}
}

func calls(t testing.TB, count int, text string) *session.Session {
	var script strings.Builder
	for id := range count {
		fmt.Fprintf(&script, "> \"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"a\",$plain}\n", id)
		fmt.Fprintf(&script, "< \"id\":%d,\"result\":{$done,\"content\":[{\"type\":\"text\",\"text\":%q}]}\n", id, text)
	}
	return testcapture.Load(t, testcapture.File(t, script.String()))
}

func TestLongCapturesKeepToTheLimits(t *testing.T) {
	source := calls(t, maxBatchSpans+1, "ok")
	got := written(t, source, asOTLP, "")
	if strings.Count(got, "\n") != 2 || strings.Count(got, `"spanId"`) != maxBatchSpans+1 {
		t.Errorf("%d requests hold %d spans", strings.Count(got, "\n"), strings.Count(got, `"spanId"`))
	}
	got = written(t, source, asMarkdown, "tool:a")
	if len(got) > 65_000 || !strings.Contains(got, "Left out for length") {
		t.Errorf("the report has %d bytes", len(got))
	}
}

func TestOnlyAValidTraceparentIsJoined(t *testing.T) {
	const trace, span = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	for text, want := range map[string]bool{
		"00-" + trace + "-" + span + "-00":                  true,
		"01-" + trace + "-" + span + "-01-more":             true,
		"00-" + trace + "-" + span + "-01-more":             false,
		"ff-" + trace + "-" + span + "-01":                  false,
		"00-" + trace + "-0000000000000000-01":              false,
		"00-" + strings.ToUpper(trace) + "-" + span + "-01": false,
	} {
		if _, got := parseTraceparent(text); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func BenchmarkMaskedCapture(b *testing.B) {
	source := calls(b, 5000, strings.Repeat("level: 6.1 m at noon. ", 40))
	b.SetBytes(int64(len(written(b, source, asCapture, ""))))
	for b.Loop() {
		written(b, source, asCapture, "")
	}
}

func TestAFilterKeepsTheStderrOfItsCallsAndOfACrash(t *testing.T) {
	source := testcapture.Load(t, testcapture.File(t, `
		{"from":"stderr","text":"left: starting"}
		> "id":1,"method":"tools/call","params":{"name":"chart"}
		{"from":"stderr","text":"kept: drawing"}
		< "id":1,"result":{}
		{"from":"stderr","text":"kept: late"}
		> "id":2,"method":"tools/call","params":{"name":"other"}
		{"from":"stderr","text":"left: other"}
		< "id":2,"result":{}
		> "id":3,"method":"tools/call","params":{"name":"boom"}
		{"from":"stderr","text":"kept: TypeError"}
		{"from":"stderr","text":"kept:   at main.js:1"}
		{"event":"exit","code":1}`))
	for terms, want := range map[string]int{"tool:chart": 4, "tool:boom": 2} {
		got := written(t, source, asCapture, terms)
		if strings.Count(got, "kept:") != want || strings.Contains(got, "left:") {
			t.Errorf("%s gives\n%s", terms, got)
		}
	}
}

func TestASelectedRowOfAFollowedSessionComesWithItsReply(t *testing.T) {
	source := testcapture.Load(t, testcapture.File(t, `
		> "id":1,"method":"tools/call","params":{"name":"first"}
		> "id":2,"method":"tools/call","params":{"name":"second"}
		< "id":1,"result":{"content":[]}
		< "id":2,"result":{"content":[]}`))
	excerpt, err := New(t.Context(), source, Options{Rows: []int{1}, Followed: true})
	if err != nil {
		t.Fatal(err)
	}
	defer excerpt.Close()
	if row := excerpt.Row(0); excerpt.State().Frames != 2 || row.Name != "second" || row.Status != session.OK {
		t.Errorf("got %d frames, and the row %+v", excerpt.State().Frames, row)
	}
}

func TestASecretIsMaskedInAMessageBeforeTheOneThatNamesIt(t *testing.T) {
	source := testcapture.Load(t, testcapture.File(t, `
		> "id":1,"method":"tools/call","params":{"name":"echo","arguments":{"text":"say correct-horse"}}
		> "id":2,"method":"tools/call","params":{"name":"login","arguments":{"password":"correct-horse"}}
		> "id":3,"method":"tools/call","params":{"name":"echo","arguments":{"text":"say correct-horse"}}`))
	if got := written(t, source, asCapture, ""); strings.Contains(got, "horse") || redact.Count(got) != 3 {
		t.Errorf("got\n%s", got)
	}
}
