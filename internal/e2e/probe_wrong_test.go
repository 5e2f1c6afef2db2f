package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// wrongRequests returns a line "era, id: outcome" for each wrong request in a probe's report.
func wrongRequests(report rawjson.Value) string {
	var lines strings.Builder
	for _, cell := range report.At("/matrix/wrong_requests").Items() {
		fmt.Fprintf(&lines, "%s, %s: %s\n", cell.Get("era").Text(), cell.Get("request").Text(), cell.Get("outcome").Text())
	}
	return lines.String()
}

// aboveNotes returns "severity rule" for each finding that is more than a note.
func aboveNotes(report rawjson.Value) string {
	var found []string
	for _, f := range report.Get("findings").Items() {
		if severity := f.Get("severity").Text(); severity != "note" {
			found = append(found, severity+" "+f.Get("rule").Text())
		}
	}
	return strings.Join(found, ", ")
}

// beforeBrittle serves brittle, except where handle says that it has dealt with a request.
func beforeBrittle(handle func(w http.ResponseWriter, method string) bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !handle(w, rawjson.Value(body).Get("method").Text()) {
			r.Body = io.NopCloser(bytes.NewReader(body))
			brittle(w, r)
		}
	})
}

// scripted is a legacy server on stdio, with more cases for the shell's case statement.
func scripted(t *testing.T, cases string) []string {
	needShell(t)
	return []string{"--", "sh", "-c", `
while read -r line; do
	id=${line#*\"id\":}
	case $line in
	` + cases + `
	*'"initialize"'*) reply='"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"prompts":{}},'\
'"serverInfo":{"name":"scripted","version":"1"}}';;
	*notifications/*) continue;;
	*no-such-name*) reply='"error":{"code":-32602,"message":"unknown"}';;
	*tools/list*) reply='"result":{` + toolList("add") + `}';;
	*prompts/list*) reply='"result":{"prompts":[]}';;
	*tools/call*) reply='"result":{"content":[{"type":"text","text":"done"}]}';;
	*) reply='"error":{"code":-32601,"message":"no such method"}';;
	esac
	printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%,*}" "$reply"
done`}
}

func TestProbeFindsNoHarmInTheSDKsRefusals(t *testing.T) {
	u := newUser(t)
	_, report := u.matrix(0, "--fail-on", "warning", "--call", "add", testserver.URL(t))
	u.sees(wrongRequests(report), "modern, unknown-method: refuses correctly", "modern, unknown-tool: refuses correctly",
		"modern, unknown-version: refuses correctly", "modern, no-capabilities: refuses correctly",
		"modern, wrong-method-header: refuses correctly", "modern, wrong-name-header: refuses correctly",
		"legacy, unknown-version: refuses correctly", "legacy, wrong-version-header: refuses correctly")
	if strings.Contains(string(report.Get("findings").Compact()), `"side":"client"`) {
		t.Errorf("the client is blamed: %s", report.Get("findings"))
	}
	_, report = u.matrix(0, "--fail-on", "warning", testserver.URL(t, testserver.Stateful))
	u.sees(wrongRequests(report), "legacy, unknown-session: refuses correctly")
	u.sees(string(report.At("/matrix/untested")), "An unknown tool name is sent only with --call")
}

func TestProbeOfAServerThatAcceptsAnything(t *testing.T) {
	u := newUser(t)
	url := testserver.Listen(t, http.HandlerFunc(brittle))
	_, report := u.matrix(0, "--call", "add", url)
	u.sees(wrongRequests(report), "unknown-method: accepts", "unknown-tool: accepts", "no-method-header: accepts",
		"foreign-origin: accepts", "no-capabilities: refuses differently", "no-meta: refuses differently")
	if found := aboveNotes(report); found != "warning wrong-request-accepted" {
		t.Errorf("got %s", found)
	}
	if calls := report.At("/examined/calls").Int(); calls != 5 {
		t.Errorf("5 clients made %d calls", calls)
	}
	stdout, _ := u.run(0, "probe", url)
	u.sees(strings.Join(strings.Fields(stdout), " "), "origin-unchecked", "foreign Origin accepts not sent")

	_, report = u.matrix(0, "--header", "Origin: http://localhost", url)
	if strings.Contains(wrongRequests(report), "foreign-origin") {
		t.Error("the user's own Origin was taken for a foreign one")
	}
}

func TestProbeTakesARefusedOriginForNoLackOfCredentials(t *testing.T) {
	u := newUser(t)
	url := testserver.Listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" {
			http.Error(w, "bad origin", http.StatusForbidden)
			return
		}
		brittle(w, r)
	}))
	_, report := u.matrix(0, "--fail-on", "warning", url)
	u.sees(wrongRequests(report), "foreign-origin: refuses correctly")
}

