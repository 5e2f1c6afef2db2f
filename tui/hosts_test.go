package tui

import (
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

func TestTheHostsViewLeadsToTheEvidence(t *testing.T) {
	t.Parallel()
	const tool = `{"name":"search","title":null,"inputSchema":{"type":"object"}}`
	u := open(t, testcapture.File(t, `
		> "id":1,"method":"tools/list"
		< "id":1,"result":{"tools":[`+tool+`]}`), 80, 24)
	u.presses("W").sees("search", "Windsurf", "unknown").presses("down", "down", "down").
		isOn("Hosts", "Gemini CLI").isOn("Hosts", "lost").sees("Source: run")
	u.presses("m").sees("Select a tools/call").presses("m", "enter").isOn("Detail", "title")
}

func TestWhatEachHostGivesItsModel(t *testing.T) {
	t.Parallel()
	content := `"content":[{"type":"text","text":"in words"}],"structuredContent":{"rows":"` +
		strings.Repeat("x", 13_000) + `"}`
	u := open(t, testcapture.File(t, `
		> "id":1,"method":"tools/call","params":{"name":"search"}
		< "id":1,"result":{`+content+`}`), 80, 24)
	u.presses("W", "m", "down").isOn("Hosts", "Codex").sees("structured content, cut", `{"rows":"xxx`).
		misses("in words")
	u.presses("down", "down").isOn("Hosts", "Gemini CLI").sees("in words")
}

func TestSwitchingHostReconnects(t *testing.T) {
	u := connect(t).presses("B", "nobody", "enter").sees("give a host's id").
		relists("ctrl+u", "chatgpt", "enter").awaits("connection 2", "2025-11-25")
	u.presses("3").sees("mcparley advertises: ui")
	u.relists("B", "tab", "enter").awaits("connection 3", "2026-07-28", "mcparley advertises: none")
}
