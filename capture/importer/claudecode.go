package importer

import (
	"bufio"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var claudeCodeFormat = format{
	name:     "Claude Code log",
	accepted: "Claude Code's debug log, and its files in mcp-logs-NAME",
	recognises: anyLine(`^(\[?\{"(debug|error)": ?".*"(sessionId|timestamp)":|` +
		`\[?\{?"(debug|error)": ?"(Starting connection|Successfully connected|Server stderr|Connection failed)|` +
		`(\S+ )?\[(DEBUG|ERROR)\] MCP server "|MCP server "[^"]+": (\w+ )?[Cc]onnect)`),
	read: readClaudeCode,
}

var (
	// A line of the debug log, about a server or not.
	claudeCodeLine = lazy.Regexp(`^(?:(?:(\d\S+Z) )?\[[A-Z]{4,5}\] (?:MCP server "([^"]+)":? )?|` +
		`MCP server "([^"]+)":? )`)
	// An entry in a server's own file: JSON Lines, or in older builds an indented array.
	claudeCodeMember = lazy.Regexp(`^[\[{ ]*"(?:debug|error)": ?`)
	claudeCodeTime   = lazy.Regexp(`"timestamp": ?("[^"]+")`)
	claudeCodeHTTP   = lazy.Regexp(`^(Initializing )?(HTTP|SSE) |\(transport: (http|sse)\)`)
	claudeCodeWorks  = lazy.Regexp(`^(Successfully connected|Connection established|Tool '.*' completed)`)
	claudeCodeError  = lazy.Regexp(`^((\w+ )?Connection (failed|error:|timeout triggered)|Failed to fetch \w+|` +
		`Tool '.*' (failed after|still running)|Tool call failed|Error calling tool|Authentication required)`)
)

func readClaudeCode(text *bufio.Reader, conv *converter) error {
	isEntry := func(line string) bool { return startsWith(claudeCodeLine)(line) || startsWith(claudeCodeMember)(line) }
	var latest *stream // of the debug log's entry that the next line may continue
	for line := range logLines(text, isEntry) {
		if stamp := claudeCodeTime().FindStringSubmatch(line); stamp != nil && latest == nil {
			conv.setTime(timestamp(rawjson.Value(stamp[1])))
		}
		if groups, entry := cutPrefix(claudeCodeLine, line); groups != nil {
			conv.setTime(timestamp(rawjson.Quote(groups[1])))
			latest = nil
			if server := groups[2] + groups[3]; server != "" {
				conv.addServerName(server)
				latest = conv.stream(server)
				readClaudeCodeEntry(latest, entry)
			}
		} else if latest != nil {
			continueClaudeCodeEntry(latest, line)
		} else if member, rest := cutPrefix(claudeCodeMember, line); member != nil {
			readClaudeCodeMember(conv.stream(""), rest)
		}
	}
	return conv.requireEvidence("Claude Code", recordAdvice)
}

func readClaudeCodeMember(s *stream, text string) {
	value, whole := leadingJSON(text)
	if !whole {
		value, _ = leadingJSON(strings.TrimRight(text, `\`) + `"`)
	}
	entry, rest, _ := strings.Cut(value.Text(), "\n")
	readClaudeCodeEntry(s, entry)
	for line := range strings.Lines(rest) {
		continueClaudeCodeEntry(s, strings.TrimRight(line, "\r\n"))
	}
}

func readClaudeCodeEntry(s *stream, entry string) {
	s.openError = nil
	if claudeCodeHTTP().MatchString(entry) {
		s.useTransport("http")
	}
	stderr, isStderr := strings.CutPrefix(entry, "Server stderr: ")
	s.inStderr = isStderr
	switch {
	case isStderr:
		s.useTransport("stdio")
		s.addServerOutput(stderr)
	case claudeCodeWorks().MatchString(entry):
		s.addConnected()
	case claudeCodeError().MatchString(entry):
		s.addError(entry)
	}
}

func continueClaudeCodeEntry(s *stream, line string) {
	if s.inStderr {
		s.addServerOutput(line)
	} else {
		s.continueError(line)
	}
}
