package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

var serverExited = Rule{
	ID:       "server-exited",
	Severity: Warning,
	When:     "The server's process ended by itself, with a failure. The finding quotes its last lines of stderr.",
	Fix:      "Run the server's command by hand. Hosts give it another PATH, working folder and environment than a shell does.",
	Link:     spec + "basic/transports/stdio#unexpected-termination",
	replaces: []*Rule{&transportFailed},
	start: withLastWords(func(m *decode.Message, lastWords string, report report) {
		if m.Record.Code == 0 && m.Record.Signal == "" {
			return
		}
		s := sighting{at: m.Place, side: server, subject: howItEnded(m.Record),
			message: fmt.Sprintf("The server %s, which ended the conversation.%s", howItEnded(m.Record), lastWords)}
		if c := m.Conn; c.Probe == nil && c.Handshake != nil && !c.Handshake.Answered() {
			s.overrules = "probe-killed-server" // It dies without a probe too.
		}
		report(s)
	}),
}
