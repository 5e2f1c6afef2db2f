package decode

import (
	"cmp"
	"container/list"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Call is a request, and how it ended.
type Call struct {
	Place
	Time    time.Duration
	From    capture.Source
	ID      rawjson.Value
	Method  string
	Name    string // the tool, prompt, resource or task
	Era     protocol.Era
	Version string
	Client  *Declaration // the client's capabilities for this request; nil if unknown
	Marks   []Mark       // the footprints in the request

	Cancelled *Place // the message or event that cancelled it
	Dropped   bool   // it is Cancelled, or has failed, only for as long as its stream is not resumed
	Reply     Reply

	story    int    // see Message.Story
	question uint64 // over HTTP, a digest of what it asks
	key      callKey
	token    callKey       // its progressToken
	web      *exchange     // the HTTP request that carried it
	queued   *list.Element // its place among the calls that wait with its id
	shadowed bool          // a handshake's result took its id, so no answer is to be expected
}

// Reply is what ended a call: a response, an HTTP error or a failure of the transport. Its Frame is 0 until then.
type Reply struct {
	Place
	Kind   Kind
	Code   int    // of a JSON-RPC error
	Status int    // of the HTTP response
	Text   string // the start of what was said, unless it is a result
}

// Answered reports whether anything has ended the call.
func (c *Call) Answered() bool { return c.Reply.Frame != 0 }

// Title names the call for a sentence.
func (c *Call) Title() string { return strings.TrimSpace(c.Method + " " + c.Name) }

// Streams reports whether the call is a subscription, which lasts until one side ends it.
func (c *Call) Streams() bool {
	return c.Method == protocol.Listen || slices.ContainsFunc(c.Marks, func(mark Mark) bool { return mark.Method != nil && mark.Method.Stream })
}

// Subject returns the tool, prompt, resource or task that a message names.
func Subject(m *Message) string {
	return cmp.Or(m.Body.Get("name").Text(), m.Body.Get("uri").Text(), m.Body.Get("taskId").Text())
}
