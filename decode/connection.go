package decode

import (
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
)

// Limits on what one connection remembers. Past one, Connection.Overflow says so.
const (
	maxDeclarations = 1_000
	maxPending      = 100_000
	maxTools        = 100_000
	maxTasks        = 100_000
	maxCapabilities = 1 << 20 // bytes
	maxName         = 300     // bytes kept of a name
)

// Connection is one client talking to one server, with ids and a negotiation of its own.
type Connection struct {
	Number   int // counts from 1
	Catalog  *catalog.Catalog
	Messages int
	Ended    bool
	Damaged  bool   // a record could not be read, so something may be missing
	Overflow string // what there was too much of

	Era            protocol.Era
	Version        string
	Client, Server string // names and versions, as each reports itself

	Probe        *Call    // the latest server/discover
	Handshake    *Call    // the latest initialize
	Session      *Place   // the result that accepted an initialize
	Supported    []string // versions that the server has listed
	ServerModern bool     // the server has shown that it speaks a modern revision
	Agreed       bool     // a handshake, or a modern request other than the probe, has gone through

	Flows []string // the ways of signing in that the authorization server offers

	Tools map[string]Tool
	Views map[string]bool // every URI that a tool has pointed at
	Tasks []*Task

	calls
	declarations
	stories
	usage    map[string]*Usage
	previous *Connection // the one before it in the capture
}

func newConnection(number int, extensions *catalog.Catalog) *Connection {
	return &Connection{
		Number: number, Catalog: extensions, Era: protocol.EraUnknown,
		Tools: map[string]Tool{}, Views: map[string]bool{}, usage: map[string]*Usage{},
		calls: calls{pending: map[callKey]*Call{}, exchanges: map[int]*exchange{}},
		declarations: declarations{
			known: map[declarationKey]*Declaration{}, advertised: map[string][]Advertisement{}, firstSaid: map[Advertisement]*Advertisement{},
		},
		stories: stories{tasks: map[string]*Task{}, tokens: map[callKey]*Call{}},
	}
}

// full reports whether a collection has reached its limit, and notes that it has.
func (c *Connection) full(size, limit int, what string) bool {
	if size >= limit {
		c.Overflow = what
	}
	return size >= limit
}

// requestEra goes by a request's shape, and by its connection where the shape says nothing.
func (c *Connection) requestEra(m *Message) protocol.Era {
	switch {
	case m.Method == protocol.Initialize:
		return protocol.EraLegacy
	case m.Method == protocol.Discover, m.Meta.Get(protocol.MetaCapabilities).Exists():
		return protocol.EraModern
	case c.Session != nil, c.Handshake != nil && !c.Agreed:
		return protocol.EraLegacy
	case m.Meta.Get(protocol.MetaVersion).Exists():
		return protocol.EraModern
	case c.Era == protocol.EraModern && !c.ServerModern && (c.Probe != nil && c.Probe.Reply.Kind != Result):
		return protocol.EraUnknown // A probe alone makes no modern conversation.
	}
	return c.Era
}

// settleEra updates the era, the version and the parties' names.
func (c *Connection) settleEra(m *Message) {
	switch {
	case m.Kind == Request && m.From == capture.Client:
		c.propose(m)
	case m.IsResponse() && m.From == capture.Server:
		c.conclude(m)
	}
}

func (c *Connection) propose(m *Message) {
	call := m.Call
	switch m.Method {
	case protocol.Discover:
		c.Probe = call
	case protocol.Initialize:
		c.Handshake = call
		name(&c.Client, m.Body.Get("clientInfo"))
	}
	if c.Client == "" {
		name(&c.Client, m.Meta.Get(protocol.MetaClientInfo))
	}
	if !c.Agreed && call.Version != "" {
		c.Era, c.Version = call.Era, call.Version
	} else if c.Era == protocol.EraUnknown {
		c.Era = call.Era
	}
}

func (c *Connection) conclude(m *Message) {
	if c.Server == "" {
		name(&c.Server, m.Meta.Get(protocol.MetaServerInfo))
	}
	switch modern := m.Call != nil && m.Call.Era == protocol.EraModern; {
	case m.Kind == Error && m.Body.Get("data", "supported").IsArray() && (m.Code() == protocol.CodeUnsupportedVersion || m.Method == protocol.Initialize):
		c.support(m.Body.Get("data", "supported"))
	case m.Kind == Error:
		c.ServerModern = c.ServerModern || modern && m.Code() == protocol.CodeMissingCapability
	case m.Method == protocol.Initialize:
		session := m.Place
		c.Session, c.Agreed, c.Era = &session, true, protocol.EraLegacy
		c.Version = keep(m.Body.Get("protocolVersion").Text())
		name(&c.Server, m.Body.Get("serverInfo"))
	case m.Method == protocol.Discover:
		c.support(m.Body.Get("supportedVersions"))
		if !c.Agreed && c.ServerModern {
			c.Era = protocol.EraModern
			if m.Call != nil {
				c.Version = m.Call.Version
			}
		}
	case modern && (m.ResultType() != "" || c.ServerModern):
		c.ServerModern, c.Agreed, c.Era = true, true, protocol.EraModern
		if m.Call.Version != "" {
			c.Version = m.Call.Version
		}
	case c.Era == protocol.EraUnknown && m.Call != nil && !m.Record.Bodiless && m.ResultType() == "":
		c.Era = protocol.EraLegacy
	}
}

func (c *Connection) support(versions rawjson.Value) {
	c.Supported = versions.Clone().Texts()
	for _, version := range c.Supported {
		c.ServerModern = c.ServerModern || protocol.IsModern(version)
	}
}

func name(party *string, info rawjson.Value) {
	if info.IsObject() {
		*party = keep(strings.TrimSpace(info.Get("name").Text() + " " + info.Get("version").Text()))
	}
}

// keep returns a copy of a name that is safe to remember: bounded, and not holding its message in memory.
func keep(text string) string { return strings.Clone(words.Clip(text, maxName)) }
