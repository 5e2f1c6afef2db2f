// Package client is mcparley's own MCP client. It works on raw JSON, in every protocol version,
// and everything it does is recorded.
//
// A panic in one of its goroutines fails the connection; one in Restart, Survey or Run is that call's error.
package client

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/transport"
)

// defaultTimeout leaves room for npx to download a server.
const defaultTimeout = 2 * time.Minute

// Options say what kind of client to be.
type Options struct {
	Extensions rawjson.Object // identifiers with their settings
	Host       *Host          // the host to act as, if any; Extensions add to its own
	Without    []string       // extensions of a host to leave out
	Protocol   string         // the only version to accept, or "" for the newest that the server has
	Timeout    time.Duration  // for each request, and for connecting; 0 means two minutes
	Version    string         // mcparley's own, for clientInfo
	Answerer   Answerer       // without one, the client declares no core capability
	Watch      bool           // list again when the server says that a list has changed
}

// Client is a client of one target, through any number of connections. It is safe for concurrent use.
type Client struct {
	options         Options // Protocol changes only while both reconnecting and mu are held
	discoverTimeout time.Duration
	dialer          *transport.Dialer
	changed         changeSignal

	profile       *profile
	caller        *caller
	inputs        *inputHandler
	observers     *observers
	operations    *operations
	lists         *listCache
	lister        *lister
	subscriptions *subscriber

	reconnecting *semaphore.Weighted // held while the connection is replaced

	mu            sync.Mutex
	current       *negotiatedConn
	disconnectErr error // why current is nil
}

// negotiatedConn is a connection, with what was agreed on it.
type negotiatedConn struct {
	conn         *transport.Conn
	modern       bool
	version      string
	capabilities rawjson.Value // the server's
}

// New returns a client that connects on Restart.
func New(target transport.Target, recording *capture.Writer, options Options) *Client {
	c := newClient(&transport.Dialer{Target: target, Capture: recording}, options)
	c.SetHost(options.Host)
	return c
}

// newClient leaves the host and the extensions unset, and the dialer as it is, since another client may share that.
func newClient(dialer *transport.Dialer, options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	c := &Client{
		options:         options,
		discoverTimeout: discoverTimeout,
		dialer:          dialer,
		changed:         make(changeSignal, 1),
		profile:         newProfile(options, dialer.Target.URL != ""),
		observers:       new(observers),
		reconnecting:    semaphore.NewWeighted(1),
		disconnectErr:   ErrConnecting,
	}
	c.caller = &caller{dialer: dialer, profile: c.profile, timeout: options.Timeout}
	c.inputs = &inputHandler{answerer: options.Answerer, profile: c.profile, clock: &dialer.Clock, observers: c.observers}
	c.operations = &operations{current: newGeneration(), onPanic: c.abort}
	c.lists = &listCache{changed: c.changed, byMethod: map[string]list{}}
	c.lister = &lister{client: c, fetching: semaphore.NewWeighted(1)}
	c.subscriptions = &subscriber{
		caller:     c.caller,
		observers:  c.observers,
		operations: c.operations,
		changed:    c.changed,
		cancels:    map[string]context.CancelFunc{},
	}
	return c
}

// Connect reaches a server and agrees on a protocol version. The context bounds only the connecting.
func Connect(
	ctx context.Context,
	target transport.Target,
	recording *capture.Writer,
	options Options,
) (*Client, error) {
	c := New(target, recording, options)
	if err := c.Restart(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// State is a snapshot of a client.
type State struct {
	Err          error // why there is no connection, such as ErrConnecting; nil if there is one
	Era          mcp.Era
	Capabilities rawjson.Value // the server's

	Host          *Host  // the one that it acts as, or nil
	Pin           string // as in Options.Protocol
	Extensions    rawjson.Object
	LogLevel      string
	Subscriptions []string // the URIs of resources, sorted
}

// State returns a snapshot of the client. It never waits for the server.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := State{
		Err:           c.disconnectErr,
		Era:           mcp.EraUnknown,
		Host:          c.profile.host.Load(),
		Pin:           c.options.Protocol,
		Extensions:    c.profile.currentExtensions(),
		LogLevel:      c.profile.currentLogLevel(),
		Subscriptions: c.subscriptions.uris(),
	}
	if s := c.current; s != nil {
		state.Err = context.Cause(s.conn.Life())
		state.Era = mcp.EraLegacy
		state.Capabilities = s.capabilities
		if s.modern {
			state.Era = mcp.EraModern
		}
	}
	return state
}

// ConnectionNumber returns the number of the current connection in the capture, if there is a connection.
func (c *Client) ConnectionNumber() (number int, found bool) {
	s, _ := c.connection()
	if s == nil {
		return 0, false
	}
	return s.conn.Number(), true
}

// Changed has a value for its one reader when State or a List may have changed.
func (c *Client) Changed() <-chan struct{} { return c.changed }

// Advertise replaces the client's extensions: from the next request under 2026-07-28,
// and from the next session under earlier versions.
func (c *Client) Advertise(extensions rawjson.Object) {
	c.profile.setExtensions(extensions)
	c.changed.notify()
}

// changeSignal wakes the reader of Client.Changed. Signals that it has not read yet merge into one.
type changeSignal chan struct{}

func (s changeSignal) notify() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (c *Client) connection() (*negotiatedConn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current, c.disconnectErr
}

// setConnection replaces the current connection, and returns the old one. If s is nil, err says why.
func (c *Client) setConnection(s *negotiatedConn, err error) (old *negotiatedConn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.changed.notify()
	old = c.current
	c.current = s
	c.disconnectErr = err
	return old
}

// abort fails the current connection, if there is one, so that State shows the cause.
func (c *Client) abort(cause error) {
	if s, _ := c.connection(); s != nil {
		s.conn.Abort(cause)
	}
}

// declares reports whether the server has a capability.
func (s *negotiatedConn) declares(path ...string) bool {
	declared := s.capabilities.Get(path...)
	return declared.Exists() && declared != "null" && declared != "false"
}
