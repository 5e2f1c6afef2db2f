package importer

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var inspectorFormat = documentFormat("Inspector export", "the MCP Inspector's exports", opensInspector, readInspector)

func opensInspector(start string) bool {
	rest, isArray := strings.CutPrefix(start, "[")
	rest = strings.TrimLeft(rest, rawjson.Space)
	if !isArray || !strings.HasPrefix(rest, "{") {
		return false
	}
	has := func(key string) bool { return gjson.Get(rest, key).Exists() }
	return has("timestamp") && (has("message") || has("url")) ||
		has("receivedAt") && has("params") ||
		has("direction") && has("message")
}

// readInspector reads each kind of export: protocol, network, console and logs.
func readInspector(d *document, conv *converter) error {
	var fetches []*fetch
	var steps []timedStep
	var times clock
	s := conv.newStream()
	d.items(func(item rawjson.Value) {
		entry := item.Object()
		started := cmp.Or(entry.Get("timestamp"), entry.Get("receivedAt"))
		at := times.start(started, milliseconds(entry.Get("duration")))
		message := entry.Get("message")
		switch {
		case isSet(entry.Get("url")):
			if f := inspectorFetch(entry, at); f.signIn || f.mayBeMCP() {
				fetches = append(fetches, f.detached())
			}
		case message.IsString() && !isSet(entry.Get("direction")):
			steps = append(steps, timedStep{at, func() { s.addStderr(strings.TrimRight(message.Text(), "\r\n")) }})
		case isSet(message):
			steps = append(steps, inspectorExchange(s, entry, at)...)
		case isSet(entry.Get("params")):
			log := mcp.Notification(mcp.Log, entry.Get("params").Compact())
			steps = append(steps, timedStep{at, func() { s.put(capture.Frame{From: capture.Server, Msg: log}) }})
		case containsMessage(string(item)):
			steps = append(steps, timedStep{at, func() { s.markUnread(unreadEntry) }})
		}
	})
	err := conv.addFetches(fetches)
	if steps != nil { // Then the file is of use even if none of its requests is MCP.
		err = nil
	}
	conv.runInOrder(steps)
	return d.finish(conv, err)
}

// inspectorExchange returns a request and its reply, which the Inspector keeps in one entry.
func inspectorExchange(s *stream, entry rawjson.Object, at time.Time) []timedStep {
	from := capture.Source(strings.ToLower(entry.Get("origin").Text()))
	message := content(entry.Get("message"))
	reply := content(entry.Get("response"))
	addMessage := func() {
		if from != capture.Client && from != capture.Server {
			from = s.sender(capture.Body(capture.Client, message).Msg)
		}
		s.addLogged(from, message)
	}
	addReply := func() {
		if reply != "" {
			s.addLogged(from.Peer(), reply)
		}
		if refusal := entry.Get("clientError"); isSet(refusal) {
			s.addNote("The Inspector refused the result: " + content(refusal))
		}
	}
	answered := at.Add(milliseconds(entry.Get("duration")))
	return []timedStep{{at, addMessage}, {answered, addReply}}
}

func inspectorFetch(entry rawjson.Object, at time.Time) *fetch {
	f := &fetch{
		started:      at,
		method:       strings.ToUpper(entry.Get("method").Text()),
		address:      entry.Get("url").Text(),
		headers:      headersOf(entry.Get("requestHeaders")),
		body:         content(entry.Get("requestBody")),
		replyHeaders: headersOf(entry.Get("responseHeaders")),
		failure:      entry.Get("error").Text(),
		signIn:       strings.EqualFold(entry.Get("category").Text(), "auth"),
	}
	f.ended = f.started.Add(milliseconds(entry.Get("duration")))
	f.answered = f.ended
	f.setStatus(entry.Get("responseStatus"))
	f.setBody("", content(entry.Get("responseBody")))
	return f
}
