// Package decode turns frames into meaning: messages, exchanges, advertisements and what was negotiated.
// It does no I/O and reads no clock, and keeps no message once the next has come.
package decode

import (
	"errors"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Kind says what a Message is.
type Kind uint8

// The kinds of message.
const (
	Request Kind = iota
	Notification
	Result
	Error
	Noise      // a line or body on the protocol stream that is no message
	Stderr     // a line of the server's log
	Transport  // HTTP that carries no message: a status, a GET, an endpoint event, a blank line
	Event      // see capture.Event
	Unreadable // a damaged record, or a message past a limit
)

// Place is a piece of evidence.
type Place struct {
	Entry   int             `json:"-"` // the timeline entry; a response shares its request's
	Frame   int             `json:"frame"`
	Pointer rawjson.Pointer `json:"pointer"`
}

// To returns a place further into the same message.
func (p Place) To(keys ...string) Place {
	p.Pointer = p.Pointer.To(keys...)
	return p
}

// Join is To for steps that are already a pointer.
func (p Place) Join(rest rawjson.Pointer) Place {
	p.Pointer += rest
	return p
}

// Message is one JSON-RPC message, or a frame that holds none, with what it means in its conversation.
type Message struct {
	Place
	Record *capture.Frame
	From   capture.Source
	Kind   Kind
	Flaw   string // how it breaks JSON-RPC, or why it is Unreadable

	Raw    rawjson.Value
	ID     rawjson.Value
	Method string         // for a response, its request's
	Body   rawjson.Object // params, result or error
	Meta   rawjson.Object // the body's _meta

	Conn     *Connection
	Call     *Call // what this request opens, or what this response, status or event ends
	Concerns *Call // the request that this notification reports on, or whose id this request takes again
	Story    int   // the entry that began the call which this message carries on; else its own

	Declared   *Declaration    // the capabilities that it states
	Replaces   *Declaration    // what the server stated before, if that was different
	Fresh      bool            // they were not stated in these words before
	Advertises []Advertisement // those of its advertisements that were not made before
	News       bool            // an advertisement first appears or changes here
	Marks      []Mark          // extensions' footprints

	Task       *Task   // the task that it is about
	TaskReport *Report // what it says of that task's state
}

// IsResponse reports whether m is a result or an error.
func (m *Message) IsResponse() bool { return m.Kind == Result || m.Kind == Error }

// IsRPC reports whether m is a JSON-RPC message.
func (m *Message) IsRPC() bool { return m.Kind <= Error }

// Code returns an error's code, and 0 for any other message.
func (m *Message) Code() int {
	if m.Kind != Error {
		return 0
	}
	return m.Body.Get("code").Int()
}

// ResultType returns a result's resultType, and "" if it has none.
func (m *Message) ResultType() string {
	if m.Kind != Result {
		return ""
	}
	return m.Body.Get("resultType").Text()
}

// InBody returns a place inside the params, result or error.
func (m *Message) InBody(keys ...string) Place { return m.To(m.bodyKey()).To(keys...) }

func (m *Message) bodyKey() string {
	switch m.Kind {
	case Result:
		return "result"
	case Error:
		return "error"
	}
	return "params"
}

// Demanded returns the capabilities that a refusal says its request lacked.
func (m *Message) Demanded() rawjson.Value {
	const preReleaseCode = -32003
	if code := m.Code(); code == protocol.CodeMissingCapability || code == preReleaseCode {
		return m.Body.Get("data", "requiredCapabilities")
	}
	return ""
}

// Split returns the messages of a frame, with only what can be told from the frame alone.
func Split(frame *capture.Frame) []*Message {
	if frame.Msg.IsArray() && frame.Msg.Len() > 0 && (frame.HTTP == nil || frame.HTTP.OAuth == "") {
		var batch []*Message
		for index, item := range frame.Msg.Items() {
			batch = append(batch, parse(frame, item, rawjson.Pointer("/"+strconv.Itoa(index))))
		}
		return batch
	}
	return []*Message{parse(frame, frame.Msg, "")}
}

func parse(frame *capture.Frame, raw rawjson.Value, at rawjson.Pointer) *Message {
	m := &Message{Place: Place{Frame: frame.Number, Pointer: at}, Record: frame, From: frame.From, Raw: raw}
	switch {
	case frame.Damage != "":
		m.Kind, m.Flaw = Unreadable, frame.Damage
	case frame.Event != "" || frame.From != capture.Client && frame.From != capture.Server && frame.From != capture.Stderr:
		m.Kind = Event
	case frame.From == capture.Stderr:
		m.Kind = Stderr
	case frame.HTTP != nil && frame.HTTP.OAuth != "":
		m.Kind = Transport
	case raw.Exists():
		m.readEnvelope()
	default:
		m.Kind, m.Flaw = Noise, "is not JSON"
		if _, err := rawjson.Parse(frame.Text); errors.Is(err, rawjson.ErrTooDeep) {
			m.Kind, m.Flaw = Unreadable, err.Error()
		}
	}
	if m.Kind == Noise && excused(frame) {
		m.Kind, m.Flaw = Transport, ""
	}
	return m
}

// excused reports whether a frame need not hold a message.
func excused(frame *capture.Frame) bool {
	if web := frame.HTTP; web != nil && (web.Event != "" || web.Status > 200) {
		return true
	}
	return strings.TrimSpace(frame.Content()) == ""
}

func (m *Message) readEnvelope() {
	envelope := m.Raw.Object()
	method, result, failure := envelope.Get("method"), envelope.Get("result"), envelope.Get("error")
	m.ID = envelope.Get("id")
	switch {
	case method.IsString() && m.ID.Exists():
		m.Kind = Request
	case method.IsString():
		m.Kind = Notification
	case failure.IsObject() && (m.ID.Exists() || envelope.Get("jsonrpc").Exists()):
		m.Kind = Error
	case result.Exists() && (m.ID.Exists() || envelope.Get("jsonrpc").Exists()):
		m.Kind = Result
	default:
		m.Kind, m.Flaw = Noise, "is JSON, but no request, notification or response"
		return
	}
	body := envelope.Get(m.bodyKey())
	m.Method, m.Body = method.Text(), body.Object()
	m.Meta = m.Body.Get("_meta").Object()

	idKind := m.ID.Kind()
	switch {
	case envelope.Get("jsonrpc").Text() != "2.0":
		m.Flaw = `lacks "jsonrpc":"2.0"`
	case result.Exists() && failure.Exists():
		m.Flaw = "has both a result and an error"
	case (m.Kind == Request || m.Kind == Result) && idKind != rawjson.KindString && idKind != rawjson.KindNumber:
		m.Flaw = "has no string or number for an id"
	case m.Kind == Error && !m.Record.Bodiless && (m.Body.Get("code").Kind() != rawjson.KindNumber || !m.Body.Get("message").IsString()):
		m.Flaw = "has an error without a numeric code and a message"
	case body.Exists() && !body.IsObject():
		m.Flaw = "has " + m.bodyKey() + " of type " + string(body.Kind()) + ", where MCP requires an object"
	}
}
