package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/session"
)

// Frames are read into the memory of earlier ones, so each differs here from those before it.
func TestNoFrameShowsAnythingOfAnEarlierOne(t *testing.T) {
	const calls = 500
	var script strings.Builder
	for id := range calls {
		switch id % 3 {
		case 0:
			fmt.Fprintf(&script, `> "id":%d,"method":"tools/call","params":{"name":"tool%[1]d",$plain}
				< "id":%[1]d,"result":{"content":[],"isError":true,$done}`+"\n", id)
		case 1:
			fmt.Fprintf(&script, `> "id":%d,"method":"tools/call"
				{"from":"server","msg":[{"jsonrpc":"2.0","id":%[1]d,"result":{}}]}`+"\n", id)
		case 2:
			fmt.Fprintln(&script, `{"from":"stderr","text":"waiting"}`)
		}
	}
	s := testcapture.Load(t, testcapture.File(t, script.String()))
	for id := range calls {
		want := []session.Row{
			{Method: "tools/call", Name: fmt.Sprint("tool", id), Status: session.Failed},
			{Method: "tools/call", Status: session.OK},
			{Method: "stderr", Name: "waiting"},
		}[id%3]
		if got := s.Row(id); got.Method != want.Method || got.Name != want.Name || got.Status != want.Status {
			t.Fatalf("row %d is %s %q with the status %v", id, got.Method, got.Name, got.Status)
		}
	}
}

// onConnection numbers the lines of a script.
func onConnection(number int, script string) string {
	_, records, _ := strings.Cut(testcapture.Text(script), "\n")
	var lines strings.Builder
	for line := range strings.Lines(records) {
		_, afterTime, _ := strings.Cut(line, ",")
		fmt.Fprintf(&lines, `{"conn":%d,%s`, number, afterTime)
	}
	return lines.String()
}

func TestAConnectionIsJudgedAlikeAfterHundredsOfOthers(t *testing.T) {
	const (
		call     = `> "id":1,"method":"tools/call","params":{"name":"a",$plain}` + "\n"
		answer   = `< "id":1,"result":{"content":[],$done}` + "\n"
		withID   = `{"from":"client","http":{"exchange":1},"msg":{"jsonrpc":"2.0","id":1,"method":"tools/call",`
		overHTTP = withID + `"params":{"name":"b",$plain}}}` + "\n"
	)
	var others strings.Builder
	for number := range 300 {
		others.WriteString(onConnection(number+2, call+answer))
	}
	for name, test := range map[string]struct {
		before, after string
		rule          string
		severity      rules.Severity
		readAgain     bool
	}{
		"it is over": {
			before: onConnection(0, call+`< "id":1,"result":{"content":7,$done}`),
			rule:   "message-malformed", severity: rules.Error,
		},
		"it goes on": {
			before: onConnection(0, call+answer),
			after: onConnection(0, `> "id":2,"method":"tools/call","params":{"name":"a",$plain}
				< "id":2,"result":{"content":7,$done}`),
			rule: "message-malformed", severity: rules.Error, readAgain: true,
		},
		"its failed call works on another": {
			before: onConnection(0, call+answer+overHTTP+`{"from":"server","http":{"exchange":1,"status":503}}`),
			after:  onConnection(1, overHTTP+answer),
			rule:   "http-error", severity: rules.Note, readAgain: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			short := testcapture.Load(t, testcapture.File(t, test.before+test.after))
			long := testcapture.Load(t, testcapture.File(t, test.before+others.String()+test.after))
			for _, s := range []*session.Session{short, long} {
				findings := s.Connections()[0].Findings
				isWanted := func(f rules.Finding) bool { return f.Rule.ID == test.rule && f.Severity == test.severity }
				if !slices.ContainsFunc(findings, isWanted) {
					t.Errorf("with %d connections, the first has %v", len(s.Connections()), findings)
				}
			}
			if readAgain := long.State().Generation != short.State().Generation; readAgain != test.readAgain {
				t.Errorf("read again: %v", readAgain)
			}
		})
	}
}

func TestASignInThatGoesOnMuchLaterStillBearsOnItsFirstConnection(t *testing.T) {
	step := func(conn, exchange int, name, url string) string {
		return fmt.Sprintf(`{"conn":%d,"from":"client","http":{"exchange":%d,"method":"GET","url":%q,"oauth":%q}}`+"\n",
			conn, exchange, "https://server.example/"+url, name)
	}
	notFound := func(exchange int, name string) string {
		return fmt.Sprintf(`{"from":"server","http":{"exchange":%d,"status":404,"oauth":%q}}`+"\n", exchange, name)
	}
	script := step(0, 1, "resource-metadata", ".well-known/oauth-protected-resource") + notFound(1, "resource-metadata") +
		step(0, 2, "server-metadata", ".well-known/oauth-authorization-server") + notFound(2, "server-metadata") +
		step(1, 3, "", "mcp")
	var others strings.Builder
	for number := range 400 {
		fmt.Fprintf(&others, `{"conn":%d,"from":"stderr","text":"hello"}
			{"conn":1,"from":"stderr","text":"waiting"}`+"\n", number+2)
	}
	script += others.String() + step(1, 4, "authorization", "authorize?response_type=code&client_id=a")
	findings := testcapture.Load(t, testcapture.File(t, script)).Connections()[0].Findings
	if len(findings) != 1 || findings[0].Rule.ID != "auth-required" {
		t.Errorf("got %v", findings)
	}
}
