package tui

import (
	"context"
	"io"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/transport"
)

func TestTogglingInTheModernEra(t *testing.T) {
	u := connect(t).presses("3", "home").sees("mcparley advertises: none").isOn("Negotiation", "[ ] tasks")
	u.relists("t").sees("[✓] tasks", "mcparley advertises: tasks").awaits("Tasks is on").misses("connection 2")
	u.finds("build").presses("enter", "ctrl+r", `"then":"hang"`, "enter").awaits("task working · compiling").
		presses("x").sent("tasks/cancel")
	u.finds("build").presses("enter", "ctrl+u", "enter").awaits("as a task", "built as a task").
		presses("esc").awaits("◇ task")
	u.seesEnded("build").presses("o").awaits("built as a task")
	u.presses("3", "w").awaits("with tasks", "now without tasks", `"text": "built as a task"`, `≠`,
		`"text": "built inline"`)
	u.presses("esc").sees("mcparley advertises: tasks")
	u.relists("m").sent(`"com.example/table":{"maxRows":1000}`).sees("tasks, ui")
	u.relists("end", "E", "down", "backspace", "enter").sent(`"com.example/table":{"maxRows":100}`)
	u.relists("t").awaits("[ ] com.example/table").relists("t").presses("E").sees(`"maxRows": 100 `).presses("esc")
	u.presses("+", "nameless", "enter").sees("whole identifier").
		relists("ctrl+u", "org.example/new", "enter").awaits("[✓] org.example/new")
	u.relists("v", "right", "right", "enter").sees("connection 2", "2025-11-25")
	u.relists("v", "left", "left", "enter").sees("connection 3", "2026-07-28")
}

func TestATaskThatCannotBePolledCanBeRepeated(t *testing.T) {
	server := testserver.New(testserver.Interactive)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method == "tasks/get" {
				return nil, io.ErrNoProgress
			}
			return next(ctx, method, request)
		}
	})
	u := connectTo(t, transport.Target{Serve: func(stdin io.Reader, stdout, _ io.Writer) {
		_ = server.Run(t.Context(), &sdk.IOTransport{Reader: io.NopCloser(stdin), Writer: unclosed{stdout}})
	}})
	u.relists("3", "home", "t").awaits("Tasks is on").calls("build").awaits("failed")
	u.presses("/", "method:tools/call", "enter").awaits("poll failed", " 1 of ")
	u.presses("3", "w").awaits("now without tasks", "✗ failed", "built inline")
}

func TestTogglingReconnectsInTheLegacyEra(t *testing.T) {
	u := connect(t, testserver.LegacyOnly).relists("3", "home", "down", "t").awaits("connection 2", "MCP Apps is on")
	u.calls("chart").awaits("chart as a table").seesEnded("chart").
		presses("3", "w").awaits("now without ui", "the same answer")
}
