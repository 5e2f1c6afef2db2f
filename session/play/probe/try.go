package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/matrix"
)

// try runs one scenario, and returns why its handshake failed. All else that happens is in the capture.
func (p *prober) try(ctx context.Context, s matrix.Scenario) error {
	if err := p.open(ctx, s); err != nil {
		return err
	}
	_ = p.client.Survey(ctx)
	survivesSurvey := p.client.State().Err == nil
	if p.host == nil {
		p.noteServed(s)
	}
	for _, call := range p.toolCalls() {
		// A server that has crashed is started again, so that one call does not hide the rest.
		if p.client.State().Err != nil {
			restart := matrix.Scenario{Era: s.Era, Kind: matrix.KindRestart, Capabilities: s.Capabilities}
			if p.open(ctx, restart) != nil {
				break
			}
			if survivesSurvey { // The rules judge a result by its tool's definition.
				_ = p.client.Survey(ctx)
			}
		}
		p.answerer.asked.Clear()
		failed, err := call(ctx)
		if unreachable(err) {
			// Closing the client reports a failure to record.
			_ = p.announce(ctx, matrix.Scenario{Era: s.Era, Kind: matrix.KindUnreached})
			break
		}
		p.callFailed = p.callFailed || failed
	}
	return nil
}

// open makes a scenario's handshake, on a new connection.
func (p *prober) open(ctx context.Context, s matrix.Scenario) error {
	if err := p.announce(ctx, s); err != nil {
		return err
	}
	p.options.OnScenario(describe(s))
	err := p.restart(ctx, s)
	switch {
	case unreachable(err):
		return cmp.Or(p.announce(ctx, matrix.Scenario{Era: s.Era, Kind: matrix.KindUnreached}), err)
	case err == nil && s.Era == mcp.EraModern && p.client.State().Era != s.Era:
		return errors.New("the server refused server/discover")
	}
	return err
}

func (p *prober) restart(ctx context.Context, s matrix.Scenario) error {
	p.client.SetHost(p.host)
	if p.host != nil {
		return p.client.Restart(ctx)
	}
	return p.client.RestartAs(ctx, client.Identity{
		Capabilities: p.declared(s.Capabilities),
		Discovers:    s.Era != mcp.EraLegacy,
	})
}

// announce records a scenario on the connection that it is about to open, or on the one that it speaks of.
func (p *prober) announce(ctx context.Context, s matrix.Scenario) error {
	conn := p.recording.Connections()
	if s.Kind == matrix.KindUnreached || s.Kind == matrix.KindDone {
		conn--
	}
	return p.record(ctx, conn, s)
}

func (p *prober) record(ctx context.Context, conn int, s matrix.Scenario) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return p.recording.Append(capture.Frame{Conn: conn, Event: matrix.ScenarioEvent, Msg: rawjson.Marshal(s)})
}

// describe names a scenario for the user.
func describe(s matrix.Scenario) string {
	if s.Era == mcp.EraUnknown {
		return s.Name()
	}
	return fmt.Sprintf("%s (protocol %s)", s.Name(), decode.VersionsOf(s.Era))
}

// unreachable reports whether a request never got to the server, and so says nothing of the server.
func unreachable(err error) bool { return errors.Is(err, transport.ErrUnreachable) }
