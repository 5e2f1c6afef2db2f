package importer

import (
	"bufio"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var cursorFormat = format{
	name:       "Cursor log",
	accepted:   "Cursor's MCP logs",
	recognises: anyLine(editorPrefix + `(` + cursorTag + `)?(` + cursorWords + `)`),
	read:       readCursor,
}

const (
	cursorTag   = `.{1,4}: |[\w.-]+: ` // the server's name, or in the oldest builds its last four characters
	cursorWords = `Handling \w+ action|Starting new stdio process|Found \d+ tools|\[V2( FSM)?\]|` +
		`Creating (streamableHttp|SSE) transport|Successfully connected to \w+ server|No server info found|` +
		`Client (closed|error) for command|Failed to reload client|Error in MCP|Error connecting to \w+ server`
)

var (
	cursorEntry   = lazy.Regexp(editorPrefix)
	cursorTagged  = lazy.Regexp(`^(?:` + cursorTag + `)`)
	cursorOwn     = lazy.Regexp(`^(?:` + cursorWords + `)`)
	cursorOverURL = lazy.Regexp(`(?i)^(creating|connecting( to)?) (streamableHttp|SSE) `)
	cursorStops   = lazy.Regexp(`^(\[V2\] )?(Cleaning up|Handling (Delete|Reload)Client|stopped connection)`)
	cursorWorks   = lazy.Regexp(`^(Successfully connected to|Found \d+ tools|Successfully called tool)|` +
		`connection:connect_success`)
	cursorError = lazy.Regexp(`^(Client error for command|Failed to reload client|Error in MCP|` +
		`Connection failed|(\w+ e|E)rror connecting to \w+ server|Error (calling tool|listing \w+))`)
)

func readCursor(text *bufio.Reader, conv *converter) error {
	var latest *stream
	for line := range logLines(text, startsWith(cursorEntry)) {
		groups, entry := cutPrefix(cursorEntry, line)
		if groups == nil {
			if latest != nil && !latest.continueError(line) && latest.inStderr {
				latest.addServerOutput(line)
			}
			continue
		}
		conv.setTime(editorTime(groups[1]))
		server, entry := splitCursorTag(conv, entry)
		conv.addServerName(server)
		latest = conv.stream(server)
		readCursorEntry(latest, groups[2], strings.TrimSpace(entry))
	}
	return conv.requireEvidence("Cursor", recordAdvice)
}

// splitCursorTag tells a server's tag from the first word of a sentence such as "Error: no module".
func splitCursorTag(conv *converter, entry string) (server, rest string) {
	tag := cursorTagged().FindString(entry)
	server = strings.Trim(tag, ": ")
	rest = entry[len(tag):]
	isStep := server == "listOfferings" // It says what the next line repeats with the server's tag.
	if isStep || conv.streams[server] == nil && !cursorOwn().MatchString(rest) {
		return "", entry
	}
	return server, rest
}

func readCursorEntry(s *stream, level, entry string) {
	s.openError = nil
	s.inStderr = false
	switch {
	case strings.HasPrefix(entry, "Starting new stdio process"):
		s.useTransport("stdio")
		s.stopping = false
		s.addNote(entry)
	case cursorOverURL().MatchString(entry):
		s.useTransport("http")
		s.stopping = false
	case cursorStops().MatchString(entry):
		s.stopping = true
	case cursorWorks().MatchString(entry):
		s.stopping = false
		s.addConnected()
	case entry == "Client closed for command", entry == "Error in MCP: Client closed":
		// Cursor also logs these when it stops the server itself, and the first when its window closes.
		if !s.stopping && !s.overHTTP && (level == "error" || !s.working) {
			s.addError(entry)
		}
	case cursorError().MatchString(entry):
		s.addError(entry)
	case level == "error" && !cursorOwn().MatchString(entry):
		s.inStderr = true
		s.addServerOutput(strings.TrimSuffix(entry, " undefined"))
	}
}
