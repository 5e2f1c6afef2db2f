package mcp

import (
	"iter"
	"strconv"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Kind is the role of a JSON-RPC message.
type Kind int

// The kinds of message.
const (
	KindInvalid Kind = iota // no JSON-RPC message
	KindRequest
	KindNotification
	KindResult
	KindError
)

// IsResponse reports whether k is KindResult or KindError.
func (k Kind) IsResponse() bool { return k == KindResult || k == KindError }

// Envelope holds the members that JSON-RPC defines. A member that the message lacks is absent.
type Envelope struct {
	Version rawjson.Value
	ID      rawjson.Value
	Method  rawjson.Value
	Params  rawjson.Value
	Result  rawjson.Value
	Error   rawjson.Value
}

// EnvelopeOf picks out the members of a message.
func EnvelopeOf(members rawjson.Object) Envelope {
	return Envelope{
		Version: members.Get("jsonrpc"),
		ID:      members.Get("id"),
		Method:  members.Get("method"),
		Params:  members.Get("params"),
		Result:  members.Get("result"),
		Error:   members.Get("error"),
	}
}

// Kind says what the sender meant the message to be, even if the message breaks a rule of JSON-RPC.
func (e Envelope) Kind() Kind {
	isJSONRPC := e.ID.Exists() || e.Version.Exists()
	switch {
	case e.Method.IsString() && e.ID.Exists():
		return KindRequest
	case e.Method.IsString():
		return KindNotification
	case isJSONRPC && e.Error.IsObject():
		return KindError
	case isJSONRPC && e.Result.Exists():
		return KindResult
	}
	return KindInvalid
}

// KindOf returns the kind of one message.
func KindOf(message rawjson.Value) Kind { return EnvelopeOf(message.Object()).Kind() }

// Messages yields the objects in a batch, or else the message itself.
func Messages(body rawjson.Value) iter.Seq[rawjson.Value] {
	return func(yield func(rawjson.Value) bool) {
		if body.IsObject() {
			yield(body)
			return
		}
		for _, item := range body.Items() {
			if item.IsObject() && !yield(item) {
				return
			}
		}
	}
}

// Request builds a request. Absent params are left out.
func Request(id rawjson.Value, method string, params rawjson.Value) rawjson.Value {
	return newMessage(id).With("method", rawjson.Quote(method)).With("params", params).Value()
}

// Notification builds a notification. Absent params are left out.
func Notification(method string, params rawjson.Value) rawjson.Value {
	return Request("", method, params)
}

// Result builds the response to a request that succeeded.
func Result(id, result rawjson.Value) rawjson.Value {
	return newResponse(id).With("result", result).Value()
}

// ErrorResponse builds the response to a request that failed. An absent id becomes null.
func ErrorResponse(id, errorObject rawjson.Value) rawjson.Value {
	return newResponse(id).With("error", errorObject).Value()
}

// ErrorObject builds the "error" member of a response. Absent data is left out.
func ErrorObject(code int, message string, data rawjson.Value) rawjson.Value {
	object := rawjson.Object{
		{Key: "code", Value: rawjson.Value(strconv.Itoa(code))},
		{Key: "message", Value: rawjson.Quote(message)},
	}
	return object.With("data", data).Value()
}

func newMessage(id rawjson.Value) rawjson.Object {
	return rawjson.Object{{Key: "jsonrpc", Value: `"2.0"`}}.With("id", id)
}

func newResponse(id rawjson.Value) rawjson.Object {
	if !id.Exists() {
		return newMessage("null")
	}
	return newMessage(id)
}
