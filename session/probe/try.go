package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/transport"
)

// taskLimit bounds a task unless the user gives a timeout.
const taskLimit = 2 * time.Minute

// try runs one scenario, and returns why its handshake failed. All else that happens is in the capture.
func (p *prober) try(ctx context.Context, s scenario) error {
	if err := p.open(ctx, s); err != nil {
		return err
	}
	_ = p.client.Survey(ctx)
	survivesSurvey := p.client.State().Err == nil
	for _, call := range p.Calls {
		// A server that has crashed is started again, so that one call does not hide the rest.
		if p.client.State().Err != nil {
			if p.open(ctx, scenario{Era: s.Era, Kind: restart, Capabilities: s.Capabilities}) != nil {
				break
			}
			if survivesSurvey { // The rules judge a result by its tool's definition.
				_ = p.client.Survey(ctx)
			}
		}
		p.decliner.asked.Clear()
		params := rawjson.Object{}.With("name", rawjson.Quote(call.Tool)).With("arguments", call.Arguments).Value()
		result, err := p.client.Run(ctx, client.Request{Method: protocol.CallTool, Params: params, TaskLimit: cmp.Or(p.Client.Timeout, taskLimit)})
		if unreachable(err) {
			_ = p.announce(ctx, scenario{Era: s.Era, Kind: unreached}) // Closing the client reports a failure to record.
			break
		}
		p.callFailed = p.callFailed || err != nil || result.Get("isError").IsTrue()
	}
	return nil
}

// open makes a scenario's handshake, on a new connection.
func (p *prober) open(ctx context.Context, s scenario) error {
	if err := p.announce(ctx, s); err != nil {
		return err
	}
	p.Tell(strings.TrimPrefix(fmt.Sprintf("%s, %s", s.Era, s.name()), "unknown, "))
	err := p.client.Become(ctx, client.Persona{Capabilities: s.Capabilities, Discovers: s.Era != protocol.EraLegacy})
	switch {
	case unreachable(err):
		return cmp.Or(p.announce(ctx, scenario{Era: s.Era, Kind: unreached}), err)
	case err == nil && s.Era == protocol.EraModern && p.client.State().Era != s.Era:
		return errors.New("the server refused the probe")
	}
	return err
}

// announce records a scenario on the connection that it is about to open, or on the one that it speaks of.
func (p *prober) announce(ctx context.Context, s scenario) error {
	if err := p.session.Load(ctx); err != nil {
		return err
	}
	conn := len(p.session.Summary().Connections)
	if s.Kind == unreached || s.Kind == done {
		conn--
	}
	return p.recording.Append(capture.Frame{Conn: conn, Event: scenarioEvent, Msg: rawjson.Marshal(s)})
}

// unreachable reports whether a request never got to the server, and so says nothing of how that takes it.
func unreachable(err error) bool { return errors.Is(err, transport.ErrUnreachable) }
