package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

const maxKnownResources = 10_000

var resourceUnknown = Rule{
	ID:       "resource-unknown",
	Severity: Note,
	When: "The server refuses to read a URI that none of its listed resources and templates matches. " +
		"Or it answers a read with empty contents, which a client cannot tell from a missing resource.",
	Fix:             "List the resources again, and read a URI exactly as the server gives it.",
	Link:            spec + "server/resources#error-handling",
	explainsFailure: true,
	start: func() check {
		w := resourceWatch{uris: map[string]bool{}, prefixes: map[string]bool{}}
		return check{response: w.observe}
	},
}

type resourceWatch struct {
	complete bool            // the last page of resources/list was seen
	uris     map[string]bool // clipped
	prefixes map[string]bool // of the templates, up to their first variable
}

func (w *resourceWatch) observe(m *decode.Message, report report) {
	if m.Record.Bodiless {
		return
	}
	switch {
	case m.Method == mcp.ListResources && m.Kind == decode.Result:
		for _, resource := range m.Body.Get("resources").Items() {
			remember(w.uris, resource.Get("uri").Text(), maxKnownResources)
		}
		w.complete = !mcp.NextCursor(m.Body).Exists() && len(w.uris) < maxKnownResources
	case m.Method == mcp.ListTemplates && m.Kind == decode.Result:
		for _, template := range m.Body.Get("resourceTemplates").Items() {
			prefix, _, _ := strings.Cut(template.Get("uriTemplate").Text(), "{")
			remember(w.prefixes, prefix, maxItems)
		}
	case m.Method == mcp.ReadResource && !m.Call.ReadsView():
		w.checkRead(m, report)
	}
}

func remember(set map[string]bool, text string, limit int) {
	if len(set) < limit {
		set[strings.Clone(clip(text))] = true
	}
}

func (w *resourceWatch) checkRead(m *decode.Message, report report) {
	uri := clip(m.Call.Name)
	if contents := m.Body.Get("contents"); m.Kind == decode.Result && contents.IsArray() && contents.Len() == 0 {
		report(occurrence{
			at: m.InBody("contents"), side: server, item: uri,
			message: fmt.Sprintf("The server answered resources/read for %s with empty contents, "+
				"so the client cannot tell whether the resource exists.", uri),
			fix: "Refuse a resource that does not exist: with -32602, or with -32002 before " + mcp.Modern + ".",
		})
	}
	notFound := m.Code() == mcp.CodeInvalidParams || m.Code() == mcp.CodeResourceNotFound
	if notFound && uri != "" && !refusedUnread(m.Call) && w.complete && !w.offers(uri) {
		report(occurrence{
			at: m.Call.To("params", "uri"), side: client, item: uri,
			message: fmt.Sprintf("The client read %s, which the server never listed. The server answered %s.",
				uri, errorOf(m)),
		})
	}
}

func (w *resourceWatch) offers(uri string) bool {
	for length := range len(uri) + 1 {
		if w.prefixes[uri[:length]] {
			return true
		}
	}
	return w.uris[uri] || len(w.prefixes) == maxItems
}
