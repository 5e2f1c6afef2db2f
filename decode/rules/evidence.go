package rules

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// What several rules ask of a message, a negotiation or some settings.

// statusOf returns an extension's status, or the zero status if nobody advertised or used the extension.
func statusOf(n decode.Negotiation, id string) decode.ExtensionStatus {
	for _, a := range n.Extensions {
		if a.Extension.ID == id {
			return a
		}
	}
	return decode.ExtensionStatus{}
}

// receiverCapabilities returns the capabilities of a message's receiver, or nil if they are unknown.
func receiverCapabilities(m *decode.Message) *decode.Declaration {
	if m.From == client {
		return m.Conn.ServerDeclaration(m.Era())
	}
	if call := cmp.Or(m.Call, m.About); call != nil {
		return call.Client
	}
	if m.Conn.Protocol.Era == mcp.EraLegacy && m.Conn.Protocol.Handshake != nil {
		return m.Conn.Protocol.Handshake.Client
	}
	return nil
}

// refusedUnread reports whether an error refuses a request before looking at what it asks for.
func refusedUnread(call *decode.Call) bool {
	switch call.Reply.Code {
	case mcp.CodeHeaderMismatch, mcp.CodeUnsupportedVersion:
		return true
	case mcp.CodeInvalidParams:
		return call.Era == mcp.EraModern && (call.Client == nil || call.Version == "")
	}
	return unauthorized(call.Reply.Status) || mcp.Unavailable(call.Reply.Status) || call.LostSession()
}

func unauthorized(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// failureWords returns the message of an error, or else the first text of a tool's result.
func failureWords(m *decode.Message) string {
	return cmp.Or(m.Body.Get("message").Text(), m.Body.Get("content").Get("0", "text").Text())
}

// hasContent reports whether a tool's result has anything but blank text.
func hasContent(result rawjson.Object) bool {
	for _, block := range result.Get("content").Items() {
		if block.Get("type").Text() != "text" || strings.TrimSpace(block.Get("text").Text()) != "" {
			return true
		}
	}
	return false
}

// unmet returns a need that valid settings do not meet. Invalid ones are another rule's.
func unmet(m *decode.Message, a decode.Advertisement) (rawjson.Pointer, rawjson.Value) {
	role := m.Conn.Catalog.Get(a.ID).Role(a.Side)
	at, needed := role.Unmet(a.Settings)
	if at == "" || len(role.Settings.Validate(a.Settings)) > 0 {
		return "", ""
	}
	return at, needed
}

// recordedFromStart reports whether the capture holds all that was said on a connection so far.
func recordedFromStart(c *decode.Connection) bool {
	return (c.Protocol.Handshake != nil || c.Protocol.Discover != nil) && !c.Damaged && c.Overflow == ""
}
