package decode

import (
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Kind says what an Envelope is.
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

// Envelope is one JSON-RPC message, or a frame that holds none. It has only what the frame itself shows.
type Envelope struct {
	Location
	Record    *capture.Frame // the frame that holds it
	From      capture.Source
	Kind      Kind
	Flaw      string // how it breaks JSON-RPC, or why it is Unreadable
	ExtraKey  string // its first member that JSON-RPC does not define
	PastLimit bool   // it is Unreadable because it is too long or too deep, and not because it is damaged

	Raw    rawjson.Value // the whole message; a frame's Msg, or an item of it
	ID     rawjson.Value
	Method string         // a response has none until it is paired with its request
	Body   rawjson.Object // params, result or error
	Meta   rawjson.Object // the body's _meta
	// LoneText says that a result's content is one text block and nothing else, which spares a walk of the content.
	LoneText bool

	subject    string
	resultType string
	paramsHash uint64       // of a request; see Call
	shape      shapeVerdict // the latest
}

// Subject returns the tool, prompt, resource or task that e names.
func (e *Envelope) Subject() string { return e.subject }

// IsResponse reports whether e is a result or an error.
func (e *Envelope) IsResponse() bool { return e.Kind == Result || e.Kind == Error }

// IsRPC reports whether e is a JSON-RPC message.
func (e *Envelope) IsRPC() bool { return e.Kind <= Error }

// Code returns an error's code, and 0 for any other message.
func (e *Envelope) Code() int {
	if e.Kind != Error {
		return 0
	}
	return e.Body.Get("code").Int()
}

// Status returns the status of the HTTP response that brought e, and 0 if none did.
func (e *Envelope) Status() int {
	if e.Record.HTTP == nil {
		return 0
	}
	return e.Record.HTTP.Status
}

// ResultType returns a result's resultType, and "" if it has none.
func (e *Envelope) ResultType() string { return e.resultType }

// IsFinal reports whether e is an error or a result that ends its call,
// as opposed to asking for input or handing over a task.
func (e *Envelope) IsFinal() bool {
	return e.IsResponse() && (e.resultType == "" || e.resultType == mcp.Complete)
}

// IsSignIn reports whether e is a step of a sign-in, as opposed to MCP traffic.
func (e *Envelope) IsSignIn() bool { return signingIn(e.Record) }

// InBody returns a location inside the params, result or error.
func (e *Envelope) InBody(keys ...string) Location { return e.Join(e.bodyPointer()).To(keys...) }

// Nearest returns a location in e's frame, or the closest one above it if the frame has no value there.
func (e *Envelope) Nearest(l Location) Location {
	for l.Pointer != "" && !e.Record.Msg.At(l.Pointer).Exists() {
		l.Pointer = l.Pointer[:max(0, strings.LastIndexByte(string(l.Pointer), '/'))]
	}
	return l
}

// InRefusal returns the location of an error, or that of an HTTP response which holds none.
func (e *Envelope) InRefusal() Location {
	if e.Kind == Error {
		return e.InBody()
	}
	return e.Location
}

func (e *Envelope) bodyKey() string { return string(e.bodyPointer()[1:]) }

func (e *Envelope) bodyPointer() rawjson.Pointer {
	switch e.Kind {
	case Result:
		return "/result"
	case Error:
		return "/error"
	}
	return "/params"
}

// Demanded returns the capabilities that a refusal says its request lacked.
func (e *Envelope) Demanded() rawjson.Value {
	const preReleaseCode = -32003
	if code := e.Code(); code == mcp.CodeMissingCapability || code == preReleaseCode {
		return e.Body.Get("data").Get("requiredCapabilities")
	}
	return ""
}
