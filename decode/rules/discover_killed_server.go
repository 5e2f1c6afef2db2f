package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

// DiscoverKilledServer is a server that exits when it gets server/discover.
var DiscoverKilledServer = Rule{
	ID:       "probe-killed-server",
	Severity: Warning,
	When: "The server exits when it gets server/discover, without an answer. " +
		"Codex, Copilot CLI and Claude Code send server/discover first on stdio. " +
		"Such a host must start the server again, or it cannot connect.",
	Fix:         "Answer an unknown request before initialize with an error, such as -32601, and keep running.",
	Link:        spec + "basic/transports/stdio#backward-compatibility",
	replaces:    []*Rule{&ServerExited, &requestUnanswered, &transportFailed},
	disprovedBy: []*Rule{&ServerExited, &envWithheld},
	start: onExit(func(c *decode.Connection, report report) {
		survived := c.Agreed || c.Protocol.Handshake != nil && c.Protocol.Handshake.Answered()
		byItself := c.Ending.By != client || c.Ending.Failed() && !onlyAfterTheClient(c, 0)
		if c.Protocol.Discover == nil || c.Protocol.Discover.Answered() || survived || !byItself {
			return
		}
		report(occurrence{
			at:      c.Ending.Location,
			side:    server,
			fix:     fixForStderr(c, lastStderr(c, 0)),
			related: []int32{int32(c.Protocol.Discover.Row)},
			message: fmt.Sprintf("The server %s on server/discover. "+
				"A host that sends server/discover has to start the server again.%s",
				howItEnded(c.Ending), quoteStderr(lastStderr(c, 0))),
		})
	}),
}
