package client

import (
	"context"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/transport"
)

// Persona is another client, for ours to pass for.
type Persona struct {
	Info         rawjson.Value // its clientInfo; ours if absent
	Capabilities rawjson.Value // all of them, in place of our extensions and what the answerer serves
	Version      string        // the version that it asks for; a legacy server may choose another
	Discovers    bool          // it opens with server/discover, and goes on in the era that this finds
}

// Become is Restart as another client. A pinned protocol version still holds.
func (c *Client) Become(ctx context.Context, persona Persona) error {
	c.persona.Store(&persona)
	return c.Restart(ctx)
}

// legacyVersion is the version to ask a legacy server for.
func (c *Client) legacyVersion() string {
	if persona := c.persona.Load(); persona != nil && persona.Version != "" && !protocol.IsModern(persona.Version) {
		return persona.Version
	}
	return protocol.Legacy
}

// unannounced opens a modern conversation without a probe, as the specification allows.
func unannounced(version string) opening {
	return func(_ context.Context, conn *transport.Conn) (*session, error) {
		return &session{conn: conn, modern: true, version: version}, nil
	}
}
