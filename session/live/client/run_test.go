package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/transport"
)

// answering serves every kind of input.
type answering func(context.Context, Input) (rawjson.Value, error)

func (answering) Serves() []InputKind {
	return []InputKind{FormInput, URLInput, SamplingInput, RootsInput}
}

func (a answering) Answer(ctx context.Context, input Input) (rawjson.Value, error) {
	return a(ctx, input)
}

var ada answering = func(_ context.Context, input Input) (rawjson.Value, error) {
	return map[InputKind]rawjson.Value{
		FormInput: Accepted(input.Defaults().With("name", `"Ada"`).Value()), URLInput: Accepted(""),
		SamplingInput: Sampled("hello"), RootsInput: Roots("file:///src"),
	}[input.Kind], nil
}

var withTasks = rawjson.Object{{Key: mcp.Tasks, Value: "{}"}}

// everywhere runs a test against the SDK in both eras, over both transports.
func everywhere(t *testing.T, options Options, test func(r run)) {
	for _, pin := range []string{mcp.Modern, mcp.Legacy} {
		for _, name := range []string{"stdio", "http"} {
			t.Run(pin+" "+name, func(t *testing.T) {
				t.Parallel()
				options := options
				target := spawn(testserver.Interactive)
				if name == "http" && pin == mcp.Modern {
					target = transport.Target{URL: testserver.URL(t, testserver.Interactive)}
				} else if name == "http" {
					target = transport.Target{URL: testserver.URL(t, testserver.Interactive, testserver.Stateful)}
				}
				options.Protocol = pin
				test(connect(t, target, options))
			})
		}
	}
}

func calling(tool, arguments string) Request {
	return Request{Method: mcp.CallTool, Params: rawjson.Value(`{"name":"` + tool + `","arguments":{` + arguments + `}}`)}
}

func (r run) text(request Request) string {
	r.t.Helper()
	answer, err := r.Run(r.t.Context(), request)
	if err != nil {
		r.t.Fatal(err)
	}
	return answer.Get("content", "0", "text").Text()
}

func TestEveryKindOfInput(t *testing.T) {
	everywhere(t, Options{Answerer: ada}, func(r run) {
		equal(
			r.t,
			"the form",
			rawjson.Value(r.text(calling("ask", ""))).Get("content").Canonical(),
			`{"age":30,"colour":"green","name":"Ada"}`,
		)
		equal(r.t, "the visit", r.text(calling("visit", "")), `{"action":"accept"}`)
		equal(r.t, "the sample", strings.Contains(r.text(calling("sample", "")), `"hello"`), true)
		equal(r.t, "the roots", r.text(calling("folders", "")), `{"roots":[{"uri":"file:///src"}]}`)
	})
}

func TestProgressAndLogMessages(t *testing.T) {
	everywhere(t, Options{}, func(r run) {
		var seen []string
		request := calling("count", "")
		request.OnUpdate = func(u Update) { seen = append(seen, string(u.Progress+u.Total)+u.Level+" "+u.Message) }
		r.text(request)
		equal(r.t, "the error", r.SetLogLevel(r.t.Context(), "info"), nil)
		r.text(request)
		equal(r.t, "the updates", strings.Join(seen, ","), "13 one,23 two,33 three,13 one,23 two,33 three,info counted")
	})
}

func TestTheClockStopsForTheUser(t *testing.T) {
	var r run
	r = connect(
		t,
		spawn(testserver.Interactive),
		Options{Protocol: mcp.Legacy, Answerer: answering(func(ctx context.Context, input Input) (rawjson.Value, error) {
			equal(t, "the clock's standing still", r.clockStands(), true)
			return ada(ctx, input)
		})},
	)
	equal(t, "the visit", r.text(calling("visit", "")), `{"action":"accept"}`)
}

