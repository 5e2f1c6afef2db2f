package importer

import (
	"bufio"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// mcp-remote bridges a host's stdio to an HTTP server. Its lines are most often the stderr in a host's log.
var mcpRemoteFormat = format{
	name:       "mcp-remote log",
	accepted:   "mcp-remote's output",
	recognises: anyLine(`^\[\d+\] (Using transport strategy|Connecting to remote server|` + mcpRemoteErrors + `): `),
	read:       readMCPRemote,
}

const mcpRemoteErrors = `Connection error|Fatal error|Error from remote server|Authorization error|Received error`

var mcpRemoteEntry = lazy.Regexp(`^(?:\[\d+\] )+(?:(` + mcpRemoteErrors + `): |` +
	`(Connected to remote server)|(Authentication required|Please authorize this client))?`)

func readMCPRemote(text *bufio.Reader, conv *converter) error {
	s := conv.newStream()
	s.useTransport("http")
	for line := range logLines(text, startsWith(mcpRemoteEntry)) {
		s.addServerOutput(line)
	}
	return conv.requireEvidence("mcp-remote", "To check the server itself, run `mcparley check URL`")
}

// addServerOutput adds a line of stderr, or what mcp-remote says in it.
func (s *stream) addServerOutput(line string) {
	groups, _ := cutPrefix(mcpRemoteEntry, line)
	switch {
	case groups == nil:
		isIndented := strings.HasPrefix(line, " ") || strings.TrimSpace(line) == "}"
		if !isIndented || !s.continueError(line) {
			s.addStderr(line)
		}
	case groups[1] != "", groups[3] != "":
		s.addStderr(line) // If the bridge exits, the finding quotes it.
		s.openError = s.put(s.errorFrame(strings.TrimLeft(line, "[]0123456789 ")))
	case groups[2] != "":
		s.addConnected()
	default:
		s.addStderr(line)
	}
}
