package importer

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var goSDKFormat = format{
	name:       "Go SDK log",
	accepted:   "the Go SDK's LoggingTransport",
	recognises: anyLine(`^(read|write): \{"`),
	read:       readGoSDK,
}

var (
	goSDKEntry = lazy.Regexp(`^(read|write)( error)?: `)
	// An entry for a message, however mangled: after stderr that lacks its line break, say.
	goSDKMessage = lazy.Regexp(`(?i)(read|write):.?\{"jsonrpc"`)
)

// readGoSDK holds lines back until a method shows which side wrote the log.
func readGoSDK(text *bufio.Reader, conv *converter) error {
	const maxHeld = 10_000
	s := conv.newStream()
	var writer capture.Source
	var held []string
	release := func() {
		for _, line := range held {
			readGoSDKLine(s, cmp.Or(writer, capture.Client), line)
		}
		held = held[:0]
	}
	for line := range logLines(text, startsWith(goSDKEntry)) {
		if writer == "" {
			writer = goSDKWriter(line)
		}
		held = append(held, line)
		if writer != "" || len(held) == maxHeld {
			release()
		}
	}
	release()
	return nil
}

func goSDKWriter(line string) capture.Source {
	groups, message := cutPrefix(goSDKEntry, line)
	if groups == nil {
		return ""
	}
	sender := senderByMethod(parsePartial(message, "").method)
	if sender != "" && groups[1] == "read" {
		return sender.Peer()
	}
	return sender
}

func readGoSDKLine(s *stream, writer capture.Source, line string) {
	groups, rest := cutPrefix(goSDKEntry, line)
	switch {
	case groups == nil:
		s.addStderr(line)
		if strings.Contains(line, `{"jsonrpc"`) && goSDKMessage().MatchString(line) {
			s.markUnread(unreadLine)
		}
	case groups[0] == "read error: " && strings.TrimSpace(rest) == "EOF":
		s.end(capture.Frame{Event: capture.Close})
	case groups[2] != "":
		s.addNote(line)
	case groups[1] == "write":
		s.addLogged(writer, rest)
	default:
		s.addLogged(writer.Peer(), rest)
	}
}