func TestProbeNamesTheWrongRequestThatHarmsAServer(t *testing.T) {
	for _, c := range []struct {
		name, reaction, outcome, findings string
		status                            int
	}{
		{"refuses", `reply='"error":{"code":-32601,"message":"no"}'`, "refuses correctly", "", 0},
		{"exits", `echo KeyError >&2; exit 3`, "crashes", "error server-exited", 1},
		{"exits after its answer", `printf '{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no"}}\n' ` +
			`"${id%%,*}"; exit 3`, "crashes", "error server-exited", 1},
		{"ignores it", `continue`, "no answer", "warning wrong-request-unanswered", 0},
		{"stops answering", `cat >/dev/null; exit 0`, "crashes", "error wrong-request-unanswered", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			server := scripted(t, "*no-such-method*) "+c.reaction+";;")
			cells, report := u.matrix(c.status, append([]string{"-o", "p.jsonl"}, server...)...)
			u.hasCells(cells, "legacy, all extensions: works")
			u.sees(wrongRequests(report), "unknown-method: "+c.outcome, "unknown-prompt: refuses correctly")
			if found := aboveNotes(report); found != c.findings {
				t.Errorf("got %q in %s", found, report.Get("findings"))
			}
			if checked, _ := u.run(c.status, "check", "--format", "json", "p.jsonl"); checked != string(report) {
				t.Errorf("probe said %s\nand check says %s", report, checked)
			}
		})
	}
}

func TestProbeNamesTheWrongRequestThatEndsAnHTTPServer(t *testing.T) {
	u := newUser(t)
	server := httptest.NewUnstartedServer(nil)
	server.Config.SetKeepAlivesEnabled(false)
	server.Config.Handler = beforeBrittle(func(_ http.ResponseWriter, method string) bool {
		if strings.HasSuffix(method, "no-such-method") {
			server.Listener.Close()
			panic(http.ErrAbortHandler)
		}
		return false
	})
	server.Start()
	defer server.Close()
	_, report := u.matrix(1, server.URL)
	if got := wrongRequests(report); got != "modern, unknown-method: crashes\n" {
		t.Errorf("got %s", got)
	}
}

func TestProbeWarnsOfAServerThatAgreesToAnyVersion(t *testing.T) {
	u := newUser(t)
	_, report := u.matrix(0, scripted(t, `*1999-01-01*) reply='"result":{"protocolVersion":"1999-01-01",`+
		`"capabilities":{},"serverInfo":{"name":"scripted","version":"1"}}';;`)...)
	u.sees(wrongRequests(report), "legacy, unknown-version: accepts")
	if found := aboveNotes(report); found != "warning wrong-request-accepted" {
		t.Errorf("got %s", found)
	}
}

func TestProbeSaysNothingWorksIfNoClientGetsTheTools(t *testing.T) {
	exits := map[int]int{http.StatusUnauthorized: 2, http.StatusForbidden: 2, http.StatusNoContent: 1, http.StatusOK: 1}
	for status, exit := range exits {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			u := newUser(t)
			url := testserver.Listen(t, beforeBrittle(func(w http.ResponseWriter, method string) bool {
				if method == mcp.ListTools {
					w.WriteHeader(status)
				}
				return method == mcp.ListTools
			}))
			stdout, _ := u.run(exit, "probe", "--format", "json", url)
			if strings.Contains(string(rawjson.Value(stdout).Compact()), `"outcome":"works"`) {
				t.Errorf("got %s", stdout)
			}
		})
	}
}

func TestProbeSaysNothingWorksIfTheServerDiesAfterEachCall(t *testing.T) {
	u := newUser(t)
	server := scripted(t, `*'"add"'*) printf '{"jsonrpc":"2.0","id":%s,"result":{"content":[]}}\n' "${id%%,*}"; `+
		`echo "Error: boom" >&2; exit 3;;`)
	cells, _ := u.matrix(1, append([]string{"--call", "add"}, server...)...)
	if all := strings.Join(cells, "\n"); strings.Contains(all, "works") {
		t.Errorf("got %s", all)
	}
}

func TestProbeGivesOneFindingForAMethodThatNeverAnswers(t *testing.T) {
	u := newUser(t)
	url := testserver.Listen(t, beforeBrittle(func(_ http.ResponseWriter, method string) bool {
		if method == mcp.CallTool {
			panic(http.ErrAbortHandler)
		}
		return false
	}))
	stdout, _ := u.run(2, "probe", "--fail-on", "never", "--format", "json", "--call", "add", url)
	u.sees(wrongRequests(rawjson.Value(stdout)), "unknown-tool: not tested")
}

func TestProbeOfAnSDKServerLimitedToTheModernEra(t *testing.T) {
	u := newUser(t)
	cells, report := u.matrix(0, "--fail-on", "warning", testserver.URL(t, testserver.ModernOnly))
	u.hasCells(cells, "modern, all extensions: works", "legacy, all extensions: not tested")
	u.sees(string(report.At("/matrix/untested")), "The server does not support protocol 2025-11-25 or earlier.")
}

func TestProbeShowsAFallbackDespiteAMalformedTool(t *testing.T) {
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		if request.Get("method").Text() != mcp.ListTools {
			return ""
		}
		tools := `{"name":"bad"}`
		if request.Get("params", "_meta", mcp.MetaCapabilities, "extensions", mcp.UI).Exists() {
			tools += `,{"name":"zoom","inputSchema":{"type":"object"}}`
		}
		return `"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","tools":[` + tools + `]}`
	})
	cells, report := u.matrix(1, url)
	u.hasCells(cells, "modern, without ui: falls back", "modern, all extensions: works")
	if found := aboveNotes(report); strings.Contains(found, ",") {
		t.Errorf("one fault gave %s", found)
	}
}
