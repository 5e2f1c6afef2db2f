package tui

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/testserver"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/transport"
)

func TestBrowseFillInAndCall(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.sees("b browse and call").presses("b").awaits("1 resource · 1 template · 1 prompt", "◇ ui", "integer")
		u.presses("/", "pctr", "enter").isOn("Browse", "picture").presses("right").awaits(`"inputSchema": {`)
		u.finds("add").presses("enter", "40", "tab", "two", "enter").awaits("✗ b: got string, want integer")
		u.presses("ctrl+s").awaits("the tool reports an error").sent(`"b":"two"`)
		u.presses("r").sees("two").presses("shift+tab", "ctrl+u", "2", "enter").awaits("✓ ok", "│ 42 ")
		u.presses("y").awaits("Copied").hasCopied("42").presses("esc", "enter").isOn("Arguments", "40")
		u.presses("ctrl+r", "down", "ctrl+u", `"a":12345678901234567890.10`, "enter").awaits("This is not JSON")
		u.presses("up", ",", "ctrl+r").isOn("Arguments", "12345678901234567890.10").presses("ctrl+s").sent(`{"a":12345678901234567890.10,"b":2}`)
	})
}

func TestResourcesPromptsAndChangingLists(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.calls("grow").awaits("grew").presses("esc").awaits("grown")
		u.finds("note://{name}").presses("enter", "a b").awaits("suggested  a b for note://{name}")
		u.presses("ctrl+n").isOn("Arguments", "a b for note").presses("ctrl+u", "a b", "enter").awaits("note://a%20b", "a note")
		u.finds("greet").presses("enter", "enter").awaits("user: text/plain", "hello")
		u.finds(testserver.View).presses("S").awaits("● subscribed").presses("enter").awaits("<p>chart</p>")
		u.calls("touch").awaits("touched").presses("1", "z").awaits("notifications/resources/updated")
		u.finds(testserver.View).presses("S").until(func() bool { return !strings.Contains(u.plainScreen(), "subscribed") }, "the mark to go")
	})
}

func TestAToolThatIsLeftOutSaysWhy(t *testing.T) {
	server := testserver.New()
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method != "tools/list" {
				return next(ctx, method, request)
			}
			return &mcp.ListToolsResult{Tools: []*mcp.Tool{{Name: "odd", InputSchema: json.RawMessage(`{"properties":{"a":{"type":"object","x-mcp-header":"A"}}}`)}}}, nil
		}
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	driveTarget(t, transport.Target{URL: testserver.Listen(t, handler)}).finds("odd").sees("✗ left out", "x-mcp-header").presses("enter").sees("must not call")
}

func TestLogsAndSaving(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.presses("L", "right", "right", "enter").until(func() bool { return u.drive.state.LogLevel == "info" }, "the level")
		u.calls("count").awaits("✓ ok").presses("1", "z").awaits("notifications/message")
		folder := u.TempDir()
		u.calls("picture").awaits("image/png, 8 B").presses("S", folder, "enter").awaits("Saved")
		if saved, _ := os.ReadFile(filepath.Join(folder, "content.png")); string(saved) != testserver.Picture {
			u.Errorf("saved %q", saved)
		}
	})
}

func TestCancelRestartAndSendAnything(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.calls("hang").awaits("progress 0").presses("1").sees("→ tools/call hang", "x cancel").presses("x").sent("notifications/cancelled")
		u.presses("c", "tools/call", "enter", `"name":"add","arguments":{"a":7}`, "enter").awaits("│ 7 ")
		u.seesEnded("add").presses("r").awaits("Arguments").presses("7", "enter").awaits("│ 77 ")
		u.presses("C", `{"jsonrpc":"2.0","id":"mine","method":"no/such"}`, "enter").awaits("raw line · ✗ failed")
		u.presses("C", "not JSON", "enter").sent("not JSON").presses("1").awaits("Not connected", "R restart") // The SDK dies of it.
		u.presses("R").onConnection(2).misses("Not connected").calls("add").awaits("✓ ok")
		u.presses("1", "home").sees("connection 1 of", "╭1")
	})
}

