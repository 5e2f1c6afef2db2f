package decode

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Split returns the messages of a frame, with only what can be told from the frame alone.
func Split(frame *capture.Frame) []*Message {
	if frame.Msg.IsArray() && frame.Msg.Len() > 0 && !signingIn(frame) {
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
	case frame.Event == "" && frame.From == capture.Stderr:
		m.Kind = Stderr
	case frame.Event != "", frame.From != capture.Client && frame.From != capture.Server:
		m.Kind = Event
	case signingIn(frame), isErrorPage(m):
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

func signingIn(frame *capture.Frame) bool { return frame.HTTP != nil && frame.HTTP.OAuth != "" }

// isErrorPage tells a gateway's or a framework's JSON, which may have an error, a method or an id too, from JSON-RPC.
func isErrorPage(m *Message) bool {
	return m.Status() >= http.StatusBadRequest && !m.Raw.Get("jsonrpc").Exists()
}

// excused reports whether a frame need not hold a message.
func excused(frame *capture.Frame) bool {
	if web := frame.HTTP; web != nil && (web.Event != "" || web.Status > http.StatusOK) {
		return true
	}
	return strings.TrimSpace(frame.Content()) == ""
}

func (m *Message) readEnvelope() {
	envelope := m.Raw.Object()
	method, result, failure := envelope.Get("method"), envelope.Get("result"), envelope.Get("error")
	m.ID = envelope.Get("id")
	addressed := m.ID.Exists() || envelope.Get("jsonrpc").Exists()
	switch {
	case method.IsString() && m.ID.Exists():
		m.Kind = Request
	case method.IsString():
		m.Kind = Notification
	case failure.IsObject() && addressed:
		m.Kind = Error
	case result.Exists() && addressed:
		m.Kind = Result
	default:
		m.Kind, m.Flaw = Noise, "is JSON, but no request, notification or response"
		return
	}
	body := envelope.Get(m.bodyKey())
	m.Method, m.Body = method.Text(), body.Object()
	m.Meta = m.Body.Get("_meta").Object()
	m.Flaw = m.flawIn(envelope, body)
}

func (m *Message) flawIn(envelope rawjson.Object, body rawjson.Value) string {
	hasID := m.ID.IsString() || m.ID.Kind() == rawjson.KindNumber
	wellFormedError := m.Body.Get("code").Kind() == rawjson.KindNumber && m.Body.Get("message").IsString()
	switch {
	case envelope.Get("jsonrpc").Text() != "2.0":
		return `lacks "jsonrpc":"2.0"`
	case envelope.Get("result").Exists() && envelope.Get("error").Exists():
		return "has both a result and an error"
	case (m.Kind == Request || m.Kind == Result) && !hasID:
		return "has no string or number for an id"
	case m.Record.Bodiless:
	case m.Kind == Error && !wellFormedError:
		return "has an error without a numeric code and a message"
	case body.Exists() && !body.IsObject():
		return "has " + m.bodyKey() + " of type " + string(body.Kind()) + ", where MCP requires an object"
	}
	return ""
}