func TestAWithdrawnRequestGetsNoResponse(t *testing.T) {
	withdrawn := make(chan struct{})
	r := connect(t, legacyWith(initialized, func(string, rawjson.Value) string {
		return `{"id":"q","method":"roots/list"}` + "\n" +
			`{"method":"notifications/cancelled","params":{"requestId":"q"}}` + "\n" + result(
			"{}",
		)
	}), Options{Answerer: answering(func(ctx context.Context, _ Input) (rawjson.Value, error) {
		<-ctx.Done()
		close(withdrawn)
		return Roots(), nil
	})})
	r.text(calling("x", ""))
	<-withdrawn
	r.Close()
	equal(
		t,
		"the count of responses",
		len(r.frames(func(f capture.Frame) bool { return f.From == capture.Client && f.Msg.Get("id") == `"q"` })),
		0,
	)
}

func TestARequestLeftOpenIsRefusedOnClosing(t *testing.T) {
	r := connect(t, legacyWith(initialized, func(string, rawjson.Value) string {
		return `{"id":"q","method":"roots/list"}` + "\n" + result("{}")
	}), Options{Answerer: answering(func(ctx context.Context, _ Input) (rawjson.Value, error) {
		<-ctx.Done()
		return "", ctx.Err()
	})})
	r.text(calling("x", ""))
	r.Close()
	refuses := func(f capture.Frame) bool { return f.Msg.Get("id") == `"q"` && f.Msg.Get("error").Exists() }
	equal(t, "the count of refusals", len(r.frames(refuses)), 1)
}

func legacyWith(hello string, reply func(method string, params rawjson.Value) string) transport.Target {
	return scripted(func(method string, params rawjson.Value) string {
		if method == mcp.Discover || method == mcp.Initialize {
			return result(hello)
		}
		return reply(method, params)
	})
}

func TestRoundsCarryOnlyTheLastStateAndEnd(t *testing.T) {
	const ask = `{"resultType":"input_required","inputRequests":{"a":{"method":"roots/list"}}`
	r := connect(t, modernWith(func(params rawjson.Value) string {
		if params.Get("requestState").Exists() {
			return result(ask + "}")
		}
		return result(ask + `,"requestState":"\u00e9"}`)
	}), Options{Answerer: ada})
	_, err := r.Run(t.Context(), calling("x", ""))
	mentions(t, err, "25 rounds")
	for i, f := range r.sent(mcp.CallTool) {
		equal(t, "the state", f.Msg.Get("params", "requestState"), []rawjson.Value{"", `"\u00e9"`}[i%2])
	}
}

func TestAVisitThatTheServerConfirmsRepeatsTheCall(t *testing.T) {
	calls := 0
	var r run
	r = connect(t, legacyWith(initialized, func(method string, _ rawjson.Value) string {
		calls++
		if method == "browser" {
			return result("{}") + "\n" + `{"method":"` + mcp.ElicitationComplete + `","params":{"elicitationId":"e"}}`
		} else if calls == 1 {
			return refusal(
				`{"code":-32042,"data":{"elicitations":[{"mode":"url","elicitationId":"e","url":"https://example.com"}]}}`,
			)
		}
		return result(`{"content":[{"text":"in"}]}`)
	}), Options{Answerer: answering(func(ctx context.Context, _ Input) (rawjson.Value, error) {
		_, _ = r.Call(t.Context(), "browser", "")
		<-ctx.Done()
		return "", ctx.Err()
	})})
	equal(t, "the result", r.text(calling("x", "")), "in")
}

