package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/program"

	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/play/replay"
)

// replayFromInspector replays with the default flags. Server is a URL or a command line that the user typed.
func (a *app) replayFromInspector(
	ctx context.Context, plan *replay.Plan, server string, notify func(string),
) (*diff.Comparison, error) {
	target := transport.Target{URL: server}
	if !hostconfig.IsURL(server) {
		command, err := program.Split(strings.TrimPrefix(server, "-- "))
		if err != nil {
			return nil, err
		}
		target = transport.Target{Command: command}
	}
	target.Hints = advice
	config, err := a.defaultConfig(target, notify)
	if err != nil {
		return nil, err
	}
	comparison, err := ops.Replay(ctx, config, plan)
	if _, isRecorded := errors.AsType[*ops.RecordedError](err); isRecorded && ctx.Err() == nil {
		return nil, errors.New(errorText(err)) // The inspector does not know the command that opens a recording.
	}
	return comparison, err
}
