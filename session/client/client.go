// Package client is mcparley's own MCP client. It works on raw JSON, in either era, and everything it does is recorded.
package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/transport"
)

// defaultTimeout leaves room for npx to download a server.
const defaultTimeout = 2 * time.Minute

// Options say what kind of client to be.
type Options struct {
	Extensions rawjson.Object // identifiers with their settings
	Protocol   string         // the only version to accept, or "" for the newest that the server has
	Timeout    time.Duration  // for each request, and for connecting; 0 means two minutes
	Version    string         // mcparley's own, for clientInfo
}

// Client is a connected client. It is safe for concurrent use.
type Client struct {
	options    Options
	dialer     *transport.Dialer
	lastID     atomic.Int64
	extensions atomic.Pointer[rawjson.Object]
	life       context.Context
	end        context.CancelFunc

	mu      sync.Mutex // held while a session is replaced
	current *session
}

// session is a connection, with what was agreed on it.
type session struct {
	conn         *transport.Conn
	modern       bool
	version      string
	capabilities rawjson.Value // the server's
}

// Connect reaches a server and agrees on a protocol version. The context bounds only the connecting.
func Connect(ctx context.Context, target transport.Target, recording *capture.Writer, options Options) (*Client, error) {
	if options.Protocol != "" && !slices.Contains(protocol.Versions, options.Protocol) {
		return nil, fmt.Errorf("unknown protocol version %q; mcparley speaks %s", options.Protocol, strings.Join(protocol.Versions, ", "))
	}
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	c := &Client{options: options, dialer: &transport.Dialer{Target: target, Capture: recording, Answer: answer}}
	c.Advertise(options.Extensions)
	var err error
	if c.current, err = c.connect(ctx); err != nil {
		return nil, err
	}
	c.life, c.end = context.WithCancel(context.Background())
	return c, nil
}

// Advertise replaces the client's extensions: from the next request in the modern era, from the next session in the legacy one.
func (c *Client) Advertise(extensions rawjson.Object) {
	extensions = slices.Clone(extensions)
	c.extensions.Store(&extensions)
}

// Close ends the server's process tree or the HTTP session, and records the ending. It fails only if recording has.
func (c *Client) Close() error {
	c.end()
	return c.session().conn.Close()
}

func (c *Client) session() *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

// renew replaces a legacy session that the server has forgotten, unless another call already has.
func (c *Client) renew(ctx context.Context, expired *session) (*session, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != expired {
		return c.current, nil
	}
	if err := cmp.Or(expired.conn.Close(), c.life.Err()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	fresh, err := c.attempt(ctx, c.initializeWith(expired.version))
	if err == nil {
		c.current = fresh
	}
	return fresh, err
}
