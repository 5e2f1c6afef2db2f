package importer

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/oauth"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

var harFormat = documentFormat("HAR", "HAR, from a browser or from mcparley export", opensHAR, readHAR)

var harStart = lazy.Regexp(`^\{\s*"log"\s*:\s*\{`)

func opensHAR(start string) bool { return harStart().MatchString(start) }

func readHAR(d *document, conv *converter) error {
	var fetches []*fetch
	var own exportedCapture
	var times clock
	entry := func(entry rawjson.Value) {
		f := harFetch(entry.Object(), &times)
		if entry.Get(exportKey).Exists() {
			own.addEntry(entry.Get(exportKey), f)
		} else if f.signIn || f.mayBeMCP() {
			fetches = append(fetches, f.detached())
		}
	}
	d.members(func(key string) {
		if key != "log" {
			d.value()
			return
		}
		d.members(func(key string) {
			switch key {
			case "entries":
				d.items(entry)
			case exportKey:
				own.addLog(d.value())
			default:
				d.value()
			}
		})
	})
	if own.header.Exists() || own.records != nil {
		err := own.write(conv)
		if slices.ContainsFunc(fetches, (*fetch).isMCP) { // Another tool has added entries, or taken our field out.
			conv.markUnread(unreadEntry)
		}
		return d.finish(conv, err)
	}
	return d.finish(conv, conv.addFetches(fetches))
}

func harFetch(entry rawjson.Object, times *clock) *fetch {
	request := entry.Get("request").Object()
	response := entry.Get("response").Object()
	took := milliseconds(entry.Get("time"))
	f := &fetch{
		started:      times.start(entry.Get("startedDateTime"), took),
		method:       strings.ToUpper(request.Get("method").Text()),
		address:      request.Get("url").Text(),
		headers:      headersOf(request.Get("headers")),
		replyHeaders: headersOf(response.Get("headers")),
		failure:      response.Get("_error").Text(),
	}
	f.ended = f.started.Add(took)
	f.setStatus(response.Get("status"))
	f.body = f.harBody(request.Get("postData").Object())
	f.signIn = !f.isMCP() && oauth.StepOf(f.method, f.address, f.body) != ""
	reply := response.Get("content").Object()
	f.setBody(reply.Get("mimeType").Text(), f.harBody(reply))
	if timed := timedEvents(entry); len(timed) > 0 && len(timed) >= len(f.dataParts()) {
		f.parts = timed
		f.streams = true
	}
	// A stream's headers come long before its end.
	f.answered = f.ended.Add(-milliseconds(entry.Get("timings").Get("receive")))
	if f.streams && f.answered.Equal(f.ended) {
		f.answered = f.started
	}
	return f
}

// timedEvents reads the events that Chrome lists with their times. A sanitised file lists them without their data.
func timedEvents(entry rawjson.Object) (parts []bodyPart) {
	lastID := ""
	for _, listed := range entry.Get("_eventSourceMessages").Items() {
		event := sse.Event{Type: cmp.Or(listed.Get("eventName").Text(), sse.Message), Data: content(listed.Get("data"))}
		// An event without an id of its own is listed with that of the event before.
		if id := listed.Get("eventId").Text(); id != lastID {
			event.ID = id
			lastID = id
		}
		if strings.TrimSpace(event.Data) != "" {
			parts = append(parts, bodyPart{event, timestamp(listed.Get("time"))})
		}
	}
	return parts
}

// harBody reads a request's postData or a response's content.
func (f *fetch) harBody(holder rawjson.Object) string {
	body := content(holder.Get("text"))
	if !strings.EqualFold(holder.Get("encoding").Text(), "base64") {
		return body
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "=\r\n")) // What decodes is kept.
	f.unreadable = f.unreadable || err != nil
	return string(decoded)
}
