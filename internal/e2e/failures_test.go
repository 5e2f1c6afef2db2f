package e2e

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

// failingServer is a legacy server in sh, which runs a command in place of answering one method.
func failingServer(t *testing.T, method, command string) []string {
	needShell(t)
	return []string{"--", "sh", "-c", `reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
while read -r line; do
	id=${line#*'"id":'}; id=${id%%[,\}]*}
	case $line in
	*'"` + method + `"'*) ` + command + ` ;;
	*'"server/discover"'*) reply '"error":{"code":-32601,"message":"unknown"}' ;;
	*'"initialize"'*) reply '"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},'\
'"serverInfo":{"name":"s","version":"1"}}' ;;
	*'"tools/list"'*) reply '"result":{"tools":[{"name":"add","inputSchema":{"type":"object"}}]}' ;;
	esac
done`}
}

func TestAListThatFailsFailsCheckAndProbe(t *testing.T) {
	for name, fault := range map[string]struct{ command, rule, says string }{
		"error":   {`reply '"error":{"code":-32603,"message":"no database"}'`, "list-failed", "no database"},
		"crash":   {"echo 'TypeError: no rows' >&2; exit 3", "server-exited", "during tools/list"},
		"silence": {":", "list-failed", "gave up after"},
		"loop":    {`reply '"result":{"tools":[],"nextCursor":"a"}'`, "list-endless", "same nextCursor"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			target := failingServer(t, "tools/list", fault.command)
			if name == "silence" {
				target = append([]string{"--timeout", "2s"}, target...)
			}
			findings := u.check(1, target...).Findings
			if len(findings) != 1 || findings[0].Rule != fault.rule || !strings.Contains(findings[0].Message, fault.says) {
				t.Errorf("got %+v", findings)
			}
			u.run(1, "check") // Its recording.
			_, report := u.matrix(1, target...)
			u.misses(string(report.Get("matrix").Compact()), `"outcome":"works"`)
		})
	}
}

func TestACrashInACallIsOneError(t *testing.T) {
	u := newUser(t)
	u.run(2, append([]string{"call", "add"},
		failingServer(t, "tools/call", "echo 'TypeError: no rows' >&2; exit 3")...)...)
	findings := u.check(1).Findings
	if len(findings) != 1 {
		t.Fatalf("got %+v", findings)
	}
	u.sees(findings[0].Message, "during tools/call add", "TypeError: no rows")
}

func TestAServerThatNeverStartsGetsAReportInEveryFormat(t *testing.T) {
	for _, command := range []string{"check", "probe"} {
		t.Run(command, func(t *testing.T) {
			u := newUser(t)
			report := func(format string) string {
				stdout, _ := u.run(2, command, "--format", format, "--", "mcparley-no-such-program")
				return stdout
			}
			u.sees(string(rawjson.Value(report("json")).Compact()), `"passed":false`, `"rule":"transport-failed"`)
			if run := rawjson.Value(report("sarif")).At("/runs/0"); run.At("/results/0/level").Text() != "error" {
				t.Errorf("got %s", run.Get("results"))
			}
			var junit struct {
				Suite struct {
					Failures int `xml:"failures,attr"`
				} `xml:"testsuite"`
			}
			if err := xml.Unmarshal([]byte(report("junit")), &junit); err != nil || junit.Suite.Failures != 1 {
				t.Errorf("got %+v, %v", junit, err)
			}
		})
	}
}

func TestAReportSaysWhatWasExamined(t *testing.T) {
	u := newUser(t)
	stdout, _ := u.run(0, append([]string{"check", "--with", "ui"}, spawn()...)...)
	u.sees(stdout, "1 view and 0 calls.", "mcparley call TOOL", "The views were not run")
	u.misses(stdout, "served correctly")
}

const legacyWithUI = `> "id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",$client,
	"capabilities":{"extensions":{"~/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}}
	< "id":1,"result":{"protocolVersion":"2025-11-25",$server,"capabilities":SERVER}
	{"event":"exit","code":0}
`

func TestRequireMindsEveryConnection(t *testing.T) {
	u := newUser(t)
	on := strings.Replace(legacyWithUI, "SERVER", `{"extensions":{"~/ui":{}},"tasks":{}}`, 1)
	off := strings.Replace(legacyWithUI, "SERVER", `{}`, 1)
	u.run(0, "check", "--require", "ui,tasks", u.write("on", testcapture.Text(on+on)))
	stdout, _ := u.run(1, "check", "--require", "ui", u.write("mixed", testcapture.Text(off+on)))
	u.sees(stdout, "In connection 1 of 2")
}

func TestAFaultIsPastOnceItsCallWorksAfterARestart(t *testing.T) {
	u := newUser(t)
	opening := strings.Replace(strings.TrimSuffix(legacyWithUI, "\t{\"event\":\"exit\",\"code\":0}\n"), "SERVER",
		`{"tools":{},"extensions":{"~/ui":{}}}`, 1) + `> "method":"notifications/initialized"` + "\n"
	call := func(city string) string {
		return `> "id":2,"method":"tools/call","params":{"name":"a","arguments":{"city":"` + city + `"}}` + "\n"
	}
	crash := opening + call("Oslo") + `{"event":"exit","code":1}` + "\n"
	const answer = `< "id":2,"result":{"content":[]}`
	for rest, want := range map[string]rawjson.Value{
		"": "false", call("Bern") + answer: "false", call("Oslo") + answer: "true",
	} {
		stdout, _ := u.run(1, "check", "--format", "json", u.write("c", testcapture.Text(crash+opening+rest)))
		if got := rawjson.Value(stdout).At("/findings/0/past"); got != want {
			t.Errorf("after %q, past is %s", rest, got)
		}
	}
}

func TestAReportMasksWhatItQuotes(t *testing.T) {
	u := newUser(t)
	target := failingServer(t, "initialize", `echo "Error: bad login, password => $(printf 'sesame-%s' 4711)" >&2; exit 3`)
	for _, format := range []string{"text", "json", "junit", "sarif", "markdown"} {
		stdout, stderr := u.run(2, append([]string{"check", "--format", format}, target...)...)
		u.sees(stdout, "bad login")
		u.misses(stdout+stderr, "sesame-4711")
	}
}
