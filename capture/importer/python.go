package importer

import (
	"bufio"
	"net/http"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// Each program lays out its own log lines, so the Python SDK's are known by their words alone.
var pythonFormat = format{
	name:     "Python SDK log",
	accepted: "the Python SDK's log, at the level DEBUG",
	recognises: anyLine(`^[^{"]*(`+pythonMessageLead+pythonModel+`|`+pythonEndpointLead+`|`+
		`\bmcp\.client\.(sse|stdio|streamable_http)\b[: \]]|`+pythonParseFailure+`)`,
		"message:", "SSE:", "endpoint", "mcp.client.", "JSONRPC"),
	read: readPython,
}

const (
	pythonMessageLead = `(?:(Sending client message|Validated client message)|` +
		`SSE message|Received server message|Sending message via SSE): `
	pythonModel        = `(?:root=|SessionMessage\(|JSONRPC|jsonrpc=|method=)`
	pythonEndpointLead = `(?:Connecting to (?:StreamableHTTP|SSE) endpoint|Received endpoint URL): `
	pythonParseFailure = `Failed to parse JSONRPC message from server`
	maxMessageLines    = 1000 // of a message that was laid out by hand
)

var (
	pythonMessage  = lazy.Regexp(`^[^{"]*?` + pythonMessageLead)
	pythonEndpoint = lazy.Regexp(pythonEndpointLead + `(\S+)`)
	pythonLevel    = lazy.Regexp(`^[^{"']*\b(DEBUG|INFO|WARNING|ERROR)\b`)
	pythonStatus   = lazy.Regexp(`HTTP Request: (\w+) (\S+) "HTTP/[\d.]+ (\d{3})[^"]*"`)
	// An error that the SDK logs, or the last line of a traceback from the SDK or its HTTP library.
	pythonError = lazy.Regexp(`(Error in (post_writer|sse_reader)|Error parsing (SSE message|JSON response|` +
		`server message)|Unexpected content type:).*|^[ |]*((httpx|mcp)\.[\w.]+(Error|Timeout)\b.*)`)
	// pydantic quotes the line of stdout that was no JSON.
	pythonNoise = lazy.Regexp(`type=json_invalid, input_value=['"](.+)['"], input_type=str`)
)

type pythonLog struct {
	stream    *stream
	endpoints map[string]bool
	from      capture.Source
	message   []string // the lines of the message at hand
	unparsed  bool     // the traceback at hand is about a line of stdout
}

func readPython(text *bufio.Reader, conv *converter) error {
	log := pythonLog{stream: conv.newStream(), endpoints: map[string]bool{}}
	conv.unfinished = log.unfinishedMessage
	for line := range lines(text) {
		line = plainLine(line)
		groups, rest := cutPrefix(pythonMessage, line)
		goesOn := groups == nil && log.message != nil && (strings.HasPrefix(line, " ") || line == ")") &&
			len(log.message) < maxMessageLines && !startsWith(pythonLevel)(line)
		if goesOn {
			log.message = append(log.message, line)
			continue
		}
		log.addMessage()
		if stamp := editorStamp().FindString(line[:min(len(line), maxPrefixLength)]); stamp != "" {
			conv.setTime(editorTime(stamp))
		}
		if groups == nil {
			log.readRemark(line)
			continue
		}
		log.message = []string{rest}
		log.from = capture.Server
		if groups[1] != "" {
			log.from = capture.Client
		}
	}
	log.addMessage()
	return conv.requireEvidence("the Python SDK", "The SDK logs the messages of an HTTP connection after "+
		"logging.basicConfig(level=logging.DEBUG). For stdio, put `mcparley proxy --` before the server's command")
}

// unfinishedMessage returns the frame that the message at hand gives, if it is whole by now.
func (l *pythonLog) unfinishedMessage() (capture.Frame, bool) {
	message, whole := parsePythonMessage(strings.Join(l.message, "\n"))
	frame := capture.Body(l.from, string(message))
	frame.Conn = max(0, l.stream.number-1)
	frame.Time = l.stream.conv.now
	return frame, whole
}

func (l *pythonLog) addMessage() {
	if l.message == nil {
		return
	}
	s := l.stream
	message, ok := parsePythonMessage(strings.Join(l.message, "\n"))
	l.message = nil
	if !ok {
		s.markUnread(unreadLine)
		return
	}
	// The SDK logs an answer that comes as an SSE event, but not one that comes as plain JSON.
	if s.awaitsInitialize() && envelopeOf(message).method == mcp.Initialized {
		s.markUnread("the Python SDK does not log answers that come as application/json")
	}
	s.add(capture.Body(l.from, string(message)))
}

func (l *pythonLog) readRemark(line string) {
	s := l.stream
	if startsWith(pythonLevel)(line) || strings.Contains(line, pythonParseFailure) {
		l.unparsed = strings.Contains(line, pythonParseFailure)
	}
	if found := pythonEndpoint().FindStringSubmatch(line); found != nil {
		s.useTransport("http")
		l.endpoints[strings.TrimRight(found[1], "/")] = true
	} else if found := pythonStatus().FindStringSubmatch(line); found != nil {
		l.readStatus(found[0], found[1], found[2], found[3])
	} else if found := pythonNoise().FindStringSubmatch(line); found != nil && l.unparsed {
		s.addNoise(found[1])
	} else if found := pythonError().FindString(line); found != "" {
		s.addError(strings.TrimLeft(found, " |"))
	}
}

// readStatus reads a line of httpx, which also logs the program's other requests. A GET or a DELETE may be refused.
func (l *pythonLog) readStatus(entry, method, address, code string) {
	if method != http.MethodPost || !l.endpoints[strings.TrimRight(address, "/")] {
		return
	}
	status, _ := strconv.Atoi(code) // The pattern takes only digits.
	if status >= http.StatusBadRequest {
		l.stream.addError(entry)
	} else if status == http.StatusOK {
		l.stream.addConnected()
	}
}
