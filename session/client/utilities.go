package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// LogLevels returns the levels, from the most talkative.
func LogLevels() []string {
	return []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
}

// SetLogLevel asks for log messages of a level and above. The level "" stops asking, which silences only a modern server.
func (c *Client) SetLogLevel(ctx context.Context, level string) error {
	if level != "" && !slices.Contains(LogLevels(), level) {
		return fmt.Errorf("unknown log level %q; the levels are %s", level, strings.Join(LogLevels(), ", "))
	}
	if level != "" && c.State().Era == protocol.EraLegacy {
		if _, err := c.Call(ctx, protocol.SetLogLevel, single("level", rawjson.Quote(level))); err != nil {
			return err
		}
	}
	c.update(func() { c.logLevel = level })
	return nil
}

// Complete returns the server's suggestions for an argument of a listed prompt or resource template, given what is
// typed so far and the other arguments' strings. A server that does not declare completions is not asked.
func (c *Client) Complete(ctx context.Context, item rawjson.Value, argument, typed string, others rawjson.Object) ([]string, error) {
	s, err := c.session()
	if err != nil || !s.declares("completions") && s.version != "2024-11-05" { // That revision had no such capability.
		return nil, err
	}
	ref := rawjson.Object{}.With("type", `"ref/prompt"`).With("name", item.Get("name"))
	if template := item.Get("uriTemplate"); template.Exists() {
		ref = rawjson.Object{}.With("type", `"ref/resource"`).With("uri", template)
	}
	params := rawjson.Object{}.With("ref", ref.Value()).
		With("argument", rawjson.Object{}.With("name", rawjson.Quote(argument)).With("value", rawjson.Quote(typed)).Value())
	if len(others) > 0 {
		params = params.With("context", single("arguments", others.Value()))
	}
	result, err := c.Call(ctx, "completion/complete", params.Value())
	return result.Get("completion", "values").Texts(), err
}
