package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

var probeKilledServer = Rule{
	ID:       "probe-killed-server",
	Severity: Warning,
	When:     "The server exits with server/discover unanswered. Hosts that probe must start it twice, and those that do not restart it never connect.",
	Fix:      "Answer an unknown request before initialize with an error, such as -32601, and keep running.",
	Link:     spec + "basic/transports/stdio#backward-compatibility",
	replaces: []*Rule{&serverExited, &requestUnanswered, &transportFailed},
	start: withLastWords(func(m *decode.Message, lastWords string, report report) {
		c := m.Conn
		survived := c.Agreed || c.Handshake != nil && c.Handshake.Answered()
		if c.Probe != nil && !c.Probe.Answered() && !survived {
			report(sighting{at: m.Place, side: server,
				message: fmt.Sprintf("The server %s on server/discover, so a host that probes has to start it again.%s", howItEnded(m.Record), lastWords)})
		}
	}),
}
