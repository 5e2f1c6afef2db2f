package foreign

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

var inspectorFormat = documentFormat("Inspector export", "the MCP Inspector's exports", opensInspector, readInspector)

func opensInspector(start string) bool {
	rest, isArray := strings.CutPrefix(start, "[")
	if rest = strings.TrimLeft(rest, " \t\r\n"); !isArray || !strings.HasPrefix(rest, "{") {
		return false
	}
	has := func(key string) bool { return gjson.Get(rest, key).Exists() }
	return has("timestamp") && (has("message") || has("url")) || has("receivedAt") && has("params") || has("direction") && has("message")
}

// readInspector reads each kind of export: protocol, network, console and logs.
func readInspector(d *document, t *transcript) error {
	var fetches []*fetch
	var moments []moment
	s := t.newStream()
	d.items(func(item rawjson.Value) {
		entry := item.Object()
		at := timestamp(cmp.Or(entry.Get("timestamp"), entry.Get("receivedAt")).Text())
		switch message := entry.Get("message"); {
		case entry.Get("url").Exists():
			if f := inspectorFetch(entry); f.signIn || f.mayBeMCP() {
				fetches = append(fetches, f)
			}
		case message.IsString():
			moments = append(moments, moment{at, func() { s.stderr(strings.TrimRight(message.Text(), "\r\n")) }})
		case message.Exists():
			moments = append(moments, inspectorExchange(s, entry)...)
		case entry.Get("params").Exists():
			log := rawjson.Object{}.With("jsonrpc", `"2.0"`).With("method", rawjson.Quote(protocol.Log)).With("params", entry.Get("params").Compact())
			moments = append(moments, moment{at, func() { s.put(capture.Frame{From: capture.Server, Msg: log.Value()}) }})
		}
	})
	if moments == nil {
		return d.finish(t, t.addFetches(fetches))
	}
	t.inOrder(moments)
	return d.finish(t, nil)
}

// inspectorExchange unfolds a reply from its request's entry.
func inspectorExchange(s *stream, entry rawjson.Object) []moment {
	at, from := timestamp(entry.Get("timestamp").Text()), capture.Source(entry.Get("origin").Text())
	message, reply := entry.Get("message").Compact(), entry.Get("response").Compact()
	return []moment{{at, func() {
		if from != capture.Client && from != capture.Server {
			from = s.sender(message)
		}
		s.add(capture.Frame{From: from, Msg: message})
	}}, {at.Add(milliseconds(entry.Get("duration"))), func() {
		if reply.IsObject() {
			s.add(capture.Frame{From: from.Peer(), Msg: reply})
		}
		if refusal := entry.Get("clientError"); refusal.Exists() && refusal.Kind() != rawjson.KindNull {
			s.remark("The Inspector refused the result: " + cmp.Or(refusal.Text(), string(refusal.Compact())))
		}
	}}}
}

func inspectorFetch(entry rawjson.Object) *fetch {
	f := &fetch{
		started: timestamp(entry.Get("timestamp").Text()),
		method:  entry.Get("method").Text(), address: entry.Get("url").Text(),
		headers: headersOf(entry.Get("requestHeaders")), body: entry.Get("requestBody").Text(),
		status: entry.Get("responseStatus").Int(), replyHeaders: headersOf(entry.Get("responseHeaders")), failure: entry.Get("error").Text(),
		signIn: entry.Get("category").Text() == "auth",
	}
	f.ended = f.started.Add(milliseconds(entry.Get("duration")))
	f.answered = f.ended
	f.setBody("", entry.Get("responseBody").Text())
	return f
}
