package probe

import (
	"cmp"
	"context"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/play/savedcalls"
)

// toolCall makes one call in the current scenario. It reports whether the call failed, unless it was meant to.
type toolCall func(context.Context) (failed bool, err error)

// toolCalls returns the calls of every scenario: the named tools, and then the saved calls.
func (p *prober) toolCalls() (calls []toolCall) {
	for _, call := range p.options.Calls {
		calls = append(calls, func(ctx context.Context) (bool, error) { return p.callTool(ctx, call) })
	}
	if p.options.Saved == nil {
		return calls
	}
	for _, call := range p.options.Saved.Calls() {
		calls = append(calls, func(ctx context.Context) (bool, error) { return p.runSaved(ctx, call) })
	}
	return calls
}

func (p *prober) callTool(ctx context.Context, call Call) (failed bool, err error) {
	params := rawjson.Object{}.With("name", rawjson.Quote(call.Tool)).With("arguments", call.Arguments).Value()
	timeout := cmp.Or(p.options.Client.Timeout, savedcalls.DefaultTaskTimeout)
	result, err := p.client.Run(ctx, client.Request{Method: mcp.CallTool, Params: params, TaskLimit: timeout})
	return err != nil || result.Get("isError").IsTrue(), err
}

func (p *prober) runSaved(ctx context.Context, call savedcalls.Call) (failed bool, err error) {
	outcome, err := p.options.Saved.Run(ctx, p.client, call)
	failed = outcome.Failure != nil || outcome.Result.Get("isError").IsTrue()
	return failed && !call.Fails, cmp.Or(outcome.Failure, err)
}

// declared adds what the saved calls' answers need to a scenario's capabilities. It is the same in every scenario.
func (p *prober) declared(capabilities rawjson.Value) rawjson.Value {
	if p.options.Saved == nil {
		return capabilities
	}
	return p.options.Saved.Declare(capabilities)
}
