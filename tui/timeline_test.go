package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/themes"
)

// taskAtWork has a task with two polls and a report of progress, around another call.
const taskAtWork = `
	> "id":1,"method":"tools/call","params":{"name":"build","_meta":{"progressToken":"p",
		"~/protocolVersion":"2026-07-28","~/clientCapabilities":{"extensions":{"~/tasks":{}}}}}
	< "id":1,"result":{"resultType":"task","taskId":"t-1","status":"working","statusMessage":"queued",$dates}
	> "id":2,"method":"tasks/get","params":{"taskId":"t-1",$tasks}
	< "id":2,"result":{$done,"taskId":"t-1","status":"working","statusMessage":"compiling",$dates}
	> "id":3,"method":"tools/call","params":{"name":"add",$plain}
	< "id":3,"result":{$done,"content":[{"type":"text","text":"3"}]}
	< "method":"notifications/progress","params":{"progressToken":"p","progress":3,"total":5}
	> "id":4,"method":"tasks/get","params":{"taskId":"t-1",$tasks}
	< "id":4,"result":{$done,"taskId":"t-1","status":"working","statusMessage":"linking",$dates}`

func TestATaskIsOneRowUntilItIsUnfolded(t *testing.T) {
	t.Parallel()
	u := open(t, testcapture.File(t, taskAtWork), 80, 24).misses("↳").isOn("Exchanges", "add")
	u.presses("up").isOn("Exchanges", "tools/call ▸3    build linking").isOn("Exchanges", "task 3/5")
	u.presses("space", "down").sees("tools/call ▾3").isOn("Exchanges", "↳ tasks/get")
	u.presses("space").isOn("Exchanges", "build").misses("↳")
	u.presses("/", "method:tasks/get", "enter").isOn("Exchanges", "↳ tasks/get") // Its task's row is filtered out.
	u.presses("esc").isOn("Exchanges", "↳ tasks/get").sees("tools/call ▾3")
}

func TestAFindingOnAFoldedPollMarksItsTask(t *testing.T) {
	t.Parallel()
	u := open(t, testcapture.File(t, taskAtWork+`
		> "id":5,"method":"tasks/get","params":{"taskId":"t-1",$tasks}
		< "id":5,"result":{$done,"taskId":"t-1","status":"completed",$dates}`), 100, 30)
	u.presses("home").isOn("Exchanges", "✗").misses("linking").misses("↳")
	u.presses("5", "enter", "1").isOn("Exchanges", "↳ tasks/get").isOn("Exchanges", "✗")
}

func TestTheWaterfallSpansTheRowsInSight(t *testing.T) {
	t.Parallel()
	path := testcapture.File(t, taskAtWork)
	open(t, path, 80, 24).misses("waterfall")
	u := open(t, path, 160, 50).sees("waterfall").isOn("Exchanges", "      ━━    ")
	u.presses("up").isOn("Exchanges", " "+strings.Repeat("━", 10)+" ")
	u.presses("/", "tool:add", "enter").isOn("Exchanges", " "+strings.Repeat("━", 10)+" ")
}

func TestExchangesKeepsMostOfASmallScreen(t *testing.T) {
	t.Parallel()
	script := taskAtWork + "\n" + `{"from":"server","text":"a banner"}`
	for i := range 30 {
		script += fmt.Sprintf("\n"+`{"from":"stderr","text":"line %d"}`, i)
	}
	u := open(t, testcapture.File(t, script), 80, 24).sees("line 21", "line 29", "not-jsonrpc", "fix ")
	u.presses("5").sees("line 25", "line 29").presses("3").sees("line 25", "line 29")
}

func TestSeveralServersShareOneTimeline(t *testing.T) {
	t.Parallel()
	var sessions []*session.Session
	for _, path := range []string{atlas, testcapture.File(t, taskAtWork)} {
		s, err := session.Open(path, catalog.Builtin())
		must(t, err)
		sessions = append(sessions, s)
	}
	merged, err := session.Merge(sessions)
	must(t, err)
	defer merged.Close()
	theme, err := themes.Load("none")
	must(t, err)
	m, err := newModel(t.Context(), merged, Options{Theme: theme})
	must(t, err)
	u := &user{TB: t, model: m, session: merged}
	u.resize(160, 50).catchUp().sees("2 servers", "survey", "build", "atlas: ", "server  protocol")
	u.presses("S").sees("/ server:atlas", "atlas · both advertise").misses("build linking")
	u.presses("3", "S").sees("/ server:test", "build", "─ test · ").misses("survey")
	u.presses("S").sees("survey", "build").misses("/ server:")
	u.presses("T").sees("median").isOn("Tools", "add ").isOn("Tools", " test ").sees(" atlas ")
	u.resize(80, 24).isOn("Tools", " test ").sees(" atlas ", "definition").misses("…")
}
