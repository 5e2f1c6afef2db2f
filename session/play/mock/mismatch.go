package mock

import (
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
)

// mismatchReason says why a recorded answer does not suit a client with these capabilities, or returns "".
func (s *Server) mismatchReason(e *recordedExchange, declared rawjson.Value) string {
	const undeclared = ", which this client did not declare"
	for _, id := range e.extensions {
		extension := s.source.Catalog.Get(id)
		if !extension.Client.MustAdvertise {
			continue
		}
		settings := declared.Get("extensions", id)
		if !settings.IsObject() {
			return "needs the extension " + id + undeclared
		}
		unmet, _ := extension.Client.Unmet(settings)
		if !settings.Equal(e.declared.Get("extensions", id)) && (unmet != "" || hasNoFootprint(extension)) {
			return "was recorded with other settings of the extension " + id
		}
	}
	for _, request := range e.inputRequests {
		if capability := mcp.Undeclared(declared, request); capability != "" {
			return "needs the capability " + capability + undeclared
		}
	}
	if e.demanded.IsObject() && mcp.Covers(declared, e.demanded) && !mcp.Covers(e.declared, e.demanded) {
		return "is a refusal for a missing capability, and this client declares that capability"
	}
	return ""
}

// extensionsNeeded returns the extensions that a recorded answer may depend on.
// What the server gave to a client without an extension, any client may have, unless it is a task.
func extensionsNeeded(source *session.Session, e *recordedExchange, reply *decode.Envelope) (ids []string) {
	for _, id := range e.row.Uses {
		isTask := id == mcp.Tasks && reply != nil && reply.ResultType() == mcp.TaskHandle
		if isTask || !e.declared.Exists() || e.declared.Get("extensions", id).Exists() {
			ids = append(ids, id)
		}
	}
	if reply == nil || e.row.Method == mcp.Discover || e.row.Method == mcp.Initialize {
		return ids
	}
	server := source.Connections()[e.row.Connection-1].Negotiation.Server
	for id := range e.declared.Get("extensions").Members() {
		if server != nil && server.Find(id) != nil && hasNoFootprint(source.Catalog.Get(id)) {
			ids = append(ids, strings.Clone(id))
		}
	}
	return ids
}

// hasNoFootprint reports whether nothing describes how an extension shows in traffic, so that any answer may use it.
func hasNoFootprint(extension *catalog.Extension) bool {
	f := extension.Footprint
	return len(f.Methods)+len(f.Notifications)+len(f.ResultTypes)+len(f.Fields)+len(f.Grants) == 0
}

// inputRequestsIn returns the requests for input that a message from the server holds.
func inputRequestsIn(m *decode.Envelope) (requests []rawjson.Value) {
	for _, request := range m.Body.Get("inputRequests").Members() {
		requests = append(requests, request.Clone())
	}
	// 2025-11-25, "URL Elicitation Required Error"
	if m.Kind == decode.Error && m.Body.Get("data").Get("elicitations").Len() > 0 {
		requests = append(requests, `{"method":"`+mcp.Elicit+`","params":{"mode":"url"}}`)
	}
	return requests
}
