package decode

import (
	"cmp"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Protocol is what a connection has shown of its protocol version.
type Protocol struct {
	Era          mcp.Era
	Version      string
	Discover     *Call     // the latest server/discover
	Handshake    *Call     // the latest initialize
	Accepted     *Location // the result that accepted an initialize
	Supported    []string  // the versions that the server has listed
	ServerModern bool      // the server has shown that it supports a modern version

	sessionVersion string // from the result of initialize
}

// AnsweredUnknownVersion reports whether the result of initialize names a version that is no revision of MCP.
func (p *Protocol) AnsweredUnknownVersion() bool {
	return p.sessionVersion != "" && !slices.Contains(mcp.Versions, p.sessionVersion)
}

// afterLegacy is mcp.IsModern, and also takes the dates that the modern revision had before its release.
func afterLegacy(version string) bool { return version > mcp.Legacy }

// requestEra goes by a request's shape, and by its connection where the shape says nothing.
func (p *Protocol) requestEra(m *Envelope, agreed bool) mcp.Era {
	version := m.Meta.Get(mcp.MetaVersion)
	switch {
	case m.Method == mcp.Initialize:
		return mcp.EraLegacy
	case m.Method == mcp.Discover:
		return mcp.EraModern
	case p.Accepted != nil && !afterLegacy(version.Text()):
		return mcp.EraLegacy
	case version.Exists(), m.Meta.Get(mcp.MetaCapabilities).Exists():
		return mcp.EraModern
	case p.Handshake != nil && !agreed:
		return mcp.EraLegacy
	case p.Discover != nil && !p.ServerModern:
		return mcp.EraUnknown // server/discover alone does not make the conversation modern.
	}
	return p.Era
}

// observe updates the era and the version.
func (p *Protocol) observe(m *Message) {
	switch {
	case m.Kind == Request && m.From == capture.Client:
		p.noteRequest(m)
	case m.Kind == Error && m.From == capture.Server:
		p.noteError(m)
	case m.Kind == Result && m.From == capture.Server:
		p.noteResult(m)
	}
}

func (p *Protocol) noteRequest(m *Message) {
	call := m.Call
	m.Conn.Superseded = false
	switch call.Method {
	case mcp.Discover:
		p.Discover = call
	case mcp.Initialize:
		p.Handshake = call
	}
	if !m.Conn.Agreed && call.Version != "" {
		p.Era = call.Era
		p.Version = call.Version
	} else if p.Era == mcp.EraUnknown {
		p.Era = call.Era
	}
}

func (p *Protocol) noteError(m *Message) {
	supported := m.Body.Get("data").Get("supported")
	if supported.IsArray() && (m.Code() == mcp.CodeUnsupportedVersion || m.Method == mcp.Initialize) {
		p.noteSupported(supported)
	}
	if m.Code() == mcp.CodeMissingCapability && m.Call != nil && m.Call.Era == mcp.EraModern {
		p.ServerModern = true
	}
}

func (p *Protocol) noteResult(m *Message) {
	switch {
	case m.Method == mcp.Initialize:
		p.Accepted = new(m.Location)
		p.sessionVersion = boundedCopy(m.Body.Get("protocolVersion").Text())
		p.agree(m.Conn, mcp.EraLegacy, p.sessionVersion)
	case m.Method == mcp.Discover:
		p.noteSupported(m.Body.Get("supportedVersions"))
		if !m.Conn.Agreed && p.ServerModern {
			p.Era = mcp.EraModern
			if m.Call != nil {
				p.Version = m.Call.Version
			}
		}
	case m.Call == nil:
		return
	case m.Call.Era == mcp.EraModern && (m.ResultType() != "" || p.ServerModern):
		p.ServerModern = true
		p.agree(m.Conn, mcp.EraModern, m.Call.Version)
	case p.Era == mcp.EraUnknown && !m.Record.Bodiless && m.ResultType() == "":
		p.Era = mcp.EraLegacy
	}
}

func (p *Protocol) agree(c *Connection, era mcp.Era, version string) {
	c.markAgreed()
	p.Era = era
	p.Version = cmp.Or(version, p.Version)
}

func (p *Protocol) noteSupported(versions rawjson.Value) {
	p.Supported = versions.Clone().Texts()
	for _, version := range p.Supported {
		p.ServerModern = p.ServerModern || afterLegacy(version)
	}
}

// VersionsOf names an era for users, by its protocol versions.
func VersionsOf(era mcp.Era) string {
	if era == mcp.EraLegacy {
		return mcp.Legacy + " or earlier"
	}
	return mcp.Modern
}
