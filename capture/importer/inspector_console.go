package importer

import (
	"bufio"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// The Inspector's proxy prints these lines in the terminal that started it.
var inspectorConsoleFormat = format{
	name:     "Inspector console",
	accepted: "what the MCP Inspector prints in its terminal",
	recognises: anyLine(inspectorProcess +
		`(` + inspectorConnects + `|` + inspectorErrors + `|` + inspectorForwards + `)`),
	read: readInspectorConsole,
}

const (
	inspectorProcess  = `^(?:\[\d\] )?` // when it runs from its source
	inspectorConnects = `New (?i:stdio|sse|streamable-?http) connection`
	inspectorForwards = `Received (?:\w+ )?message for sessionId|Starting MCP inspector`
	inspectorErrors   = `Error from MCP server:|Error in /\w+ route:|Connection refused\. Is the MCP server running|` +
		`Received 401 Unauthorized from MCP server`
)

var (
	inspectorPrefix = lazy.Regexp(inspectorProcess)
	inspectorError  = lazy.Regexp(`^(?:` + inspectorErrors + `)`)
	inspectorEntry  = lazy.Regexp(inspectorProcess + `(?:` + inspectorConnects + `|` + inspectorErrors + `|` +
		inspectorForwards + `|Query parameters|(?i:stdio|sse) transport|Created \w+|Connected MCP client|Spawned stdio|` +
		`Set up MCP proxy|Client <-> Proxy|Proxy  ?<-> Server|Error from inspector client)`)
	inspectorOverURL = lazy.Regexp(`^(SSE transport: url|New (?i:streamable-?http))`)
)

func readInspectorConsole(text *bufio.Reader, conv *converter) error {
	s := conv.newStream()
	isEntry := startsWith(inspectorEntry)
	for line := range logLines(text, isEntry) {
		_, entry := cutPrefix(inspectorPrefix, line)
		if !isEntry(entry) {
			s.continueError(entry)
			continue
		}
		s.openError = nil
		switch {
		case inspectorError().MatchString(entry):
			s.addError(entry)
		case inspectorOverURL().MatchString(entry):
			s.useTransport("http")
		case strings.HasPrefix(strings.ToLower(entry), "stdio transport"):
			s.useTransport("stdio")
		}
	}
	return conv.requireEvidence("the MCP Inspector",
		"To get the messages, run `mcparley check URL` or `mcparley check -- COMMAND`, "+
			"or export the protocol history from Inspector 2")
}
