package decode

import (
	"hash/maphash"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
)

const maxTurnedAway = 100

var seed = maphash.MakeSeed()

// followResend ties a request to the one that it sends again, whatever their ids: after signing in or a redirect,
// or as an initialize over HTTP+SSE.
func (c *Connection) followResend(m *Message) {
	switch call := m.Call; {
	case call == nil || call.From != capture.Client || m.Record.HTTP == nil:
	case m.Kind == Request:
		call.question = questionOf(m)
		i := slices.IndexFunc(c.turnedAway, func(earlier *Call) bool { return earlier.question == call.question })
		if i < 0 {
			return
		}
		m.Resends, c.turnedAway = c.turnedAway[i], slices.Concat(c.turnedAway[:i], c.turnedAway[i+1:])
		if m.Resends.story != m.Resends.Entry {
			m.Story = m.Resends.story
		}
	case m.Status() == http.StatusUnauthorized, m.Status() == http.StatusForbidden,
		m.Status() == http.StatusTemporaryRedirect, m.Status() == http.StatusPermanentRedirect,
		m.Status() >= http.StatusBadRequest && call.Method == protocol.Initialize:
		c.turnedAway = append(c.turnedAway[max(0, len(c.turnedAway)-maxTurnedAway):], call)
	}
}

// questionOf is a digest of what a request asks.
func questionOf(m *Message) uint64 {
	var digest maphash.Hash
	digest.SetSeed(seed)
	digest.WriteString(m.Method)
	for _, member := range m.Body {
		if member.Key != "_meta" {
			digest.WriteString(member.Key)
			digest.WriteString(string(member.Value))
		}
	}
	return digest.Sum64()
}
