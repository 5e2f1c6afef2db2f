//go:build unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/testcapture"
	"github.com/mcparley/mcparley/internal/testserver"
)

var eras = map[string][]testserver.Mode{"modern": {testserver.Interactive}, "legacy": {testserver.Interactive, testserver.LegacyOnly}}

// converse has the Go SDK's client, with Apps, list, call, answer a form and take progress. It returns what that client saw.
func converse(t *testing.T, transport mcp.Transport) []string {
	t.Helper()
	capabilities, progress := &mcp.ClientCapabilities{}, make(chan string, 10)
	capabilities.AddExtension(protocol.UI, map[string]any{"mimeTypes": []string{protocol.AppMIME}})
	host := mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, &mcp.ClientOptions{
		Capabilities: capabilities,
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "recorded-name"}}, nil
		},
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			progress <- fmt.Sprint(r.Params.ProgressToken == t.Name(), " ", r.Params.Message)
		},
	})
	session, err := host.Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	seen := []string{session.InitializeResult().ProtocolVersion}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		seen = append(seen, tool.Name)
	}
	for _, call := range []*mcp.CallToolParams{
		{Name: "add", Arguments: map[string]int{"a": 40, "b": 2}}, {Name: "chart"}, {Name: "ask"}, {Name: "count", Meta: mcp.Meta{"progressToken": t.Name()}},
	} {
		result, err := session.CallTool(t.Context(), call)
		if err != nil {
			t.Fatalf("%s: %v", call.Name, err)
		}
		seen = append(seen, result.Content[0].(*mcp.TextContent).Text)
	}
	for range 3 {
		select {
		case message := <-progress:
			seen = append(seen, message)
		case <-time.After(patience):
			t.Fatal("progress never came")
		}
	}
	return seen
}

func (u *user) recordHost(modes []testserver.Mode) []string {
	return converse(u.T, &mcp.CommandTransport{Command: u.command(append([]string{"proxy", "-o", "c.jsonl"}, spawn(modes...)...)...)})
}

func TestAnSDKClientCompletesItsConversationAgainstTheMock(t *testing.T) {
	for era, modes := range eras {
		t.Run(era, func(t *testing.T) {
			u := newUser(t)
			want := u.recordHost(modes)
			t.Run("stdio", func(t *testing.T) {
				if got := converse(t, &mcp.CommandTransport{Command: u.command("mock", "c.jsonl")}); !slices.Equal(got, want) {
					t.Errorf("got  %q\nwant %q", got, want)
				}
				if got := u.check(0).outline(); !strings.HasPrefix(got, era) || strings.Contains(got, "!") {
					t.Errorf("the mock's own recording is %s", got)
				}
			})
			t.Run("HTTP", func(t *testing.T) {
				cmd := u.command("mock", "--listen", "0", "-o", "served.jsonl", "c.jsonl")
				stderr, _ := cmd.StderrPipe()
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				line, _ := bufio.NewReader(stderr).ReadString('\n')
				if got := converse(t, &mcp.StreamableClientTransport{Endpoint: regexp.MustCompile(`http://127\S+`).FindString(line)}); !slices.Equal(got, want) {
					t.Errorf("got  %q\nwant %q", got, want)
				}
				if err := cmp.Or(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil {
					t.Error(err)
				}
				if got := u.check(0, "served.jsonl").outline(); !strings.HasPrefix(got, era) || strings.Contains(got, "!") {
					t.Errorf("the mock's own recording is %s", got)
				}
			})
		})
	}
}

func TestTheMockMindsCapabilitiesAndNamesTheNearest(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"call", "-o", "c.jsonl", "--with", "tasks", "--field", "name=x", "build", "then=ask"}, spawn(testserver.Interactive)...)...)
	mock := []string{"--", binary, "mock", "c.jsonl"}
	stdout, _ := u.run(0, append([]string{"call", "--with", "tasks", "--field", "name=x", "build", "then=ask"}, mock...)...)
	u.sees(stdout, "built as a task for x")
	_, stderr := u.run(1, append([]string{"call", "build", "then=ask"}, mock...)...)
	u.sees(stderr, "needs the extension io.modelcontextprotocol/tasks")
	_, stderr = u.run(1, append([]string{"call", "--with", "tasks", "build", "then=fail"}, mock...)...)
	u.sees(stderr, "The nearest is #", "tools/call build, with other parameters")
	_, stderr = u.run(2, append([]string{"call", "--protocol", "2025-11-25", "build"}, mock...)...)
	u.sees(stderr, "no recording that answers initialize", "in the modern era")
}

func TestTheMockRepeatsSequencesInOrder(t *testing.T) {
	u := newUser(t)
	file := u.write("c", testcapture.Text(`
		> "id":1,"method":"tools/call","params":{"name":"roll","arguments":{"a":1,"b":2}}
		< "id":1,"result":{"n":1}
		> "id":2,"method":"tools/call","params":{"name":"roll","arguments":{"a":1,"b":2}}
		< "id":2,"result":{"n":2}`))
	for _, id := range []string{`"x"`, "9007199254740993", `"z"`} {
		u.stdin += `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"arguments":{"b":2.0,"a":1},"name":"roll"}}` + "\n"
	}
	stdout, _ := u.run(0, "mock", "--timing", file)
	u.sees(stdout, `"id":"x","result":{"n":1}`, `"id":9007199254740993,"result":{"n":2}`, `"id":"z","result":{"n":2}`)
}

