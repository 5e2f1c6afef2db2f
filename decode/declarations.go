package decode

import (
	"cmp"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

type declarationKey struct {
	side         capture.Source
	site         Site
	capabilities rawjson.Value
}

// declarations is the history of what the two sides have stated on one connection.
type declarations struct {
	known        map[declarationKey]*Declaration
	distinct     []*Declaration                   // the same, in order
	advertised   map[string][]Advertisement       // by extension, with identical ones collapsed into the first
	firstSeen    map[Advertisement]*Advertisement // by identity
	size         int                              // of the distinct ones, in bytes
	latestClient *Declaration
	servers      []statement // each change in what the server states
}

// statement is a declaration as one message repeated it.
type statement struct {
	*Declaration
	frame int
}

func newDeclarations() declarations {
	return declarations{
		known:      map[declarationKey]*Declaration{},
		advertised: map[string][]Advertisement{},
		firstSeen:  map[Advertisement]*Advertisement{},
	}
}

func (h *declarations) observe(m *Message) {
	era := mcp.EraUnknown
	if m.Kind == Request {
		era = m.Call.Era
	}
	site, capabilities, ok := stated(m.Envelope, era)
	if ok && !m.Conn.noteOverflow(len(capabilities), maxCapabilities, "bytes of capabilities") {
		if m.Declared = h.known[declarationKey{m.From, site, capabilities}]; m.Declared == nil {
			m.Declared = declare(m.Envelope, site, capabilities, m.Conn.Catalog)
			h.collect(m)
		}
		if m.From == capture.Client {
			h.noteClient(m)
		} else {
			h.noteServer(m)
		}
	}
	if m.Kind == Request {
		bindClientCapabilities(m)
	}
}

// collect remembers a declaration that is new, and those of its advertisements that are.
func (h *declarations) collect(m *Message) {
	d := m.Declared
	if m.Conn.noteOverflow(len(h.distinct), maxDeclarations, "different sets of capabilities") {
		return
	}
	if m.Conn.noteOverflow(h.size, maxDeclared, "bytes of capabilities") {
		return
	}
	m.NewCapabilities = true
	h.size += len(d.Capabilities)
	h.known[declarationKey{d.Side, d.Site, d.Capabilities}] = d
	h.distinct = append(h.distinct, d)
	for _, a := range d.Advertisements {
		if h.advertised[a.ID] == nil && m.Conn.noteOverflow(len(h.advertised), maxExtensions, "extensions") {
			continue
		}
		if identity := a.identity(); h.firstSeen[identity] == nil {
			h.firstSeen[identity] = &a
			h.advertised[a.ID] = append(h.advertised[a.ID], a)
			m.Advertises = append(m.Advertises, a)
		}
	}
}

func (h *declarations) noteClient(m *Message) {
	d := m.Declared
	m.AdvertsChanged = d.changesAdverts(h.latestClient)
	h.latestClient = d
	if m.Method != mcp.Discover && d.firstUse == nil {
		d.firstUse = new(m.Location)
	}
}

func (h *declarations) noteServer(m *Message) {
	d := m.Declared
	before := m.Conn.ServerDeclaration(mcp.EraUnknown)
	m.AdvertsChanged = d.changesAdverts(before)
	if before != d && !m.Conn.noteOverflow(len(h.servers), maxDeclarations, "changes in the server's capabilities") {
		h.servers = append(h.servers, statement{d, m.Frame})
		m.Replaces = cmp.Or(before, m.Conn.earlierServerDeclaration())
	}
}

// changesAdverts reports whether an advertisement first appears or changes with d.
func (d *Declaration) changesAdverts(before *Declaration) bool {
	if d.signature == "" {
		return before != nil && before.signature != ""
	}
	return before == nil || before.signature != d.signature || before.Site != d.Site
}

// earlierServerDeclaration returns what the same server last stated on an earlier connection, as before a restart.
func (c *Connection) earlierServerDeclaration() *Declaration {
	for earlier := range c.predecessors {
		if d := earlier.ServerDeclaration(mcp.EraUnknown); d != nil && c.hasSameParty(earlier, capture.Server) {
			return d
		}
	}
	return nil
}

// bindClientCapabilities gives a call the capabilities and version by which its response is checked.
func bindClientCapabilities(m *Message) {
	protocol := &m.Conn.Protocol
	call := m.Call
	switch {
	case m.Method == mcp.Initialize:
		call.Client = m.Declared
		call.Version = boundedCopy(m.Body.Get("protocolVersion").Text())
	case call.Era == mcp.EraModern:
		call.Client = m.Declared
		call.Version = boundedCopy(m.Meta.Get(mcp.MetaVersion).Text())
	case protocol.Handshake != nil:
		call.Client = protocol.Handshake.Client
		call.Version = cmp.Or(protocol.sessionVersion, protocol.Handshake.Version)
	}
}

// ServerDeclaration returns the server's latest capabilities for an era, or nil if none were seen.
func (c *Connection) ServerDeclaration(era mcp.Era) *Declaration {
	for _, s := range slices.Backward(c.declarations.servers) {
		if era == mcp.EraUnknown || s.era() == era {
			return s.Declaration
		}
	}
	return nil
}

// serverHistory returns what the server had stated by a frame, or else the first that it stated later.
func (h *declarations) serverHistory(era mcp.Era, frame int) (history []*Declaration) {
	for _, s := range h.servers {
		if (era == mcp.EraUnknown || s.era() == era) && (history == nil || s.frame <= frame) {
			history = append(history, s.Declaration)
		}
	}
	return history
}

// ClientDeclarations returns the client's declarations that decide the negotiation: those of the connection's era,
// without those of server/discover unless there are no others.
func (c *Connection) ClientDeclarations() []*Declaration {
	if c.Protocol.Era == mcp.EraLegacy {
		return c.handshakeDeclarations()
	}
	var used, onlyInDiscover []*Declaration
	for _, d := range c.declarations.distinct {
		if d.Site == SiteMeta && d.firstUse != nil {
			used = append(used, d)
		} else if d.Site == SiteMeta {
			onlyInDiscover = append(onlyInDiscover, d)
		}
	}
	if len(used) == 0 {
		return onlyInDiscover
	}
	slices.SortFunc(used, func(a, b *Declaration) int { return a.firstUse.Row - b.firstUse.Row })
	return used
}

func (c *Connection) handshakeDeclarations() []*Declaration {
	if c.Protocol.Handshake == nil || c.Protocol.Handshake.Client == nil {
		return nil
	}
	return []*Declaration{c.Protocol.Handshake.Client}
}
