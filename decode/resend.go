package decode

import (
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
)

const maxTurnedAway = 100

// noteResend ties a request to the one that it sends again: after signing in, or as an initialize over HTTP+SSE.
func (c *Connection) noteResend(m *Message) {
	switch call := m.Call; {
	case call == nil || call.From != capture.Client:
	case m.Kind == Request:
		i := slices.IndexFunc(c.turnedAway, func(earlier *Call) bool {
			return earlier.Method == call.Method && earlier.Name == call.Name && (earlier.key == call.key || call.Method == protocol.Initialize)
		})
		if i >= 0 {
			m.Resends = c.turnedAway[i]
			c.turnedAway = slices.Delete(c.turnedAway, i, i+1)
		}
	case m.Status() == http.StatusUnauthorized, m.Status() == http.StatusForbidden,
		m.Status() >= http.StatusBadRequest && call.Method == protocol.Initialize:
		c.turnedAway = append(c.turnedAway[max(0, len(c.turnedAway)-maxTurnedAway):], call)
	}
}
