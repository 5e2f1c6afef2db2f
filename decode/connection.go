package decode

import (
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Limits on what one connection remembers. Past one, Connection.Overflow says so.
const (
	maxDeclarations = 1_000
	maxExtensions   = 1_000
	maxPending      = 100_000
	maxTools        = 100_000
	maxTasks        = 100_000
	maxCapabilities = 1 << 20 // bytes in one declaration
	maxDeclared     = 8 << 20 // bytes in all of them
	maxLookBack     = 16      // earlier connections that a new one is compared with
	maxName         = 300     // bytes kept of a name
)

// Connection is one client talking to one server, with ids and a negotiation of its own.
// Each of its parts has one job, and sees every message through the Decoder.
type Connection struct {
	Number         int // counts from 1
	Catalog        *catalog.Catalog
	Client, Server Party
	ClientCommand  string // the mcparley command that is the client; empty for any other client
	Messages       int    // JSON-RPC messages so far
	LastMessage    int    // the frame of the latest one
	Revision       int    // grows whenever something is learnt of it, even from a later connection

	Now           time.Duration // the time of its latest frame
	LastAsked     *Call         // the client's latest request
	LastAskedBack *Call         // the server's latest request, other than a ping
	LastNotified  *Sent         // the client's latest notification
	NodeVersion   int           // the major version that Node.js printed below a stack trace; 0 if none

	Agreed     bool    // initialize, or a modern request other than server/discover, has succeeded
	OnSSE      bool    // it runs over the HTTP+SSE transport of 2024-11-05
	Superseded bool    // its client later connected successfully on another connection
	Ending     *Ending // nil until an event has ended it
	Damaged    bool    // a record could not be read, so something may be missing
	Overflow   string  // what there was too much of

	Protocol Protocol
	Tasks    Tasks
	Examined Examined
	Stderr   StderrTail
	SignIn   *SignIn                 // nil until an HTTP frame is seen
	Flows    []string                // the ways of signing in that the authorization server offers
	Tools    map[string]Tool         // by name, as last listed
	Views    map[string]*Declaration // the listed tools' view URIs, with the capabilities that they were listed for

	// ExpectedFailures holds the row of each saved call that failed as its file expects.
	ExpectedFailures map[int]bool

	Documents map[string]*ViewDocument // by URI, as last read
	Runs      []*ViewRun               // in the order of their starts

	running      *ViewRun
	listedViews  map[string]ViewSettings // by URI, from resources/list
	calls        callTracker
	fromClient   sender
	fromServer   sender
	chains       callChains
	declarations declarations
	usage        usageByExtension
	previous     *Connection // the one before it in the capture
}

func newConnection(number int, extensions *catalog.Catalog) *Connection {
	return &Connection{
		Number:       number,
		Catalog:      extensions,
		Protocol:     Protocol{Era: mcp.EraUnknown},
		Tasks:        Tasks{byKey: map[taskKey]*Task{}},
		Examined:     Examined{Views: map[string]bool{}},
		Tools:        map[string]Tool{},
		Views:        map[string]*Declaration{},
		Documents:    map[string]*ViewDocument{},
		listedViews:  map[string]ViewSettings{},
		calls:        newCallTracker(),
		declarations: newDeclarations(),
		usage:        usageByExtension{},
	}
}

// Ended reports whether an event has ended the connection.
func (c *Connection) Ended() bool { return c.Ending != nil }

// ClientIsOurs reports whether mcparley is the client in its own name. In a replay it stands in for a host.
// A proxy's recording names no command, so there the client's own name tells.
func (c *Connection) ClientIsOurs() bool {
	if c.ClientCommand == "" {
		return c.Client.Name == "mcparley"
	}
	return c.ClientCommand != capture.ByReplay
}

// noteExpectedFailure reads the verdict that follows a saved call.
func (c *Connection) noteExpectedFailure(frame *capture.Frame) {
	saved, _ := frame.SavedCall()
	if !saved.Fails || !saved.Passed() || c.LastAsked == nil {
		return
	}
	if c.ExpectedFailures == nil {
		c.ExpectedFailures = map[int]bool{}
	}
	c.ExpectedFailures[c.LastAsked.Row] = true
	c.ExpectedFailures[c.LastAsked.rootRow] = true
}

// noteOverflow reports whether a collection has reached its limit, and if so sets Overflow.
func (c *Connection) noteOverflow(size, limit int, what string) bool {
	if size >= limit {
		c.Overflow = what
	}
	return size >= limit
}

// predecessors yields the connections just before this one, latest first.
func (c *Connection) predecessors(yield func(*Connection) bool) {
	earlier := c.previous
	for range maxLookBack {
		if earlier == nil || !yield(earlier) {
			return
		}
		earlier = earlier.previous
	}
}

// boundedCopy returns a copy of a name that is safe to remember: bounded, and not holding its message in memory.
func boundedCopy(text string) string { return strings.Clone(words.Clip(text, maxName)) }

// markAgreed notes that the client has connected, which supersedes its earlier attempts.
func (c *Connection) markAgreed() {
	if c.Agreed {
		return
	}
	c.Agreed = true
	for earlier := range c.predecessors {
		if !earlier.Superseded && c.hasSameParty(earlier, capture.Client) {
			earlier.Superseded = true
			earlier.Revision++
		}
	}
}