func TestAnsweringTheServer(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.calls("ask").awaits("bench (testserver 1.0) asks", "Who are you?", "● green").presses("enter").awaits("name is required")
		u.presses("quinn", "esc").sees("bench asks", "i answer").presses("i").sees("quinn")
		u.presses("shift+tab", "backspace").misses("● green").presses("space").sees("● red").presses("enter").awaits("✓ ok").sent(`{"name":"quinn","age":30,"colour":"red"}`)
		u.calls("ask").awaits("Who are you?").presses("ctrl+d").awaits(`"decline"`)
		u.calls("ask").awaits("Who are you?").presses("ctrl+x").awaits(`"cancel"`)
		u.calls("sample").awaits("Say hello.").presses("hi there", "enter").awaits("✓ ok").sent(`"text":"hi there"`)
		u.calls("folders").awaits("which folders").presses("ctrl+u", "file:///srv", "enter").awaits("✓ ok", "file:///srv")
		u.calls("folders").awaits("✓ ok", "file:///srv")

		opened := ""
		u.browser = func(address string) error { opened += address; return nil }
		u.calls("visit").awaits("site  example.com", testserver.VisitURL).presses("y").awaits("Copied").hasCopied(testserver.VisitURL)
		if u.presses("o", "enter").awaits(`"accept"`); opened != testserver.VisitURL {
			u.Errorf("opened %q", opened)
		}
	})
}

func TestRequestsQueueAndTakeNoKeysThatWereNotMeantForThem(t *testing.T) {
	u := drive(t)
	now := time.Now()
	u.now = func() time.Time { return now }
	u.calls("ask")
	for len(u.drive.inputs) == 0 {
		u.takeIn()
	}
	u.presses("enter").misses("Who are you?") // A second enter, hard on the first.
	u.calls("sample").presses("1", "/").awaits("(1 more waiting)").presses("add").sees("filter  add").misses("Answer")
	u.presses("esc", "i").sees("Who are you?")
	u.drive.calls[0].cancel()
	for len(u.drive.inputs) == 2 {
		u.takeIn()
	}
	u.sees("withdrawn").presses("quit").sees("quit") // Not yet gone from under the user's fingers.
	u.awaits("for a model's answer", "1 Exchanges").presses("i", "ctrl+d").awaits("you declined")
}

func TestTheConversationJustHadPlaysBack(t *testing.T) {
	u := drive(t, testserver.ModernOnly).calls("add").seesEnded("add")
	u.presses("home", ",").awaits("paused", "This capture stands before its first frame").presses(".").awaits("server/discover").misses("tools/call")
	u.calls("count").misses("paused").seesEnded("count") // A call comes back to the present.
}

func TestDoubtfulURLs(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"https://bank.example@evil.example/x": "evil.example What stands before", "https://bаnk.example": "bаnk.example This name",
		"https://xn--bnk-6cd.example": "xn--bnk-6cd.example This name", "file:///etc/hosts": " This is no http", "https://a.example:8/": "a.example:8 ",
	} {
		if host, doubt := hostOf(address); !strings.HasPrefix(host+" "+doubt, want) {
			t.Errorf("%s gives %q and %q", address, host, doubt)
		}
	}
}

func TestTogglingInTheModernEra(t *testing.T) {
	u := drive(t).presses("3", "home").sees("ours now: none").isOn("Negotiation", "[ ] tasks")
	u.presses("t").sees("[✓] tasks", "ours now: tasks").awaits("Tasks is on").misses("connection 2")
	u.finds("build").presses("enter", "ctrl+r", `"then":"hang"`, "enter").awaits("task working · compiling").presses("x").sent("tasks/cancel")
	u.finds("build").presses("enter", "ctrl+u", "enter").awaits("as a task", "built as a task").presses("esc").awaits("◇ task")
	u.seesEnded("build").presses("o").awaits("built as a task")
	u.presses("3", "w").awaits("with tasks", "now without tasks", `"text": "built as a task"`, `≠`, `"text": "built inline"`)
	u.presses("esc").sees("ours now: tasks").presses("m").sent(`"com.example/table":{"maxRows":1000}`).sees("tasks, ui")
	u.presses("end", "E", "down", "backspace", "enter").sent(`"com.example/table":{"maxRows":100}`)
	u.presses("t").sees("[ ] com.example/table").presses("t", "E").sees(`"maxRows": 100 `).presses("esc")
	u.presses("+", "nameless", "enter").sees("whole identifier").presses("ctrl+u", "org.example/new", "enter").awaits("[✓] org.example/new")
	u.presses("v", "right", "right", "enter").onConnection(2).sees("2025-11-25")
	u.presses("v", "left", "left", "enter").onConnection(3).sees("2026-07-28")
}

func TestATaskThatCannotBePolledCanBeRepeated(t *testing.T) {
	server := testserver.New(testserver.Interactive)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "tasks/get" {
				return nil, io.ErrNoProgress
			}
			return next(ctx, method, request)
		}
	})
	u := driveTarget(t, transport.Target{Serve: func(stdin io.Reader, stdout, _ io.Writer) {
		_ = server.Run(t.Context(), &mcp.IOTransport{Reader: io.NopCloser(stdin), Writer: unclosed{stdout}})
	}})
	u.presses("3", "home", "t").awaits("Tasks is on").calls("build").awaits("failed")
	u.presses("/", "method:tools/call", "enter").awaits("poll failed", " 1 of ") // The new lists may have come after it.
	u.presses("3", "w").awaits("now without tasks", "there is no result", `"resultType": "complete"`)
}

