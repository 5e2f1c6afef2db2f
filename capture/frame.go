// Package capture writes and reads captures: the files that hold the frames of a conversation.
// docs/reference/capture-format.md describes the format.
package capture

import (
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Version is the format version that this build writes, and the newest that it reads.
const Version = 1

// Header is the first line of a capture.
type Header struct {
	Version   int       `json:"mcparley"`
	Started   time.Time `json:"started"`
	Transport string    `json:"transport"` // "stdio" or "http"
	Label     string    `json:"label,omitempty"`
	Command   []string  `json:"command,omitempty"`
	URL       string    `json:"url,omitempty"`
	By        string    `json:"by,omitempty"` // the command that played the client, where mcparley did
}

// Source is where a frame came from.
type Source string

// The sources of frames.
const (
	Client Source = "client"
	Server Source = "server"
	Stderr Source = "stderr"
)

// Peer returns the other party of a conversation.
func (s Source) Peer() Source {
	if s == Client {
		return Server
	}
	return Client
}

// Event is something that happened to a connection, as opposed to something said on it.
type Event string

// The events that this build writes. Exit and Close end a connection.
const (
	Exit   Event = "exit"   // the server's process ended
	Close  Event = "close"  // the client left a server that has no process of ours
	Cancel Event = "cancel" // the client gave up an HTTP exchange
	Gap    Event = "gap"    // frames are missing here
	Fail   Event = "fail"   // the transport failed; Text says how
	Note   Event = "note"   // a remark of a converted log or of the bridge, in Text
)

// Frame is one record of a capture. At most one of Msg and Text is set.
type Frame struct {
	Number int           // counts from 1; set on reading
	Time   time.Duration // since Header.Started; set on writing
	Conn   int           // tells the connections of one file apart

	From     Source
	Msg      rawjson.Value // what was delivered, if it is JSON
	Text     string        // what was delivered otherwise; any bytes
	Original rawjson.Value // what the sender wrote, where Msg is a rewrite
	Indent   string        // space before Msg
	Ending   string        // what followed Msg or Text on its line, if not a bare "\n"
	Unended  bool          // the stream ended before a line break
	Redacted bool          // a secret in Msg or Text was masked
	Bodiless bool          // Msg is only an envelope; the source did not keep the body
	HTTP     *HTTP

	Event   Event
	Code    int    // the exit status; 128 plus the number of a fatal signal
	Signal  string // the signal that ended the process
	Stopped bool   // it was sent a signal to end it; in older captures, also if only its stdin was closed
	// EndedBy is the side that ended the conversation first, on an Exit. It is empty where that is not known.
	EndedBy Source
	// Outlived is how long the process ran on after the client had left.
	Outlived time.Duration

	Damage string // why the record could not be read; set on reading
}

// HTTP places a frame in an HTTP exchange.
type HTTP struct {
	Exchange int               `json:"exchange"` // shared by a request and all that its response carries
	Method   string            `json:"method,omitempty"`
	URL      string            `json:"url,omitempty"`
	Status   int               `json:"status,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"` // on an exchange's first frame in each direction
	Event    string            `json:"event,omitempty"`   // the type of an SSE event other than "message"
	OAuth    string            `json:"oauth,omitempty"`   // the step of a sign-in; empty for MCP traffic

	EventID        string `json:"event_id,omitempty"`        // the EventFingerprint of an SSE event's id
	RetryMS        int64  `json:"retry_ms,omitempty"`        // an SSE event's retry field
	InvalidSession bool   `json:"invalid_session,omitempty"` // the masked session id was not visible ASCII
}

// Header returns the value of a recorded header, whatever the case of its name.
func (h *HTTP) Header(name string) (value string, found bool) {
	for key, value := range h.Headers {
		if strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// Body returns the frame for a whole HTTP body or SSE event.
func Body(from Source, body string) Frame {
	message, err := rawjson.Parse(body)
	if err != nil || from == Stderr {
		return Frame{From: from, Text: body}
	}
	if strings.Contains(string(message), "\n") || strings.Contains(string(message), "\r") {
		message = rawjson.Value(strings.NewReplacer("\n", " ", "\r", " ").Replace(string(message)))
	}
	return Frame{From: from, Msg: message}
}

// Line returns the frame for one line of a stream, given with its line break if it has one.
func Line(from Source, line string) Frame {
	content, ended := strings.CutSuffix(line, "\n")
	if ended {
		content = strings.TrimSuffix(content, "\r")
	}
	frame := Body(from, content)
	length := len(content)
	if frame.Msg.Exists() {
		frame.Indent = content[:strings.IndexByte(content, frame.Msg[0])]
		length = len(frame.Indent) + len(frame.Msg)
	}
	if ending := line[length:]; ending != "\n" {
		frame.Ending = ending
	}
	frame.Unended = !ended
	return frame
}

// Content returns what the frame carried, be it JSON or not.
func (f Frame) Content() string { return string(f.Msg) + f.Text }

// Wire returns the line that a frame was made from.
func (f Frame) Wire() string {
	if f.Ending == "" && !f.Unended {
		return f.Indent + f.Content() + "\n"
	}
	return f.Indent + f.Content() + f.Ending
}
