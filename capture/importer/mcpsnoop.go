package importer

import (
	"bufio"
	"cmp"
	"net/http"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var mcpsnoopFormat = format{
	name:       "mcpsnoop log",
	accepted:   "mcpsnoop's JSON Lines",
	recognises: anyObject("session_id", "seq", "direction"),
	read:       readMcpsnoop,
}

// mcpsnoopSession is one of a log's sessions.
type mcpsnoopSession struct {
	conv    *converter
	latest  *stream
	sockets map[string]*socket // by conn_id, which is a TCP connection rather than a client
	seq     int
	gap     *queuedFrame
	missing int // lines that the gap stands for
}

type socket struct {
	stream   *stream
	exchange int
}

func readMcpsnoop(text *bufio.Reader, conv *converter) error {
	sessions := map[string]*mcpsnoopSession{}
	entryOf := func(line string) rawjson.Object { return objectWith(line, "session_id", "direction") }
	for line := range logLines(text, func(line string) bool { return entryOf(line) != nil }) {
		entry := entryOf(line)
		if entry == nil {
			if strings.HasPrefix(strings.TrimLeft(line, indentation), "{") || containsMessage(line) {
				conv.markCut()
			}
			continue
		}
		id := content(entry.Get("session_id"))
		if sessions[id] == nil {
			sessions[strings.Clone(id)] = &mcpsnoopSession{conv: conv, latest: conv.newStream(), sockets: map[string]*socket{}}
		}
		conv.setTime(timestamp(entry.Get("ts")))
		conv.addServerName(entry.Get("server_label").Text())
		conv.header.Transport = cmp.Or(conv.header.Transport, entry.Get("transport").Text())
		sessions[id].checkSequence(number(entry.Get("seq")))
		sessions[id].read(entry)
	}
	return nil
}

// checkSequence marks dropped lines, and takes the mark back if they were only late.
func (s *mcpsnoopSession) checkSequence(seq int) {
	switch {
	case seq == 0: // The line does not say, so it is taken for the next.
		seq = s.seq + 1
	case seq > s.seq+1:
		s.gap = s.latest.addGap()
		s.missing = seq - s.seq - 1
	case seq < s.seq && s.gap != nil:
		s.missing--
		s.gap.dropped = s.missing <= 0
	}
	s.seq = max(s.seq, seq)
}

func (s *mcpsnoopSession) read(entry rawjson.Object) {
	body := cmp.Or(content(entry.Get("text")), string(entry.Get("raw")))
	if isSet(entry.Get("raw")) {
		body = string(entry.Get("raw"))
	}
	if body == "" && containsMessage(string(entry.Value())) {
		s.latest.markUnread(unreadLine)
		return
	}
	switch strings.ToLower(entry.Get("direction").Text()) {
	case "meta":
		if command := s.conv.secrets.Command(entry.Get("raw").Get("command").Texts()); s.conv.header.Command == nil {
			s.conv.header.Command = command
		}
	case "stderr":
		s.latest.addStderr(body)
	case "c2s":
		s.message(capture.Body(capture.Client, body), entry)
	case "s2c":
		s.message(capture.Body(capture.Server, body), entry)
	default:
		if body != "" {
			s.latest.markUnread(unreadLine)
		}
	}
}

func (s *mcpsnoopSession) message(frame capture.Frame, entry rawjson.Object) {
	frame.Redacted = entry.Get("redacted").IsTrue()
	to := s.latest
	if entry.Get("transport").Text() == "http" {
		socket := s.socket(content(entry.Get("conn_id")), frame)
		// A request's headers are left out: the log keeps only some, and the rest would seem to be missing.
		to = socket.stream
		frame.HTTP = &capture.HTTP{Status: number(entry.Get("status"))}
		if frame.From == capture.Client {
			socket.exchange = s.conv.nextExchange()
			frame.HTTP.Method = "POST"
		}
		if frame.From == capture.Client || !frame.Msg.Get("id").Exists() || frame.HTTP.Status >= http.StatusMultipleChoices {
			frame.HTTP.Exchange = socket.exchange
		}
		if challenge := entry.Get("auth_challenge").Text(); challenge != "" {
			frame.HTTP.Headers = map[string]string{"Www-Authenticate": challenge}
		}
	}
	if entry.Get("truncated").IsTrue() {
		to.addPartial(frame, parsePartial(frame.Content(), ""))
	} else {
		to.add(frame)
	}
}

// socket takes a new TCP connection for the latest client's, unless its first request shows that it is another's.
func (s *mcpsnoopSession) socket(id string, first capture.Frame) *socket {
	if s.sockets[id] == nil {
		m := envelopeOf(first.Msg)
		isRepeated := s.latest.pending.has(callKey{first.From, m.id}) || s.latest.handshakes[m.method].Exists()
		if m.isRequest() && isRepeated && !s.latest.refused {
			s.latest = s.conv.newStream()
		}
		s.sockets[strings.Clone(id)] = &socket{stream: s.latest}
	}
	return s.sockets[id]
}