func TestTogglingReconnectsInTheLegacyEra(t *testing.T) {
	u := drive(t, testserver.LegacyOnly).presses("3", "home", "down", "t").onConnection(2).awaits("MCP Apps is on")
	u.calls("chart").awaits("chart as a table").seesEnded("chart").presses("3", "w").awaits("now without ui", "the same answer")
}

func TestRecordedResultsAndWhatAFileCannotDo(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 80, 24).misses("browse and call").presses("b").sees("This is a recording")
	u.presses("up", "o").sees("#6 tools/call survey", "task done", "text/plain").misses("taskId")
	u.send(Notice{Text: "sign in at https://auth.example/a?b=c"}).sees("u copy URL").presses("u").hasCopied("https://auth.example/a?b=c")
}

func TestFramesThatAreNotAsSent(t *testing.T) {
	t.Parallel()
	rewritten, masked, bare := call("1", "new"), call("2", "secret"), call("3", "bare")
	rewritten.Original, masked.Redacted, bare.Bodiless = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"old","gone":1}}`, true, true
	u := open(t, record(t, rewritten, masked, bare).Path(), 160, 50).sees("≠ rewritten new", "(masked) secret", "(no body) bare")
	u.presses("home").sees("#1 original", `name: "new" ≠ was "old"`, "≠ had gone")
	for row, why := range map[int]string{1: "a secret in it was masked", 2: "did not keep its body"} {
		u.withRequest(u.row(row), func(client.Request) { t.Errorf("row %d would be sent", row) })
		u.send(tick{}).sees(why)
	}
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func TestDrivingFitsEveryScreenAndLetsNoControlCharacterThrough(t *testing.T) {
	const nasty = "\x1b]0;x\a\x1b[31m\r\n\t\u009b2J\u202e地図👩‍👩‍👧e\u0301 <a b='c'> **d** "
	schema := json.RawMessage(strings.ReplaceAll(`{"type":"object","required":[N],"properties":{N:{"type":"string","title":N,"description":N,"default":N},`+
		`"one":{"type":"string","enum":[N,"b"]},"some":{"type":"array","items":{"type":"string","enum":[N]}}}}`, "N", string(rawjson.Quote(nasty))))
	server := testserver.New(testserver.Interactive)
	server.AddTool(&mcp.Tool{Name: "nasty" + nasty, Description: nasty, InputSchema: schema}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if r.Params.RequestState == "" {
			return &mcp.CallToolResult{RequestState: "asked", InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{Message: nasty, RequestedSchema: schema}}}, nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Repeat(nasty, 20)}, &mcp.ResourceLink{URI: nasty, Name: nasty}}}, nil
	})
	serve := func(stdin io.Reader, stdout, _ io.Writer) {
		_ = server.Run(t.Context(), &mcp.IOTransport{Reader: io.NopCloser(stdin), Writer: unclosed{stdout}})
	}
	u, random := driveTarget(t, transport.Target{Serve: serve}), rand.New(rand.NewPCG(1, 2))
	sweep := func(keys string) {
		u.Helper()
		for choices, i := strings.Fields(keys), 0; i < 40; i++ {
			u.resize(1+random.IntN(200), 1+random.IntN(60)).checkFit()
			u.send(tea.MouseMsg{X: random.IntN(u.width), Y: random.IntN(u.height), Button: tea.MouseButtonWheelUp}).checkFit()
			u.presses(choices[random.IntN(len(choices))]).takeIn()
		}
		u.resize(80, 24)
	}
	const reading, typing = "up down pgup pgdown", "up down pgup pgdown tab left space ctrl+r x"
	u.presses("b").awaits("add")
	sweep(reading + " home end")
	u.finds("nasty").presses("enter")
	sweep(typing)
	u.presses("esc").calls("nasty").awaits("Answer")
	sweep(typing)
	u.presses("ctrl+d").awaits("text/plain")
	sweep(reading)
	u.seesEnded("nasty").presses("3", "w").awaits("Answer").presses("ctrl+d").awaits("the same answer")
	sweep(reading)
	for _, tool := range []string{"visit", "sample"} {
		u.calls(tool).awaits("Answer")
		sweep(reading)
		u.presses("esc")
	}
	u.calls("hang").presses("3", "v")
	sweep("left right")
}
