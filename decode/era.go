package decode

import (
	"cmp"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// afterLegacy is protocol.IsModern, and also takes the dates that the modern revision had before its release.
func afterLegacy(version string) bool { return version > protocol.Legacy }

// requestEra goes by a request's shape, and by its connection where the shape says nothing.
func (c *Connection) requestEra(m *Message) protocol.Era {
	version := m.Meta.Get(protocol.MetaVersion)
	switch {
	case m.Method == protocol.Initialize:
		return protocol.EraLegacy
	case m.Method == protocol.Discover:
		return protocol.EraModern
	case c.Accepted != nil && !afterLegacy(version.Text()):
		return protocol.EraLegacy
	case version.Exists(), m.Meta.Get(protocol.MetaCapabilities).Exists():
		return protocol.EraModern
	case c.Handshake != nil && !c.Agreed:
		return protocol.EraLegacy
	case c.Probe != nil && !c.ServerModern:
		return protocol.EraUnknown // A probe alone makes no modern conversation.
	}
	return c.Era
}

// settleEra updates the era and the version.
func (c *Connection) settleEra(m *Message) {
	switch {
	case m.Kind == Request && m.From == capture.Client:
		c.propose(m.Call)
	case m.Kind == Error && m.From == capture.Server:
		c.refuse(m)
	case m.Kind == Result && m.From == capture.Server:
		c.accept(m)
	}
}

func (c *Connection) propose(call *Call) {
	c.Resumed = false
	switch call.Method {
	case protocol.Discover:
		c.Probe = call
	case protocol.Initialize:
		c.Handshake = call
	}
	if !c.Agreed && call.Version != "" {
		c.Era, c.Version = call.Era, call.Version
	} else if c.Era == protocol.EraUnknown {
		c.Era = call.Era
	}
}

func (c *Connection) refuse(m *Message) {
	supported := m.Body.Get("data", "supported")
	if supported.IsArray() && (m.Code() == protocol.CodeUnsupportedVersion || m.Method == protocol.Initialize) {
		c.support(supported)
	}
	if m.Code() == protocol.CodeMissingCapability && m.Call != nil && m.Call.Era == protocol.EraModern {
		c.ServerModern = true
	}
}

func (c *Connection) accept(m *Message) {
	switch {
	case m.Method == protocol.Initialize:
		c.Accepted, c.sessionVersion = new(m.Place), keep(m.Body.Get("protocolVersion").Text())
		c.agree(protocol.EraLegacy, c.sessionVersion)
	case m.Method == protocol.Discover:
		c.support(m.Body.Get("supportedVersions"))
		if !c.Agreed && c.ServerModern {
			c.Era = protocol.EraModern
			if m.Call != nil {
				c.Version = m.Call.Version
			}
		}
	case m.Call == nil:
	case m.Call.Era == protocol.EraModern && (m.ResultType() != "" || c.ServerModern):
		c.ServerModern = true
		c.agree(protocol.EraModern, m.Call.Version)
	case c.Era == protocol.EraUnknown && !m.Record.Bodiless && m.ResultType() == "":
		c.Era = protocol.EraLegacy
	}
}

func (c *Connection) agree(era protocol.Era, version string) {
	if !c.Agreed {
		for earlier := range c.predecessors {
			if !earlier.Resumed && c.shares(earlier, capture.Client) {
				earlier.Resumed = true
				earlier.Revision++
			}
		}
	}
	c.Agreed, c.Era, c.Version = true, era, cmp.Or(version, c.Version)
}

func (c *Connection) support(versions rawjson.Value) {
	c.Supported = versions.Clone().Texts()
	for _, version := range c.Supported {
		c.ServerModern = c.ServerModern || afterLegacy(version)
	}
}