func TestAHostsConversationReplaysClean(t *testing.T) {
	for era, modes := range eras {
		t.Run(era, func(t *testing.T) {
			u := newUser(t)
			u.recordHost(modes)
			_, stderr := u.run(2, append([]string{"replay", "c.jsonl"}, spawn(modes...)...)...)
			u.sees(stderr, "4 calls", `tools/call add {"a":40,"b":2}`, "--yes")

			stdout, stderr := u.run(0, append([]string{"replay", "--yes", "-o", "again.jsonl", "c.jsonl"}, spawn(modes...)...)...)
			u.sees(stdout+stderr, "no differences; 5 calls compared", "[5/5] tools/call count")
			u.sees(u.read("again.jsonl"), "recorded-name", `"name":"host"`)

			overHTTP := map[string][]testserver.Mode{"modern": modes, "legacy": {testserver.Interactive, testserver.Stateful}}[era]
			u.run(0, "replay", "--yes", "c.jsonl", testserver.URL(t, overHTTP...))

			stdout, _ = u.run(1, append([]string{"replay", "--yes", "--without", "ui", "--filter", "tool:chart", "c.jsonl"}, spawn(modes...)...)...)
			u.sees(stdout, "io.modelcontextprotocol/ui /effect", "degraded  gained", "2 calls compared")
		})
	}
}

func TestReplayFollowsATaskAndNoticesAChangedServer(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"call", "-o", "c.jsonl", "--with", "tasks", "--field", "name=x", "build", "then=ask"}, spawn(testserver.Interactive)...)...)
	u.run(0, append([]string{"replay", "--yes", "c.jsonl"}, spawn(testserver.Interactive)...)...)
	stdout, _ := u.run(1, append([]string{"replay", "--yes", "c.jsonl"}, spawn(testserver.Interactive, testserver.LegacyOnly)...)...)
	u.sees(stdout, `- "modern"`, `+ "legacy"`, "tools/call build /task  removed")
	_, stderr := u.run(2, "replay", "--yes", "c.jsonl", "--", "sh", "-c", "echo broken >&2; exit 1")
	u.sees(stderr, "broken")
}

func TestReplaySkipsWhatItCannotSend(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "API_TOKEN=not-for-the-file")
	u.run(0, append([]string{"call", "-o", "c.jsonl", "route", "region=not-for-the-file"}, spawn(testserver.Interactive)...)...)
	stdout, _ := u.run(0, append([]string{"replay", "c.jsonl"}, spawn(testserver.Interactive)...)...)
	u.sees(stdout, "Skipped #", "tools/call route: a secret in it was masked", "0 calls compared")
}

func TestReplayRefusesAFilterThatPicksNothing(t *testing.T) {
	u := newUser(t)
	u.run(0, append([]string{"check", "-o", "c.jsonl"}, spawn()...)...)
	_, stderr := u.run(2, append([]string{"replay", "--filter", "tool:typo", "c.jsonl"}, spawn()...)...)
	u.sees(stderr, "the filter picks no request")
	stdout, _ := u.run(0, append([]string{"replay", "--format", "json", "c.jsonl"}, spawn()...)...)
	u.sees(stdout, `"remarks": []`)
}

func TestReplayCancelsATaskOnlyOnceItHasOne(t *testing.T) {
	u := newUser(t)
	const script = `
		> "id":1,"method":"tools/call","params":{"name":"build",$tasks}
		PAUSE
		< "id":1,"result":{"resultType":"task","taskId":"task-1","status":"working","pollIntervalMs":60000,$dates}
		> "id":2,"method":"tasks/cancel","params":{"taskId":"task-1",$tasks}
		< "id":2,"result":{$done}`
	quick := u.write("quick", testcapture.Text(strings.Replace(script, "PAUSE\n", "", 1)))
	slow := u.write("slow", testcapture.Text(strings.Replace(script, "PAUSE\n", strings.Repeat(`{"from":"stderr","text":"busy"}`+"\n", 30), 1)))
	u.run(0, "replay", "--yes", "-o", "again.jsonl", quick, "--", binary, "mock", "--timing", slow)
	u.sees(u.read("again.jsonl"), `"tasks/cancel"`)
}

func TestTheMockOpensForACaptureThatLacksItsOpening(t *testing.T) {
	u := newUser(t)
	for version, meta := range map[string]string{protocol.Modern: "$plain", protocol.Legacy: ""} {
		file := u.write(version, testcapture.Text(`
			> "id":1,"method":"tools/list","params":{`+meta+`}
			< "id":1,"result":{$cached,"tools":[{"name":"a","inputSchema":{"type":"object"}}]}`))
		host := mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, nil)
		session, err := host.Connect(t.Context(), &mcp.CommandTransport{Command: u.command("mock", file)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		opened := session.InitializeResult()
		list, err := session.ListTools(t.Context(), nil)
		if err = cmp.Or(err, session.Close()); err != nil || len(list.Tools) != 1 || opened.ProtocolVersion != version || opened.Capabilities.Tools == nil {
			t.Errorf("%s: %+v, %+v, %v", version, opened, list, err)
		}
	}
}

func TestReplayMirrorsHeadersFromTheListsThatItReplays(t *testing.T) {
	u, url := newUser(t), testserver.URL(t, testserver.Interactive)
	u.run(0, "call", "-o", "c.jsonl", "route", "region=north", url)
	u.run(0, "replay", "--yes", "-o", "again.jsonl", "c.jsonl", url)
	before, after := u.read("c.jsonl"), u.read("again.jsonl")
	u.sees(after, `"Mcp-Param-Region":"north"`)
	if strings.Count(after, `"method":"tools/list"`) != strings.Count(before, `"method":"tools/list"`) {
		t.Error("the replay listed tools on its own account")
	}
}
