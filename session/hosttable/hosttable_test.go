package hosttable

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

func TestStates(t *testing.T) {
	const opening = `
		> "id":1,"method":"server/discover","params":{$plain}
		< "id":1,"result":{$cached,"supportedVersions":["2026-07-28"],
			"capabilities":{"tools":{},"extensions":{"~/ui":{}}}}
		> "id":2,"method":"tools/list","params":{$plain}
		< "id":2,"result":{$cached,"tools":[{"name":"a",$input},{"name":"b"`
	const call = `,$input}]}
		> "id":3,"method":"tools/call","params":{"name":"b",$plain}
		< "id":3,`
	for rest, want := range map[string]map[string]string{
		`,$input}]}`: {
			"codex": "works works lost", "vscode": "unknown unknown works", "windsurf": "unknown unknown unknown",
		},
		`}]}`: {"codex": "lost lost lost", "claude-code": "works lost lost", "copilot-cli": "works works lost"},
		call + `"result":{$done,"content":[],"structuredContent":{}}`: {
			"gemini-cli": "works degraded lost", "codex": "works works lost",
		},
		call + `"result":{"resultType":"odd"}`: {"codex": "unknown unknown lost"},
	} {
		summary := testcapture.Load(t, testcapture.File(t, opening+rest)).RuleSummary()
		for _, row := range New(summary, hosts.Builtin()).Rows {
			var states []string
			for _, cell := range append(row.Tools, row.Extensions...) {
				states = append(states, fmt.Sprint(cell.State))
				isLoss := cell.State == Lost || cell.State == Degraded
				if cell.Why == "" || isLoss && (cell.At.Frame == 0 || cell.Source.Date == "") {
					t.Errorf("%s: a cell of %s lacks its evidence: %+v", rest, row.Host.ID, cell)
				}
			}
			if got := strings.Join(states, " "); want[row.Host.ID] != "" && got != want[row.Host.ID] {
				t.Errorf("%s: %s has %s, want %s", rest, row.Host.ID, got, want[row.Host.ID])
			}
		}
	}
}

func TestEveryToolPastALimitIsLostInALongList(t *testing.T) {
	const count = 6_000
	tools := make([]string, count)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"t%d",$input}`, i)
	}
	file := testcapture.File(t, `> "id":1,"method":"tools/list","params":{$plain}
		< "id":1,"result":{$cached,"tools":[`+strings.Join(tools, ",")+`]}`)
	windsurf := hosts.Builtin().Find("windsurf")
	lost := 0
	for _, row := range New(testcapture.Load(t, file).RuleSummary(), hosts.Builtin()).Rows {
		for _, cell := range row.Tools {
			if row.Host == windsurf && cell.State == Lost {
				lost++
			}
		}
	}
	if want := count - windsurf.Limits.Tools.Max; lost != want {
		t.Errorf("%d tools are lost, want %d", lost, want)
	}
}
