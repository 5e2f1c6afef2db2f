package decode

import (
	"net/http"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Sent is a request or a notification, without its body.
type Sent struct {
	Location
	Title string // its method, and what it names

	exchange int
}

// sender is what one side has sent that can explain a response without a request, or a request without a response.
type sender struct {
	notification *Sent // its latest, until the peer answers a later request
	lastGarbled  int   // the frame of its latest line that holds a response, or part of one, and is of no use
}

func (c *Connection) sender(side capture.Source) *sender {
	if side == capture.Client {
		return &c.fromClient
	}
	return &c.fromServer
}

var partOfResponse = lazy.Regexp(`["']result["']\s*:|jsonrpc.*["']error["']\s*:|^\s+"error"\s*:|` +
	`^Content-Length: *\d+\s*$`)

// noteStrays finds the notification that a response answers, and the responses that could not be read.
func (c *Connection) noteStrays(m *Message) {
	own := c.sender(m.From)
	peer := c.sender(m.From.Peer())
	switch {
	case m.Kind == Notification:
		own.notification = &Sent{Location: m.Location, Title: boundedCopy(m.Method), exchange: exchangeOf(m)}
	case m.Kind == Noise:
		own.notification = nil
		if !m.Raw.Exists() && partOfResponse().MatchString(m.Record.Text) {
			own.lastGarbled = m.Frame
		}
	case m.Kind == Result && m.Call == nil && !m.HasID() && len(m.Body) > 0:
		own.lastGarbled = m.Frame
	case !m.IsResponse() || peer.notification == nil:
		return
	case m.Call != nil && m.Call.Frame > peer.notification.Frame:
		peer.notification = nil
	case m.Call == nil && c.answers(m, peer.notification):
		m.Notification = peer.notification
	}
}

func exchangeOf(m *Message) int {
	if m.Record.HTTP == nil {
		return 0
	}
	return m.Record.HTTP.Exchange
}

// answers reports whether a response that matches no request is meant for a notification.
func (c *Connection) answers(m *Message, notification *Sent) bool {
	if m.Method != "" || m.Status() >= http.StatusBadRequest || m.Code() == mcp.CodeParseError {
		return false
	}
	if m.From == capture.Server && notification.exchange != 0 && !c.OnSSE {
		return exchangeOf(m) == notification.exchange
	}
	if m.Kind == Error && strings.Contains(m.Body.Get("message").Text(), notification.Title) {
		return true
	}
	saysNothing := m.Kind == Result && len(m.Body) == 0 || m.Code() == mcp.CodeMethodNotFound
	nothingIsAsked := c.calls.pending.count == 0
	if m.HasID() {
		return saysNothing && nothingIsAsked
	}
	return saysNothing || nothingIsAsked
}

// HasID reports whether e has an id other than null.
func (e *Envelope) HasID() bool { return e.ID.Exists() && e.ID.Kind() != rawjson.KindNull }

// AnswerWasGarbled reports whether a line after a call held part of a response, and could not be read.
func (c *Connection) AnswerWasGarbled(call *Call) bool {
	return c.sender(call.From.Peer()).lastGarbled > call.Frame
}
