package decode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Site is one of the three places where capabilities count.
type Site string

// The sites.
const (
	SiteMeta       Site = "_meta"
	SiteDiscover   Site = protocol.Discover
	SiteInitialize Site = protocol.Initialize
)

// Advertisement is one side's word that it supports an extension.
type Advertisement struct {
	ID   string         `json:"-"`
	Side capture.Source `json:"side"`
	Site Site           `json:"site"`
	Place
	Settings rawjson.Value `json:"settings"`
}

// wording is equal for identical advertisements, wherever they stand.
func (a *Advertisement) wording() Advertisement {
	return Advertisement{ID: a.ID, Side: a.Side, Site: a.Site, Settings: a.Settings.Canonical()}
}

// Declaration is one side's capabilities, placed where they were first stated in these words.
type Declaration struct {
	Place
	Side           capture.Source
	Site           Site
	Capabilities   rawjson.Value
	Advertisements []Advertisement

	byID      map[string]int
	signature string // equal for declarations that advertise the same
	firstUse  *Place // the first request, other than a probe, that stated it
}

// Era returns the era that the declaration's site belongs to.
func (d *Declaration) Era() protocol.Era {
	if d.Site == SiteInitialize {
		return protocol.EraLegacy
	}
	return protocol.EraModern
}

// Find returns the advertisement of an extension, or nil. A nil Declaration has none.
func (d *Declaration) Find(id string) *Advertisement {
	if d != nil {
		if index, found := d.byID[id]; found {
			return &d.Advertisements[index]
		}
	}
	return nil
}

// Lacks reports whether an extension is known to be absent: the capabilities were seen, and it is not among them.
func (d *Declaration) Lacks(id string) bool { return d != nil && d.Find(id) == nil }

// SameExtensions reports whether two declarations advertise the same extensions with the same settings.
func (d *Declaration) SameExtensions(other *Declaration) bool { return d.signature == other.signature }

// stated returns the capabilities that a message states, if it is at one of the sites.
func stated(m *Message) (site Site, capabilities rawjson.Value, ok bool) {
	request, result := m.Kind == Request && m.From == capture.Client, m.Kind == Result && m.From == capture.Server
	switch {
	case m.Record.Bodiless:
	case m.Method == protocol.Initialize && (request || result):
		return SiteInitialize, m.Body.Get("capabilities"), true
	case m.Method == protocol.Discover && result:
		capabilities = m.Body.Get("capabilities")
		return SiteDiscover, capabilities, capabilities.Exists()
	case request:
		capabilities = m.Meta.Get(protocol.MetaCapabilities)
		return SiteMeta, capabilities, capabilities.Exists()
	}
	return "", "", false
}

func declare(m *Message, site Site, capabilities rawjson.Value, extensions *catalog.Catalog) *Declaration {
	d := &Declaration{Place: m.InBody("capabilities"), Side: m.From, Site: site, Capabilities: capabilities.Clone(), byID: map[string]int{}}
	if site == SiteMeta {
		d.Place = m.InBody("_meta", protocol.MetaCapabilities)
	}
	var signature []string
	for _, home := range []string{"extensions", "experimental"} {
		for id, settings := range d.Capabilities.Get(home).Members() {
			if settings.IsObject() && d.Find(id) == nil && (home == "extensions" || extensions.Get(id).UnderExperimental) {
				d.byID[id] = len(d.Advertisements)
				d.Advertisements = append(d.Advertisements, Advertisement{id, m.From, site, d.To(home, id), settings})
				signature = append(signature, string(rawjson.Quote(id)+settings.Canonical()))
			}
		}
	}
	slices.Sort(signature)
	d.signature = strings.Join(signature, "")
	return d
}

type declarationKey struct {
	side         capture.Source
	site         Site
	capabilities rawjson.Value
}

type declarations struct {
	known        map[declarationKey]*Declaration
	distinct     []*Declaration                   // the same, in order
	advertised   map[string][]Advertisement       // by extension, with identical ones collapsed into the first
	firstSaid    map[Advertisement]*Advertisement // by wording
	latestClient *Declaration
	servers      []statement // each change in what the server states
}

// statement is a declaration as one message repeated it.
type statement struct {
	*Declaration
	frame int
}

