// Package recorded reads a session as the calls that its client made, for those who compare or repeat them.
package recorded

import (
	"cmp"
	"iter"
	"net/http"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
)

// Calls returns the first row of each call that the client made.
func Calls(s *session.Session) iter.Seq[session.Row] {
	return func(yield func(session.Row) bool) {
		for index := range s.State().Rows {
			if row := s.Row(index); BeginsCall(row) && !yield(row) {
				return
			}
		}
	}
}

// BeginsCall reports whether a row is the first of a client's call.
// Of a request that was sent again, only the last copy is.
func BeginsCall(row session.Row) bool {
	return row.Kind == decode.Request && row.From == capture.Client && row.RootRow == row.Index && !row.Resent
}

// Title names a row for a sentence, as in "tools/call chart".
func Title(row session.Row) string { return strings.TrimSpace(row.Method + " " + row.Name) }

// Exchange reads a row's first message, and its reply if it has one.
func Exchange(s *session.Session, row session.Row) (first, reply *decode.Envelope, err error) {
	if first, err = s.Message(row.Parts[0]); err != nil || len(row.Parts) == 1 {
		return first, nil, err
	}
	if reply, err = s.Message(row.Last()); err != nil || !reply.IsResponse() {
		return first, nil, err
	}
	return first, reply, nil
}

// Expired reports whether HTTP refused a request because its sign-in or its session had expired.
func Expired(s *session.Session, row session.Row, request *decode.Envelope) bool {
	if row.Status != session.Failed || request.Record.HTTP == nil {
		return false
	}
	refusal, err := s.Message(row.Last())
	if err != nil {
		return false
	}
	_, inSession := request.Record.HTTP.Header(mcp.HeaderSession)
	return refusal.Status() == http.StatusUnauthorized || refusal.Status() == http.StatusNotFound && inSession
}

// RequestKey returns one text for all requests that ask the same, whatever their ids, _meta and spelling.
func RequestKey(method string, params rawjson.Object) rawjson.Value {
	if params = params.With("_meta", ""); !params.Get("arguments").HasChildren() {
		params = params.With("arguments", "")
	}
	return rawjson.Object{{Key: method, Value: params.Value()}}.Value().Canonical()
}

// Capabilities returns what a request declares, in either era, and nothing for a legacy one other than initialize.
func Capabilities(request *decode.Envelope) rawjson.Value {
	if request.Method == mcp.Initialize {
		return cmp.Or(request.Body.Get("capabilities"), "{}")
	}
	return request.Meta.Get(mcp.MetaCapabilities)
}

// Core returns capabilities without their extensions.
func Core(capabilities rawjson.Value) rawjson.Value {
	return capabilities.Object().With("extensions", "").Value()
}

// Amend returns capabilities with extensions changed. A change to an absent value removes the extension.
func Amend(capabilities rawjson.Value, changes rawjson.Object) rawjson.Value {
	if len(changes) == 0 {
		return capabilities
	}
	extensions := capabilities.Get("extensions").Object()
	for _, change := range changes {
		extensions = extensions.With(change.Key, change.Value)
	}
	if len(extensions) == 0 {
		return Core(capabilities)
	}
	return capabilities.Object().With("extensions", extensions.Value()).Value()
}

// Answered reports whether the server gave any response.
func Answered(s *session.Session) bool {
	for row := range Calls(s) {
		if _, reply, _ := Exchange(s, row); reply != nil {
			return true
		}
	}
	return false
}
