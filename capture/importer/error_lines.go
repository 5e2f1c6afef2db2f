package importer

import (
	"bufio"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// People also paste an error without its time and level, or from a host that has no reader of its own.
var errorLinesFormat = format{
	name:       "a host's errors",
	accepted:   "lines with a host's error, such as \"spawn npx ENOENT\" or \"MCP error -32000\"",
	recognises: holdsOnlyErrorLines,
	inAnyText:  true,
	read:       readErrorLines,
}

// knownError finds the words of VS Code, Cursor, Node and the SDKs.
var knownError = lazy.Regexp(`Connection state: Error|\b[45]\d\d status (sending message|connecting) to |` +
	`Client error for command|MCP error -\d+|spawn \S+ E[A-Z]{4,}|Error POSTing to endpoint|SSE error: |` +
	`Failed to open SSE stream|Server transport closed unexpectedly|Protected resource \S+ does not match|` +
	`httpx\.HTTPStatusError: |Error in (post_writer|sse_reader): `)

// knownErrorWords has a word of each knownError.
var knownErrorWords = []string{"Error", "error", "status", "spawn", "SSE", "unexpectedly", "Protected"}

// jsonMember before an error shows that the error is a part of a message.
var jsonMember = lazy.Regexp(`"(jsonrpc|result|params|text|message|data)"\s*:`)

func isErrorLine(line string) bool {
	start := plainLine(line[:min(len(line), maxPrefixLength)])
	if !containsAny(start, knownErrorWords) {
		return false
	}
	found := knownError().FindStringIndex(start)
	return found != nil && !jsonMember().MatchString(start[:found[0]])
}

// holdsOnlyErrorLines leaves a text with whole messages to the reader of bare JSON-RPC, since those show more.
func holdsOnlyErrorLines(head string) bool {
	found := false
	for line := range strings.Lines(head) {
		if containsMessage(line) && !isErrorLine(line) {
			return false
		}
		found = found || isErrorLine(line)
	}
	return found
}

func readErrorLines(text *bufio.Reader, conv *converter) error {
	s := conv.newStream()
	for line := range lines(text) {
		if line = plainLine(line); isErrorLine(line) {
			s.addError(line)
		}
	}
	return conv.requireEvidence("a host", recordAdvice)
}
