package decode

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Call is a request, and how it ended.
type Call struct {
	Location
	Time    time.Duration
	From    capture.Source
	ID      rawjson.Value
	Method  string
	Name    string // the tool, prompt, resource or task
	Era     mcp.Era
	Version string
	Client  *Declaration   // the client's capabilities for this request; nil if unknown
	Uses    []ExtensionUse // the extensions that the request uses

	ParamsHash uint64        // equal for the client's requests that ask the same
	Cursor     rawjson.Value // the page that it asks for; empty for the first

	Progressed bool // a progress notification came for it
	Cancelled  *Cancellation
	Failure    *Failure // set once a client's call has failed
	Dropped    bool     // it is Cancelled, or has failed, only for as long as its stream is not resumed
	Reply      Reply
	Task       *Task // the one that its result created

	rootRow        int  // see Message.RootRow
	inSession      bool // it carried a session id, or may have where headers were not recorded
	key            callKey
	token          callKey   // its progressToken
	exch           *exchange // the HTTP request that carried it
	earlier, later *Call     // its neighbours in the ring of the calls that wait with its id; nil if it does not wait
	shadowed       bool      // a handshake's result took its id, so no answer is to be expected
}

// Cancellation is the message or event that cancelled a call.
type Cancellation struct {
	Location
	After  time.Duration // since the request
	Reason string
}

// Reply is what ended a call: a response, an HTTP error or a failure of the transport. Its Frame is 0 until then.
type Reply struct {
	Location
	Kind     Kind
	After    time.Duration // since the request
	Code     int           // of a JSON-RPC error
	Status   int           // of the HTTP response
	Redirect string        // the Location header of a redirect
	Text     string        // the start of what was said, unless it is a result
}

// Answered reports whether anything has ended the call.
func (c *Call) Answered() bool { return c.Reply.Frame != 0 }

// AnsweredAt returns the time of the Reply.
func (c *Call) AnsweredAt() time.Duration { return c.Time + c.Reply.After }

// Recovered reports whether the call failed, and the same request later got a result.
func (c *Call) Recovered() bool { return c.Failure != nil && c.Failure.Recovered }

// Opens reports whether the call is one of the two that open a conversation.
func (c *Call) Opens() bool { return c.Method == mcp.Initialize || c.Method == mcp.Discover }

// Lists reports whether the call asks for a page of tools, resources, templates or prompts.
func (c *Call) Lists() bool {
	_, lists := mcp.ListingOf(c.Method)
	return lists
}

// ReadsView reports whether the call asks for an App's view.
func (c *Call) ReadsView() bool { return c.Method == mcp.ReadResource && mcp.IsView(c.Name) }

// Unauthorized reports whether the call was refused for its credentials.
func (c *Call) Unauthorized() bool {
	return c.Reply.Status == http.StatusUnauthorized || c.Reply.Status == http.StatusForbidden
}

// LostSession reports whether the server refused the call because it does not know the session.
// The specification asks for 404; many servers answer 400 and say so in words.
func (c *Call) LostSession() bool {
	if c.Era == mcp.EraModern || c.Opens() || c.Reply.Code == mcp.CodeMethodNotFound {
		return false
	}
	said := strings.ToLower(c.Reply.Text)
	namesSession := strings.Contains(said, "session")
	if c.Reply.Status == http.StatusNotFound {
		return c.inSession || namesSession
	}
	// The TypeScript SDK says this from a new transport, which knows no session.
	startedAnew := c.inSession && strings.Contains(said, "server not initialized")
	return c.Reply.Status == http.StatusBadRequest && (namesSession || startedAnew)
}

// cancelledBy notes the message or event that cancelled the call.
func (c *Call) cancelledBy(m *Message) {
	reason := cmp.Or(m.Body.Get("reason").Text(), m.Record.Text)
	c.Cancelled = &Cancellation{Location: m.Location, After: m.Record.Time - c.Time, Reason: boundedCopy(reason)}
	m.About = c
}

// Title names the call for a sentence.
func (c *Call) Title() string { return strings.TrimSpace(c.Method + " " + c.Name) }

// Streams reports whether the call is a subscription, which lasts until one side ends it.
func (c *Call) Streams() bool {
	isStream := func(use ExtensionUse) bool { return use.Method != nil && use.Method.Stream }
	return c.Method == mcp.Listen || slices.ContainsFunc(c.Uses, isStream)
}
