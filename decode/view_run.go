package decode

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Limits on what is remembered of views.
const (
	maxRuns      = 1_000 // on one connection
	maxRunEvents = 100   // distinct ones of each kind, in one run
	maxRunText   = 2_000 // bytes of a stack or a URL
)

// ViewRun is one load of an App's view: a conversation between the view and its host, inside an MCP connection.
// A copy is not changed by later events.
type ViewRun struct {
	Location // of its view-start
	Tool     string
	URI      string
	Document *ViewDocument // what was loaded; nil if the capture lacks the read
	LastRow  int           // the row of its latest event

	App, Host *ViewSide // ui/initialize and its result; nil until each has come
	Confirmed *Location // the view's ui/notifications/initialized
	Garbled   bool      // the view tried a step of the handshake in a form that hosts do not take
	Mode      string    // the display mode, as the host last stated it
	Input     *Location // the tool's arguments, as the host sent them
	Result    *Location // the tool's result, unless that is an error
	Size      *Location // the view's latest report of its size

	Exceptions   []Seen[capture.ExceptionPayload]
	Violations   []Seen[capture.ViolationPayload]
	FailedLoads  []Seen[capture.LoadFailPayload]
	Refusals     []Seen[string] // the messages of the errors that the host itself answered with
	ConsoleError string         // the first

	Settled *Location // only from here on is an absence evidence
	Blank   bool      // it showed nothing when it settled, and has had no reason to draw since
	Picture *Location
	End     *Seen[capture.EndPayload]

	pending map[callKey]*Call
}

// Seen is something that happened in a run, with the first place that shows it.
type Seen[T comparable] struct {
	Location
	What T
}

// ViewSide is what a view or its host states in their handshake.
type ViewSide struct {
	Location      // of appCapabilities or hostCapabilities
	Name, Version string
	Protocol      string // the version of Apps
	Capabilities  rawjson.Value
	Modes         []string // the display modes that the view supports, or that the host offers; nil if unstated
	ModesAt       Location
}

func newViewRun(m *Message, start capture.StartPayload) *ViewRun {
	uri := boundedCopy(start.URI)
	return &ViewRun{
		Location: m.Location, Tool: boundedCopy(start.Tool), URI: uri, Document: m.Conn.Documents[uri],
		pending: map[callKey]*Call{},
	}
}

// Unanswered returns the requests that await a response, in order.
func (r *ViewRun) Unanswered() []*Call {
	return slices.SortedFunc(maps.Values(r.pending), func(a, b *Call) int { return cmp.Compare(a.Frame, b.Frame) })
}

func (r *ViewRun) observe(m *Message) {
	r.LastRow = max(r.LastRow, m.Row)
	at := m.Location
	switch payload := m.View.(type) {
	case capture.MessagePayload:
		r.pair(m)
		r.readMessage(m.Posted)
		if payload.Refusal != "" {
			r.Refusals = addSeen(r.Refusals, m.Location, boundedCopy(m.Posted.Body.Get("message").Text()))
		}
	case capture.ConsolePayload:
		if payload.Level == "error" && r.ConsoleError == "" {
			r.ConsoleError = boundedCopy(payload.Text)
		}
	case capture.ExceptionPayload:
		payload.Message = boundedCopy(payload.Message)
		payload.Stack = boundedText(payload.Stack)
		r.Exceptions = addSeen(r.Exceptions, at, payload)
	case capture.ViolationPayload:
		payload.Blocked = boundedText(payload.Blocked)
		r.Violations = addSeen(r.Violations, at, payload)
	case capture.LoadFailPayload:
		payload.URL = boundedText(payload.URL)
		r.FailedLoads = addSeen(r.FailedLoads, at, payload)
	case capture.SettlePayload:
		r.Settled = &at
		r.Blank = payload.IsEmpty()
	case capture.PicturePayload:
		r.Picture = &at
		r.Blank = payload.Blank
	case capture.EndPayload:
		r.End = &Seen[capture.EndPayload]{at, payload}
	}
}

func addSeen[T comparable](list []Seen[T], at Location, what T) []Seen[T] {
	if len(list) >= maxRunEvents || slices.ContainsFunc(list, func(s Seen[T]) bool { return s.What == what }) {
		return list
	}
	return append(list, Seen[T]{at, what})
}

func boundedText(text string) string { return strings.Clone(words.Clip(text, maxRunText)) }

