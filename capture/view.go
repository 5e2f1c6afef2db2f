package capture

import (
	"encoding/json"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// The events of an App's view. Each has one of the payloads below as its Msg, no sender, and the Conn of the MCP
// connection that serves the view. None of them is MCP traffic. One view runs at a time on a connection, so an event
// belongs to the latest ViewStart.
const (
	ViewStart     Event = "view-start"
	ViewMessage   Event = "view-message"
	ViewConsole   Event = "view-console"
	ViewException Event = "view-exception"
	ViewViolation Event = "view-violation"
	ViewLoadFail  Event = "view-load-fail"
	ViewConsent   Event = "view-consent"
	ViewSettle    Event = "view-settle"
	ViewPicture   Event = "view-picture"
	ViewEnd       Event = "view-end"
)

// ViewPayload is the content of a view's event.
type ViewPayload interface{ event() Event }

// StartPayload says that the host began to load a view. A reload starts another.
type StartPayload struct {
	Tool     string `json:"tool"`
	URI      string `json:"uri"`
	Policy   string `json:"policy"`          // the Content-Security-Policy in force
	Allow    string `json:"allow,omitempty"` // the frame's allow attribute
	Browser  string `json:"browser"`         // its User-Agent
	Headless bool   `json:"headless,omitempty"`
	// Unsandboxed is set where mcparley had to start the browser without the browser's own sandbox.
	Unsandboxed bool `json:"unsandboxed,omitempty"`
}

// ViewParty is a side of the conversation between a view and its host.
type ViewParty string

// The two sides.
const (
	View ViewParty = "view"
	Host ViewParty = "host"
)

// Refusal is why the host did not do what a view asked.
type Refusal string

// The refusals. An error response without one came from the server, or from the way to it.
const (
	RefusedMethod      Refusal = "unknown-method"
	RefusedParams      Refusal = "invalid-params"
	RefusedUnknownTool Refusal = "unknown-tool"
	RefusedVisibility  Refusal = "visibility"
)

// MessagePayload is one postMessage. What a view sends may be any JSON value.
type MessagePayload struct {
	From    ViewParty     `json:"from"`
	Message rawjson.Value `json:"message"`
	Refusal Refusal       `json:"refusal,omitempty"` // on the host's own error response
}

// ConsolePayload is one line of the view's console.
type ConsolePayload struct {
	Level string `json:"level"` // debug, log, info, warn or error
	Text  string `json:"text"`
}

// ExceptionPayload is an exception, or a promise's rejection, that the view did not handle.
type ExceptionPayload struct {
	Message   string `json:"message"`
	Stack     string `json:"stack,omitempty"`
	Rejection bool   `json:"rejection,omitempty"`
	// Muted is set where the browser withheld the message, as it does for a script from another origin that has no
	// crossorigin attribute. A headless run records that exception again, in full.
	Muted bool `json:"muted,omitempty"`
}

// ViolationPayload is something that a Content Security Policy blocked.
type ViolationPayload struct {
	Directive string `json:"directive"` // such as script-src-elem
	// Blocked is a URL, perhaps cut to its origin; or a word: eval, wasm-eval, inline, data or blob.
	Blocked string `json:"blocked"`
	// OwnPolicy is set where the policy is one in the view's own <meta>, and not the host's.
	OwnPolicy bool `json:"own_policy,omitempty"`
}

// IsEval reports whether the view tried to run a string as code. Libraries try that to learn whether they may, and
// the official SDK's does so on each start. Where the view depends on it, an exception follows.
func (v ViolationPayload) IsEval() bool { return v.Blocked == "eval" }

// LoadFailPayload is a load that the host's policy allowed, and that failed.
type LoadFailPayload struct {
	Kind     string `json:"kind"` // a csp.Kind, or empty
	URL      string `json:"url"`
	Relative bool   `json:"relative,omitempty"` // the view wrote a relative URL; URL is the path that it led to
	Status   int    `json:"status,omitempty"`   // of the HTTP response, where the browser tells it
	Error    string `json:"error,omitempty"`
}

// ConsentPayload is the decision on a link, a message or model context from the view.
type ConsentPayload struct {
	Method string        `json:"method"`
	ID     rawjson.Value `json:"id"` // of the view's request
	Agreed bool          `json:"agreed"`
	Asked  bool          `json:"asked"` // a headless run has nobody to ask
}

// SettlePayload says that the view has had its time to start and to draw. Only after it is an absence evidence.
type SettlePayload struct {
	Busy     bool   `json:"busy,omitempty"` // the view was still changing or loading when its time ran out
	Text     string `json:"text"`           // the start of its visible text
	Graphics int    `json:"graphics"`       // its visible images, controls and painted boxes
}

// IsEmpty reports whether the view's document shows nothing. A picture, where there is one, knows better.
func (s SettlePayload) IsEmpty() bool { return s.Text == "" && s.Graphics == 0 }

// PicturePayload is a screenshot of the settled view. Only a headless run has one.
type PicturePayload struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Blank  bool   `json:"blank"` // it is all one colour
	PNG    []byte `json:"png"`
}

