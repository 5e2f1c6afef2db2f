package importer

import (
	"bufio"
	"cmp"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var desktopFormat = format{
	name:       "Claude Desktop log",
	accepted:   "Claude Desktop's mcp-server-NAME.log and mcp.log",
	recognises: anyLine(desktopPrefix + desktopOpening),
	read:       readDesktop,
}

const (
	desktopPrefix  = `^(\d{3,4}-\d\d-\d\dT[\d:.]+Z) \[(.+?)\] \[(.+?)\] `
	desktopOpening = `(?:Initializing server|Server started and connected|Server disconnected\. For|` +
		`Using MCP server command|spawn \S+ E[A-Z]+|Unexpected token .* JSON|` +
		`(?:Client|Server) transport closed|Message from (?:client|server): )`
)

var (
	desktopEntry   = lazy.Regexp(desktopPrefix)
	desktopOpens   = lazy.Regexp(`^` + desktopOpening)
	desktopLevel   = lazy.Regexp(`^(debug|info|warn|warning|error)$`)
	desktopCut     = lazy.Regexp(`(?:\.\.\.|…)?\[\d+ chars truncated\](?:\.\.\.|…)?`)
	desktopSummary = lazy.Regexp(
		`^(?:method="([^"]*)")? ?(?:id=("(?:[^"\\]|\\.)*"|\S+))? ?(result|error)?(?:\(code=(-?\d+))?`)
	// An entry for a message, however mangled: after stderr that lacks its line break, say, or with another date.
	desktopMessage = lazy.Regexp(`\d:\d\d:\d\d[^\[\]]*\[.+\].\[.+\].Message.from.(client|server):`)
)

func readDesktop(text *bufio.Reader, conv *converter) error {
	conv.header.Transport = "stdio"
	latest := conv.newStream() // Stderr has no prefix, so it goes with the entry before it.
	continued := false         // a dump that spans lines is under way
	for line := range logLines(text, startsWith(desktopEntry)) {
		server, level, entry, isEntry := splitDesktop(conv, line)
		lead, _, _ := strings.Cut(entry, ": ")
		readsMessage := isEntry && (lead == "Message from client" || lead == "Message from server")
		if !readsMessage && strings.Contains(line, "Message") && desktopMessage().MatchString(line) {
			latest.markUnread(unreadLine)
		}
		switch {
		case isEntry:
			if len(conv.streams) == 0 {
				conv.streams[strings.Clone(server)] = latest
			}
			conv.addServerName(server)
			latest = conv.stream(server)
			readDesktopEntry(latest, level, entry)
			continued = strings.HasSuffix(entry, "{") || strings.HasSuffix(entry, "[")
		case continued && line != "" && strings.ContainsAny(line[:1], " \t]}"):
			latest.continueError(line)
			continued = line[0] == ' ' || line[0] == '\t' || strings.HasSuffix(line, "{")
		default:
			continued = false
			latest.addServerOutput(line)
		}
	}
	return conv.requireEvidence("Claude Desktop", "Give the whole log, from \"Initializing server\" on. "+recordAdvice)
}

// splitDesktop reads an entry of the host's. A server's stderr may look like one, but never opens a stream.
func splitDesktop(conv *converter, line string) (server, level, entry string, ok bool) {
	groups, entry := cutPrefix(desktopEntry, line)
	if groups == nil {
		return "", "", "", false
	}
	server = groups[2]
	level = groups[3]
	if !desktopLevel().MatchString(level) || server == "info" {
		// The combined log has them in the other order.
		level = groups[2]
		server = groups[3]
	}
	ok = desktopLevel().MatchString(level) && (conv.streams[server] != nil || desktopOpens().MatchString(entry))
	if ok {
		moment, _ := time.Parse(time.RFC3339, groups[1])
		conv.setTime(moment)
	}
	return server, level, strings.TrimSuffix(strings.TrimSpace(entry), " { metadata: undefined }"), ok
}

func readDesktopEntry(s *stream, level, entry string) {
	s.openError = nil
	lead, message, _ := strings.Cut(entry, ": ")
	remark, _, hasDetails := strings.Cut(entry, " {")
	switch {
	case lead == "Message from client":
		readDesktopMessage(s, capture.Client, message)
		if s.awaitsInitialize() && s.closedFirst == "" && strings.Contains(message, `"`+mcp.Cancelled+`"`) {
			s.addError("initialize was cancelled: Request timed out")
		}
	case lead == "Message from server":
		readDesktopMessage(s, capture.Server, message)
		s.closedFirst = ""
	case strings.HasPrefix(entry, "Initializing server"):
		s.restart()
	case strings.HasPrefix(entry, "Shutting down server"), strings.Contains(entry, "(intentional shutdown)"):
		s.stopping = true
	case entry == "Client transport closed":
		s.closedFirst = cmp.Or(s.closedFirst, capture.Client)
		s.end(capture.Frame{Event: capture.Close})
	case entry == "Server transport closed":
		s.closedFirst = cmp.Or(s.closedFirst, capture.Server)
		if s.closedFirst == capture.Server && s.awaitsInitialize() && !s.stopping {
			s.fail(entry)
		}
		s.end(capture.Frame{Event: capture.Close})
	case strings.HasPrefix(entry, "Server transport closed unexpectedly"), strings.HasPrefix(entry, "Server disconnected"):
		if endedByItself(s) {
			sentence, _, _ := strings.Cut(remark, ". ")
			s.fail(strings.TrimSuffix(sentence, "."))
		}
	case level == "error" && jsonParseError().MatchString(entry[:min(len(entry), maxErrorLength)]):
		s.addError(entry)
	case level == "error":
		s.addError(remark)
		if hasDetails { // They hold only a stack trace.
			s.openError = nil
		}
	case level != "info" && level != "debug":
		s.addNote(remark)
	}
}

// endedByItself judges an "unexpected" close, which Claude Desktop also logs after it has stopped the server itself.
func endedByItself(s *stream) bool {
	if s.awaitsInitialize() {
		return true
	}
	return !s.stopping && (s.closedFirst == capture.Server || !s.hasAnswered)
}

func readDesktopMessage(s *stream, from capture.Source, message string) {
	switch {
	case !strings.HasPrefix(message, "{") && !strings.HasPrefix(message, "["):
		s.addPartial(capture.Frame{From: from}, parseDesktopSummary(message))
	case strings.Contains(message, " chars truncated]") && desktopCut().MatchString(message):
		// A cut inside a string can leave valid JSON, so the mark decides.
		ends := desktopCut().Split(message, -1)
		s.addPartial(capture.Frame{From: from}, parsePartial(ends[0], ends[len(ends)-1]))
	default:
		s.addLogged(from, message)
	}
}

// parseDesktopSummary reads a summary such as `method="ping" id=1` or `id=1 error(code=-32603)`.
func parseDesktopSummary(summary string) (o partialMessage) {
	groups := desktopSummary().FindStringSubmatch(summary)
	o.method = groups[1]
	o.hasResultOrError = groups[3] != ""
	o.failed = groups[3] == "error"
	o.code, _ = rawjson.Parse(groups[4])
	if id, err := rawjson.Parse(groups[2]); err == nil {
		o.id = id
	} else if groups[2] != "" && groups[2] != "undefined" {
		o.id = rawjson.Quote(groups[2])
	}
	return o
}