// pair opens a call for a request, and gives a response its request's call, method and row.
func (r *ViewRun) pair(m *Message) {
	posted := m.Posted
	switch {
	case posted.Kind == Request:
		m.ViewCall = &Call{
			Location: m.Location, Time: m.Record.Time, From: m.From, ID: posted.ID.Clone(),
			Method: boundedCopy(posted.Method), Name: boundedCopy(posted.Subject()),
		}
		if len(r.pending) < maxPending {
			r.pending[keyOf(m.From, m.ViewCall.ID)] = m.ViewCall
		}
	case posted.IsResponse():
		key := keyOf(PeerOf(m.From), posted.ID)
		if m.ViewCall = r.pending[key]; m.ViewCall != nil {
			delete(r.pending, key)
			m.Row = m.ViewCall.Row
			posted.Row = m.Row
			posted.Method = m.ViewCall.Method
		}
	case posted.Method == mcp.Cancelled:
		key := keyOf(m.From, posted.Body.Get("requestId"))
		m.ViewCall = r.pending[key]
		delete(r.pending, key)
	}
}

func (r *ViewRun) readMessage(e *Envelope) {
	r.Garbled = r.Garbled || e.From == FromView && garblesHandshake(e)
	if !e.IsRPC() || e.Flaw != "" || e.Kind == Error {
		return
	}
	if e.From == FromView {
		r.readFromView(e)
	} else {
		r.readFromHost(e)
	}
}

func garblesHandshake(e *Envelope) bool {
	switch e.Method {
	case mcp.Initialize, mcp.Initialized:
		return true
	case mcp.UIInitialize:
		return e.Flaw != "" || e.Kind != Request
	case mcp.UIInitialized:
		return e.Flaw != "" || e.Kind != Notification
	}
	return e.IsEncodedRPC()
}

// IsEncodedRPC reports whether e is a string that holds a JSON-RPC message.
func (e *Envelope) IsEncodedRPC() bool {
	inner, err := rawjson.Parse(e.Raw.Text())
	return err == nil && inner.Get("jsonrpc").Exists()
}

func (r *ViewRun) readFromView(e *Envelope) {
	at := e.Location
	switch {
	case e.Method == mcp.UIInitialize && e.Kind == Request:
		r.App = newViewSide(e, "appInfo", "appCapabilities", "appCapabilities")
	case e.Method == mcp.UIInitialized && e.Kind == Notification:
		r.Confirmed = cmp.Or(r.Confirmed, &at)
	case e.Method == mcp.UISizeChanged:
		r.Size = &at
		r.Blank = r.Blank && r.Picture != nil
	}
}

func (r *ViewRun) readFromHost(e *Envelope) {
	at := e.Location
	switch e.Method {
	case mcp.UIInitialize:
		r.Host = newViewSide(e, "hostInfo", "hostCapabilities", "hostContext")
		r.Mode = boundedCopy(e.Body.Get("hostContext").Get("displayMode").Text())
	case mcp.UIHostContextChanged:
		r.Mode = cmp.Or(boundedCopy(e.Body.Get("displayMode").Text()), r.Mode)
	case mcp.UIRequestDisplayMode:
		r.Mode = cmp.Or(boundedCopy(e.Body.Get("mode").Text()), r.Mode)
	case mcp.UIToolInput:
		r.Input = cmp.Or(r.Input, &at)
	case mcp.UIToolResult:
		r.Blank = false
		if !e.Body.Get("isError").IsTrue() {
			r.Result = &at
		}
	}
}

func newViewSide(e *Envelope, infoKey, capabilitiesKey, modesKey string) *ViewSide {
	side := &ViewSide{
		Location: e.InBody(),
		Name:     boundedCopy(e.Body.Get(infoKey).Get("name").Text()),
		Version:  boundedCopy(e.Body.Get(infoKey).Get("version").Text()),
		Protocol: boundedCopy(e.Body.Get("protocolVersion").Text()),
		ModesAt:  e.InBody(modesKey, "availableDisplayModes"),
	}
	capabilities := e.Body.Get(capabilitiesKey)
	if capabilities.Exists() {
		side.Location = e.InBody(capabilitiesKey)
	}
	if len(capabilities) < maxCapabilities {
		side.Capabilities = capabilities.Clone()
	}
	if modes := e.Body.Get(modesKey).Get("availableDisplayModes"); len(modes) < maxRunText {
		side.Modes = modes.Clone().Texts()
	}
	return side
}
