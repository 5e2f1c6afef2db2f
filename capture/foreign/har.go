package foreign

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/sse"
)

var harFormat = documentFormat("HAR", "HAR, from a browser or from mcparley export", regexp.MustCompile(`^\{\s*"log"\s*:\s*\{`).MatchString, readHAR)

func readHAR(d *document, t *transcript) error {
	var fetches []*fetch
	var own exported
	entry := func(entry rawjson.Value) {
		if f := harFetch(entry.Object()); entry.Get(ownKey).Exists() {
			own.addEntry(entry.Get(ownKey), f)
		} else if f.mayBeMCP() {
			fetches = append(fetches, f)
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
			case ownKey:
				own.addLog(d.value())
			default:
				d.value()
			}
		})
	})
	if own.header.Exists() || own.records != nil {
		return d.finish(t, own.write(t))
	}
	return d.finish(t, t.addFetches(fetches))
}

func harFetch(entry rawjson.Object) *fetch {
	request, response := entry.Get("request").Object(), entry.Get("response").Object()
	f := &fetch{
		started: timestamp(entry.Get("startedDateTime").Text()),
		method:  request.Get("method").Text(), address: request.Get("url").Text(),
		headers: headersOf(request.Get("headers")), body: request.Get("postData", "text").Text(),
		status: max(0, response.Get("status").Int()), replyHeaders: headersOf(response.Get("headers")), failure: response.Get("_error").Text(),
	}
	f.ended = f.started.Add(milliseconds(entry.Get("time")))
	content := response.Get("content").Object()
	body := content.Get("text").Text()
	if content.Get("encoding").Text() == "base64" {
		decoded, _ := base64.StdEncoding.DecodeString(body) // What decodes is kept.
		body = string(decoded)
	}
	f.setBody(content.Get("mimeType").Text(), body)
	// Chrome lists the events too, with their times; a sanitised file lists them without their data.
	var timed []part
	for _, event := range entry.Get("_eventSourceMessages").Items() {
		if data := event.Get("data").Text(); strings.TrimSpace(data) != "" {
			timed = append(timed, part{sse.Event{Type: cmp.Or(event.Get("eventName").Text(), sse.Message), Data: data}, epochSeconds(event.Get("time"))})
		}
	}
	if len(timed) > 0 && len(timed) >= len(f.parts) {
		f.parts, f.streams = timed, true
	}
	// A stream's headers come long before its end.
	if f.answered = f.ended.Add(-milliseconds(entry.Get("timings", "receive"))); f.streams && f.answered.Equal(f.ended) {
		f.answered = f.started
	}
	return f
}

func epochSeconds(number rawjson.Value) time.Time {
	since, err := time.ParseDuration(string(number) + "s")
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, 0).Add(since)
}