func TestTasksOfTheExtension(t *testing.T) {
	for _, target := range []transport.Target{spawn(testserver.Interactive),
		{URL: testserver.URL(t, testserver.Interactive)}} {
		r := connect(t, target, Options{Answerer: ada, Extensions: withTasks, Protocol: mcp.Modern})
		equal(t, "the result", r.text(calling("build", `"then":"ask"`)), "built as a task for Ada")
		equal(t, "the count of updates", len(r.sent(mcp.UpdateTask)), 1)
		polls := r.sent(mcp.GetTask)
		equal(t, "keeping the interval", polls[len(polls)-1].Time-polls[len(polls)-2].Time >= 20*time.Millisecond, true)

		request := calling("build", "")
		request.Extensions = new(rawjson.Object)
		equal(t, "the result without", r.text(request), "built inline")

		_, err := r.Run(t.Context(), calling("build", `"then":"fail"`))
		mentions(t, err, "failed", "linking", "out of disk")
		equal(t, "being a task's error", errors.As(err, new(*TaskError)), true)
		equal(t, "the count of cancellations", len(r.sent(mcp.CancelTask)), 0)

		ctx, cancel := context.WithCancel(t.Context())
		request = calling("build", `"then":"hang"`)
		request.OnUpdate = func(Update) { r.Advertise(nil); cancel() }
		_, err = r.Run(ctx, request)
		equal(t, "being cancelled", errors.Is(err, context.Canceled), true)
		equal(
			t,
			"what the cancellation declares",
			r.sent(mcp.CancelTask)[0].Msg.Get("params", "_meta", mcp.MetaCapabilities, "extensions"),
			withTasks.Value(),
		)
		equal(t, "the count of notifications", len(r.sent(mcp.Cancelled)), 0)
	}
}

func TestCoreTasks(t *testing.T) {
	target := legacyWith(
		`{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"tasks":{"cancel":{},"requests":{"tools":{"call":{}}}}}}`,
		func(method string, params rawjson.Value) string {
			switch {
			case method == mcp.ListTools:
				return result(
					`{"tools":[{"name":"completed","execution":{"taskSupport":"optional"}},{"name":"working",` +
						`"execution":{"taskSupport":"required"}},` +
						`{"name":"input_required","execution":{"taskSupport":"required"}},{"name":"cancelled",` +
						`"execution":{"taskSupport":"required"}}]}`,
				)
			case params.Get("task").Exists():
				return result(fmt.Sprintf(`{"task":{"taskId":%s,"status":"working","pollInterval":1}}`, params.Get("name")))
			case method == mcp.GetTask:
				return result(fmt.Sprintf(`{"taskId":%s,"status":%[1]s}`, params.Get("taskId")))
			}
			return result(`{"content":[{"text":"` + method + `"}]}`)
		},
	)
	r := connect(t, target, Options{})
	request := calling("completed", "")
	equal(t, "an optional task, unasked", r.text(request), mcp.CallTool)
	request.Extensions = &withTasks
	equal(t, "an optional task", r.text(request), mcp.TaskResult)
	equal(t, "the opening", r.opening(), "0:discover 0:initialize 1:initialize")
	equal(t, "a task that needs input", r.text(calling("input_required", "")), mcp.TaskResult)
	_, err := r.Run(t.Context(), calling("cancelled", ""))
	equal(t, "being a task's error", errors.As(err, new(*TaskError)), true)
	request = calling("working", "")
	request.TaskLimit = 50 * time.Millisecond
	_, err = r.Run(t.Context(), request)
	mentions(t, err, testserver.Mark(hint.Timeout, ""))
	equal(t, "the count of cancellations", len(r.sent(mcp.CancelTask)), 1)
}

func TestASessionWithOtherExtensionsKeepsTheHost(t *testing.T) {
	host := &Host{Launcher: transport.Launcher{ID: "editor"}, Info: `{"name":"editor"}`, Protocol: mcp.Legacy}
	r := connect(t, scripted(func(string, rawjson.Value) string { return result(initialized) }), Options{Host: host})
	_, err := r.Run(t.Context(), Request{Method: mcp.Ping, Extensions: &rawjson.Object{{Key: mcp.UI, Value: "{}"}}})
	equal(t, "the error", err, nil)
	params := r.sent(mcp.Initialize)[1].Msg.Get("params")
	equal(t, "the client's name", params.Get("clientInfo", "name").Text(), "editor")
	equal(t, "the extension's settings", params.Get("capabilities", "extensions", mcp.UI), "{}")

	equal(t, "the restart's error", r.Restart(t.Context()), nil)
	equal(t, "the count of connections as the host", len(r.events(capture.ActAsHost)), 3)
}