func (c *Connection) readDeclaration(m *Message) {
	site, capabilities, ok := stated(m)
	if ok && !c.full(len(capabilities), maxCapabilities, "bytes of capabilities") {
		m.Declared = c.known[declarationKey{m.From, site, capabilities}]
		if m.Declared == nil {
			m.Declared = declare(m, site, capabilities, c.Catalog)
			if m.Fresh = !c.full(len(c.distinct), maxDeclarations, "different sets of capabilities"); m.Fresh {
				c.known[declarationKey{m.From, site, m.Declared.Capabilities}] = m.Declared
				c.distinct = append(c.distinct, m.Declared)
				c.collect(m)
			}
		}
		c.remember(m)
	}
	if m.Kind == Request {
		c.equip(m)
	}
}

func (c *Connection) collect(m *Message) {
	for _, a := range m.Declared.Advertisements {
		if wording := a.wording(); c.firstSaid[wording] == nil {
			c.firstSaid[wording] = &a
			c.advertised[a.ID], m.Advertises = append(c.advertised[a.ID], a), append(m.Advertises, a)
		}
	}
}

func (c *Connection) remember(m *Message) {
	d, before := m.Declared, c.latestClient
	if m.From == capture.Client {
		c.latestClient = d
		if m.Method != protocol.Discover && d.firstUse == nil {
			first := m.Place
			d.firstUse = &first
		}
	} else {
		if before = nil; len(c.servers) > 0 {
			before = c.servers[len(c.servers)-1].Declaration
		}
		if before != d && !c.full(len(c.servers), maxDeclarations, "changes in the server's capabilities") {
			c.servers = append(c.servers, statement{d, m.Frame})
			m.Replaces = cmp.Or(before, c.inherited())
		}
	}
	m.News = before == nil && d.signature != "" || before != nil && (before.signature != d.signature || before.Site != d.Site && d.signature != "")
}

// inherited returns what the server stated on the connection before, as after a restart.
func (c *Connection) inherited() *Declaration {
	if c.previous == nil {
		return nil
	}
	return c.previous.ServerIn(protocol.EraUnknown)
}

// equip gives a call the capabilities and version by which its response is judged.
func (c *Connection) equip(m *Message) {
	call := m.Call
	switch {
	case m.Method == protocol.Initialize:
		call.Client, call.Version = m.Declared, keep(m.Body.Get("protocolVersion").Text())
	case call.Era == protocol.EraModern:
		if call.Client, call.Version = m.Declared, m.Meta.Get(protocol.MetaVersion).Text(); call.Version == c.Version {
			call.Version = c.Version
		} else {
			call.Version = keep(call.Version)
		}
	case c.Handshake != nil:
		call.Client, call.Version = c.Handshake.Client, c.Version
	}
}

// ServerIn returns the server's latest capabilities for an era, or nil if none were seen.
func (c *Connection) ServerIn(era protocol.Era) *Declaration {
	for _, s := range slices.Backward(c.servers) {
		if era == protocol.EraUnknown || s.Era() == era {
			return s.Declaration
		}
	}
	return nil
}

// serverHistory returns what the server had stated by a frame, or else the first that it stated later.
func (c *Connection) serverHistory(era protocol.Era, frame int) (history []*Declaration) {
	for _, s := range c.servers {
		if (era == protocol.EraUnknown || s.Era() == era) && (history == nil || s.frame <= frame) {
			history = append(history, s.Declaration)
		}
	}
	return history
}

// Counted returns the client's declarations that decide the negotiation: those of the connection's era,
// leaving out a probe's unless there is no other.
func (c *Connection) Counted() []*Declaration {
	if c.Era == protocol.EraLegacy {
		if c.Handshake == nil || c.Handshake.Client == nil {
			return nil
		}
		return []*Declaration{c.Handshake.Client}
	}
	var used, probes []*Declaration
	for _, d := range c.distinct {
		if d.Site == SiteMeta && d.firstUse != nil {
			used = append(used, d)
		} else if d.Site == SiteMeta {
			probes = append(probes, d)
		}
	}
	if len(used) == 0 {
		return probes
	}
	slices.SortFunc(used, func(a, b *Declaration) int { return a.firstUse.Entry - b.firstUse.Entry })
	return used
}

// FirstUse returns where a request other than a probe first stated the declaration, if one did, and else where a probe did.
func (d *Declaration) FirstUse() Place {
	if d.firstUse == nil || d.Site != SiteMeta {
		return d.Place
	}
	return d.firstUse.To("params", "_meta", protocol.MetaCapabilities)
}