// EndReason is why a view was removed.
type EndReason string

// The reasons. The last three are limits that the view broke.
const (
	EndClosed    EndReason = "closed" // the run was over
	EndReloaded  EndReason = "reloaded"
	EndRequested EndReason = "requested" // the view asked for its teardown
	EndPageGone  EndReason = "page-gone" // the host's page was closed, refreshed or opened elsewhere
	EndSpinning  EndReason = "spinning"
	EndFlooding  EndReason = "flooding"
	EndOversized EndReason = "oversized"
)

// EndPayload says that the view was removed.
type EndPayload struct {
	Reason EndReason `json:"reason"`
	Detail string    `json:"detail,omitempty"` // for a limit, a sentence with its number
}

func (StartPayload) event() Event     { return ViewStart }
func (MessagePayload) event() Event   { return ViewMessage }
func (ConsolePayload) event() Event   { return ViewConsole }
func (ExceptionPayload) event() Event { return ViewException }
func (ViolationPayload) event() Event { return ViewViolation }
func (LoadFailPayload) event() Event  { return ViewLoadFail }
func (ConsentPayload) event() Event   { return ViewConsent }
func (SettlePayload) event() Event    { return ViewSettle }
func (PicturePayload) event() Event   { return ViewPicture }
func (EndPayload) event() Event       { return ViewEnd }

var viewPayloads = map[Event]func(rawjson.Value) (ViewPayload, error){
	ViewStart:     parsePayload[StartPayload],
	ViewMessage:   parsePayload[MessagePayload],
	ViewConsole:   parsePayload[ConsolePayload],
	ViewException: parsePayload[ExceptionPayload],
	ViewViolation: parsePayload[ViolationPayload],
	ViewLoadFail:  parsePayload[LoadFailPayload],
	ViewConsent:   parsePayload[ConsentPayload],
	ViewSettle:    parsePayload[SettlePayload],
	ViewPicture:   parsePayload[PicturePayload],
	ViewEnd:       parsePayload[EndPayload],
}

func parsePayload[P ViewPayload](content rawjson.Value) (ViewPayload, error) {
	var payload P
	err := json.Unmarshal([]byte(content), &payload)
	return payload, err
}

// IsView reports whether an event is one of a view's.
func (e Event) IsView() bool { return e != "" && viewPayloads[e] != nil }

// ViewFrame returns the frame that records a payload.
func ViewFrame(conn int, payload ViewPayload) Frame {
	return Frame{Conn: conn, Event: payload.event(), Msg: rawjson.Marshal(payload)}
}

// ViewPayload returns the content of a view's event, for a type switch. For any other frame it returns nil.
func (f Frame) ViewPayload() (ViewPayload, error) {
	if !f.Event.IsView() {
		return nil, nil
	}
	return viewPayloads[f.Event](f.Msg)
}
