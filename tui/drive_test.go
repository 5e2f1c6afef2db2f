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

	tea "github.com/charmbracelet/bubbletea"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/transport"
)

func TestBrowseFillInAndCall(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.sees("b browse and call").presses("b").awaits("1 resource · 1 template · 1 prompt", "◇ ui", "integer")
		u.presses("/", "pctr", "enter").isOn("Browse", "picture").presses("right").awaits(`"inputSchema": {`)
		u.finds("add").presses("enter", "40", "tab", "two", "enter").awaits("✗ b: must be of type integer")
		u.presses("ctrl+s").awaits("the tool reports an error").sent(`"b":"two"`)
		u.presses("r").sees("two").presses("shift+tab", "ctrl+u", "2", "enter").awaits("✓ ok", "│ 42 ")
		u.presses("y").awaits("Copied").hasCopied("42").presses("esc", "enter").isOn("Arguments", "40")
		u.presses("ctrl+r", "down", "ctrl+u", `"a":12345678901234567890.10`, "enter").awaits("This is not JSON")
		u.presses("up", ",", "ctrl+r").isOn("Arguments", "12345678901234567890.10").
			presses("ctrl+s").sent(`{"a":12345678901234567890.10,"b":2}`)
	})
}

func TestResourcesPromptsAndChangingLists(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.calls("grow").awaits("grew").presses("esc").awaits("grown")
		u.finds("note://{name}").presses("enter", "a b").awaits("suggested  a b for note://{name}")
		u.presses("ctrl+n").isOn("Arguments", "a b for note").
			presses("ctrl+u", "a b", "enter").awaits("note://a%20b", "a note")
		u.finds("greet").presses("enter", "enter").awaits("user: text/plain", "hello")
		u.finds(testserver.View).presses("S").awaits("● subscribed").presses("enter").awaits("<p>chart</p>")
		u.calls("touch").awaits("touched").presses("1", "z").awaits("notifications/resources/updated")
		u.finds(testserver.View).presses("S")
		u.until(func() bool { return !strings.Contains(u.plainScreen(), "subscribed") }, "the mark to go")
	})
}

func TestAToolThatIsLeftOutSaysWhy(t *testing.T) {
	server := testserver.New()
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method != "tools/list" {
				return next(ctx, method, request)
			}
			schema := json.RawMessage(`{"properties":{"a":{"type":"object","x-mcp-header":"A"}}}`)
			return &sdk.ListToolsResult{Tools: []*sdk.Tool{{Name: "odd", InputSchema: schema}}}, nil
		}
	})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server },
		&sdk.StreamableHTTPOptions{Stateless: true})
	connectTo(t, transport.Target{URL: testserver.Listen(t, handler)}).finds("odd").sees("✗ invalid", "x-mcp-header").
		presses("enter").sees("must not call")
}

func TestLogsAndSaving(t *testing.T) {
	inBothEras(t, func(u *user) {
		u.presses("L", "right", "right", "enter")
		u.until(func() bool { return u.driver.State().LogLevel == "info" }, "the level")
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
		u.calls("hang").awaits("progress 0").presses("1").sees("→ tools/call hang", "x cancel").
			presses("x").sent("notifications/cancelled")
		u.presses("c", "tools/call", "enter", `"name":"add","arguments":{"a":7}`, "enter").awaits("│ 7 ")
		u.seesEnded("add").presses("r").awaits("Arguments").presses("7", "enter").awaits("│ 77 ")
		u.presses("C", `{"jsonrpc":"2.0","id":"mine","method":"no/such"}`, "enter").awaits("raw line · ✗ failed")
		u.presses("C", "not JSON", "enter").sent("not JSON").
			presses("1").awaits("Not connected", "R restart") // The SDK dies of it.
		u.relists("R").sees("connection 2").misses("Not connected").calls("add").awaits("✓ ok")
		u.presses("1", "home").sees("connection 1 of", "╭1")
	})
}

func TestTheConversationJustHadPlaysBack(t *testing.T) {
	u := connect(t, testserver.ModernOnly).calls("add").awaits("✓ ok").seesEnded("add")
	u.presses("home", ",").awaits("paused", "Playback is before the first frame").
		presses(".").awaits("─ 1 row").misses("tools/call")
	u.calls("count").misses("paused").seesEnded("count") // A call comes back to the present.
}

func TestRecordedResultsAndWhatAFileCannotDo(t *testing.T) {
	t.Parallel()
	u := open(t, atlas, 80, 24).misses("browse and call").presses("b").sees("This is a recording")
	u.presses("up", "o").sees("#6 tools/call survey", "task done", "text/plain").misses("taskId")
	u.send(Notice{Text: "sign in at https://auth.example/a?b=c"}).sees("u copy URL").
		presses("u").hasCopied("https://auth.example/a?b=c")
}

func TestFramesThatAreNotAsSent(t *testing.T) {
	t.Parallel()
	rewritten := call("1", "new")
	masked := call("2", "secret")
	bare := call("3", "bare")
	rewritten.Original = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"old","gone":1}}`
	masked.Redacted = true
	bare.Bodiless = true
	u := open(t, record(t, rewritten, masked, bare).Path(), 160, 50).
		sees("≠ rewritten new", "(masked) secret", "(no body) bare")
	u.presses("home").sees("#1 original", `name: "new" ≠ was "old"`, "≠ had gone")
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func TestDrivingFitsEveryScreenAndLetsNoControlCharacterThrough(t *testing.T) {
	const nasty = "\x1b]0;x\a\x1b[31m\r\n\t\u009b2J\u202e地図👩‍👩‍👧e\u0301 <a b='c'> **d** "
	schema := json.RawMessage(strings.ReplaceAll(`{"type":"object","required":[N],"properties":{`+
		`N:{"type":"string","title":N,"description":N,"default":N},`+
		`"one":{"type":"string","enum":[N,"b"]},"some":{"type":"array","items":{"type":"string","enum":[N]}}}}`, "N",
		string(rawjson.Quote(nasty))))
	server := testserver.New(testserver.Interactive)
	tool := &sdk.Tool{Name: "nasty" + nasty, Description: nasty, InputSchema: schema}
	server.AddTool(tool, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if r.Params.RequestState == "" {
			question := &sdk.ElicitParams{Message: nasty, RequestedSchema: schema}
			return &sdk.CallToolResult{RequestState: "asked", InputRequests: sdk.InputRequestMap{"q": question}}, nil
		}
		return &sdk.CallToolResult{Content: []sdk.Content{
			&sdk.TextContent{Text: strings.Repeat(nasty, 20)},
			&sdk.ResourceLink{URI: nasty, Name: nasty},
		}}, nil
	})
	serve := func(stdin io.Reader, stdout, _ io.Writer) {
		_ = server.Run(t.Context(), &sdk.IOTransport{Reader: io.NopCloser(stdin), Writer: unclosed{stdout}})
	}
	u := connectTo(t, transport.Target{Serve: serve})
	random := rand.New(rand.NewPCG(1, 2))
	sweep := func(keys string) {
		u.Helper()
		choices := strings.Fields(keys)
		for range 40 {
			u.resize(1+random.IntN(200), 1+random.IntN(60)).checkFit()
			u.pointsAtRandom(random, tea.MouseButtonWheelUp, u.screen.size.Height).checkFit()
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

func TestASmallFooterShowsTheWayBackFromEvidence(t *testing.T) {
	u := connect(t)
	focusTasks(u)
	u.presses("enter").sees("esc back", "R restart", "q quit").presses("esc").isOn("Negotiation", "tasks")
}
