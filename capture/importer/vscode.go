package importer

import (
	"bufio"
	"cmp"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var vscodeFormat = format{
	name:     "VS Code log",
	accepted: "VS Code's output for a server",
	recognises: anyLine(editorPrefix +
		`(\[(editor -> server|server -> editor|server stderr)\] |Connection state: |` +
		`Failed to parse message: |Discovered \d+ tools|Waiting for server to respond|Server exited before responding|` +
		`\d{3} status sending message|[^ -~]+: [^ -~]+ spawn )`),
	read: readVSCode,
}

// editorPrefix starts each entry in the logs of VS Code and its descendants.
// A pasted log has often lost its first character.
const editorPrefix = `^\x60?(\d{3,4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+) \[(\w+)\] `

var editorStamp = lazy.Regexp(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d([.,]\d+)?`)

// editorTime reads a time that names no zone. It gives the zero time for one that is damaged.
func editorTime(stamp string) time.Time {
	moment, _ := time.ParseInLocation(time.DateTime, stamp, time.Local)
	return moment
}

var (
	vscodeEntry = lazy.Regexp(editorPrefix +
		`(\[editor -> server\] |\[server -> editor\] |\[server stderr\] ?|` +
		`Failed to parse message: |Starting server |Connection state: |Fetching |Fetched )?`)
	// The mark of a message, also in a line that is no entry: one with another date, say.
	vscodeMessage = lazy.Regexp(`(?i)\[(editor.->.server|server.->.editor)\]`)
	vscodeExit    = lazy.Regexp(`Process exited with code (\d+)`)
	vscodeOverURL = lazy.Regexp(`^\d{3} status (sending message|connecting) to `)
	vscodeWorks   = lazy.Regexp(`^Discovered \d+ tools`)
	// VS Code's own errors. The server's log notifications are printed among them, at any level.
	vscodeError = lazy.Regexp(`^(Waiting for server to respond to|Server exited before responding|` +
		`(Error: )?MPC -?\d+: |Failed to set MCP server log level|Error reading (from async|SSE) stream|` +
		`\d+ tools? ha(ve|s) invalid JSON schemas?|Tool \S+ (has invalid|failed validation)|` +
		`[^ -~]+: [^ -~]+ spawn )`) // the state, in another language
)

type vscodeLog struct {
	stream   *stream
	fetching []int // the exchanges that await a status
}

func readVSCode(text *bufio.Reader, conv *converter) error {
	log := vscodeLog{stream: conv.newStream()}
	inStderr := false
	for line := range logLines(text, startsWith(vscodeEntry)) {
		groups, rest := cutPrefix(vscodeEntry, line)
		if (groups == nil || groups[3] == "") && strings.Contains(line, "->") && vscodeMessage().MatchString(line) {
			log.stream.markUnread(unreadLine)
		}
		if groups == nil {
			if inStderr {
				log.stream.addServerOutput(line)
			} else {
				log.stream.continueError(line)
			}
			continue
		}
		conv.setTime(editorTime(groups[1]))
		lead := strings.TrimSpace(groups[3])
		inStderr = lead == "[server stderr]"
		if !inStderr {
			log.stream.openError = nil
		}
		log.read(groups[2], lead, strings.TrimRight(rest, " \t"))
	}
	return conv.requireEvidence("VS Code", "VS Code logs the messages at the level Debug or Trace. "+
		"Set the level with the gear icon of the Output panel and restart the server, or "+howToRecord)
}

func (l *vscodeLog) read(level, lead, rest string) {
	switch lead {
	case "[editor -> server]":
		l.stream.addLogged(capture.Client, rest)
	case "[server -> editor]":
		l.stream.addLogged(capture.Server, rest)
	case "[server stderr]":
		l.stream.useTransport("stdio")
		l.stream.addServerOutput(rest)
	case "Failed to parse message:":
		l.unparsed(rest)
	case "Starting server":
		if !strings.HasSuffix(rest, " extension host") {
			l.stream.conv.addServerName(rest)
			l.stream.restart()
			l.fetching = nil
		}
	case "Connection state:":
		l.state(rest)
	case "Fetching", "Fetched":
		l.fetch(lead == "Fetching", rest)
	default:
		l.remark(level, rest)
	}
}

func (l *vscodeLog) unparsed(logged string) {
	text := logged
	if quoted, _ := rawjson.Parse(logged); quoted.IsString() {
		text = quoted.Text()
	}
	switch {
	case strings.TrimSpace(text) == "": // Healthy HTTP servers cause empty ones.
		return
	case l.stream.overHTTP:
		l.stream.addError("Failed to parse message: " + logged)
	default:
		l.stream.addNoise(strings.TrimRight(text, "\r\n"))
	}
}

func (l *vscodeLog) remark(level, text string) {
	switch {
	case vscodeOverURL().MatchString(text):
		l.stream.useTransport("http")
		if strings.Contains(text, "will attempt to fall back") || strings.Contains(text, "async notifications") {
			l.stream.addNote(text)
		} else {
			l.stream.addError(text)
		}
	case vscodeWorks().MatchString(text):
		l.stream.addConnected()
	case vscodeError().MatchString(text):
		l.stream.addError(text)
	case level == "error":
		l.stream.addNote(text)
	}
}

func (l *vscodeLog) state(state string) {
	// After an exit, the rules would take a server whose answers are not logged for one that never answered.
	answersAreHidden := l.stream.hasAnswered && !l.stream.hasMessages
	if exit := vscodeExit().FindStringSubmatch(state); exit != nil && (!answersAreHidden || exit[1] == "0") {
		l.stream.end(capture.Frame{Event: capture.Exit, Code: rawjson.Value(exit[1]).Int()})
	} else if reason, failed := strings.CutPrefix(state, "Error"); failed {
		l.stream.addError(reason)
	} else if state == "Stopped" {
		l.stream.end(capture.Frame{Event: capture.Close})
	}
}

// fetch adds an HTTP request or status that the level Trace shows. It adds no message: the log has the messages on
// other lines, and does not say which status belongs to which.
func (l *vscodeLog) fetch(isRequest bool, rest string) {
	address, _, _ := strings.Cut(rest, " ")
	_, object, _ := strings.Cut(rest, " {")
	details, _ := leadingJSON("{" + object)
	details, _ = rawjson.Parse(string(details))
	exchange := &capture.HTTP{Headers: headersOf(details.Get("headers"))}
	switch {
	case isRequest && details.Exists():
		exchange.Exchange = l.stream.conv.nextExchange()
		exchange.Method = cmp.Or(details.Get("method").Text(), "GET")
		exchange.URL = address
		l.stream.useTransport("http")
		l.stream.conv.header.URL = cmp.Or(l.stream.conv.header.URL, address)
		l.fetching = append(l.fetching, exchange.Exchange)
		l.stream.put(capture.Frame{From: capture.Client, HTTP: exchange})
	case number(details.Get("status")) != 0:
		exchange.Status = number(details.Get("status"))
		if len(l.fetching) == 1 {
			exchange.Exchange = l.fetching[0]
		}
		if len(l.fetching) > 0 {
			l.fetching = l.fetching[1:]
			clear(l.fetching) // Of several that overlap, none can be told from the others.
		}
		l.stream.put(capture.Frame{From: capture.Server, HTTP: exchange})
	}
}
