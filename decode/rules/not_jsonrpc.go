package rules

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var notJSONRPC = Rule{
	ID:       "not-jsonrpc",
	Severity: Error,
	When: "A line or body on the protocol stream is not a JSON-RPC message. The finding says what it is instead: " +
		"a log line, text in another encoding, JSON over several lines, or a Content-Length header, for example. " +
		"The TypeScript SDK's client skips a line that is not JSON; the Go SDK's client ends the session.",
	Fix:  "Send only JSON-RPC 2.0 messages. On stdio, send one message per line.",
	Link: spec + "basic#messages",
	start: func() check {
		w := noiseWatch{inIndentedJSON: map[capture.Source]bool{}}
		return check{message: w.observe}
	},
}

type noiseWatch struct {
	inIndentedJSON map[capture.Source]bool // between a line "{" and a line "}"
}

func (w *noiseWatch) observe(m *decode.Message, report report) {
	if m.Flaw == "" || m.Kind == decode.Unreadable || m.Notification != nil {
		return
	}
	o := occurrence{at: m.Location, side: m.From, subject: m.Flaw}
	if m.IsRPC() {
		o.message = fmt.Sprintf("A message from the %s %s. A strict %s drops the message or ends the session.",
			m.From, m.Flaw, m.From.Peer())
		o.fix = "Build the message as JSON-RPC 2.0 defines it, or let an SDK build it."
		report(o)
		return
	}
	text := m.Record.Text + string(m.Raw)
	kind := w.classify(m, text)
	o.subject = kind.flaw
	o.fix = kind.fix
	o.message = fmt.Sprintf("The %s sent %s, which %s.%s A strict %s ends the session.",
		m.From, quote(strings.ToValidUTF8(text, "\uFFFD")), kind.flaw, firstInvalidByte(text), m.From.Peer())
	report(o)
}

// noise is a kind of text that is no message.
type noise struct {
	sign func() *regexp.Regexp
	flaw string // completes "which …"
	fix  string
}

var (
	notUTF8 = noise{
		flaw: "is not UTF-8",
		fix: "Encode every message as UTF-8. Set that on the stream or the HTTP response, " +
			"and do not rely on the system's code page. For Python on stdio, set PYTHONUTF8=1.",
	}
	indentedJSON = noise{
		flaw: "is part of JSON that is spread over several lines",
		fix:  "Write each message on one line, without indentation. If this JSON is a log, write it to stderr.",
	}
)

// brokenJSON are the ways in which a message is spoilt on any transport. The first that matches counts.
var brokenJSON = []noise{
	{lazy.Regexp(`^\x{FEFF}`), "starts with a byte order mark", "Write UTF-8 without a byte order mark."},
	{lazy.Regexp(`^\x00?.\x00.\x00`), notUTF8.flaw, notUTF8.fix},
	{
		lazy.Regexp(`^\{\s*'?(jsonrpc|id|result)'?:`), "is a printed object, and not JSON",
		"Serialise the message with json.dumps or JSON.stringify. If it is a log, write it to stderr.",
	},
	{
		lazy.Regexp(`^\{.*"jsonrpc".*[:,\[]\s*(NaN|-?Infinity)\s*[,}\]]`), "holds NaN or Infinity",
		"JSON has no such numbers. Send null or a string in their place.",
	},
}

// brokenLines are the ways in which a line on stdio is spoilt.
var brokenLines = []noise{
	{
		lazy.Regexp(`(?i)(^|\})content-(length: *\d+\s*$|type: *application/)`),
		"frames a message with a header, as the Language Server Protocol does",
		"Leave out Content-Length. On stdio, MCP has one message per line, and no headers.",
	},
	{
		lazy.Regexp(`^\{.*"jsonrpc".*\}(\\n)?\s*\{.*"jsonrpc"`), "holds several messages on one line",
		"End each message with a line break, and write the two in one step.",
	},
	{
		lazy.Regexp(`^[^{].*\{\s*"(jsonrpc|result|id)"\s*:.*\}\s*$`), "has other text before its JSON",
		"Write logs to stderr. Text on stdout without a line break also spoils the message that follows it.",
	},
	{
		lazy.Regexp(`^\{.*"jsonrpc"`), "starts as a message, but is not valid JSON",
		"Build messages with a JSON library, which escapes line breaks and quotes. " +
			"Write each one whole, from one thread at a time.",
	},
	{
		lazy.Regexp(`^> \S+@\S+ \S+$`), "is the banner of npm run",
		"Start the server with node itself, or with npm run --silent.",
	},
}

func (w *noiseWatch) classify(m *decode.Message, text string) noise {
	onStdio := m.Record.HTTP == nil
	if onStdio && (text == "{" || w.inIndentedJSON[m.From] && isIndentedOrLast(text)) {
		w.inIndentedJSON[m.From] = text != "}"
		return indentedJSON
	}
	if !utf8.ValidString(text) {
		return notUTF8
	}
	if kind, found := matchNoise(brokenJSON, m.Record.Text); found {
		return kind
	}
	if kind, found := matchNoise(brokenLines, m.Record.Text); found && onStdio {
		return kind
	}
	return noise{flaw: m.Flaw, fix: fixForOtherNoise(m)}
}

func isIndentedOrLast(line string) bool {
	return line == "}" || strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
}

func matchNoise(kinds []noise, text string) (noise, bool) {
	for _, kind := range kinds {
		if kind.sign().MatchString(text) {
			return kind, true
		}
	}
	return noise{}, false
}

func fixForOtherNoise(m *decode.Message) string {
	switch {
	case m.From == client:
		return ""
	case m.Raw.Get("jsonrpc").Exists():
		return "Give each response an id, and either a result or an error object. " +
			"A handler that returns nothing leaves the result out."
	case m.Record.HTTP == nil:
		return "Write logs and banners to stderr. Use stdout only for messages, one per line. " +
			"Look for a print or console.log, also in libraries."
	case strings.HasPrefix(strings.TrimSpace(m.Record.Text), "<"):
		return "This is a web page, so check the URL. A gateway may also have answered with its own page."
	}
	return "Answer with one JSON-RPC message as application/json, or with events as text/event-stream."
}

// firstInvalidByte returns a sentence on where a text stops being UTF-8, or "" if it never does.
func firstInvalidByte(text string) string {
	for offset, char := range text {
		if char == utf8.RuneError && !strings.HasPrefix(text[offset:], "\uFFFD") {
			return fmt.Sprintf(" The first invalid byte is 0x%02X, at offset %d.", text[offset], offset)
		}
	}
	return ""
}
