package importer

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// partialMessage is what is known of a message whose body was not kept.
type partialMessage struct {
	envelope
	name   string        // the tool or prompt
	failed bool          // it is an error
	code   rawjson.Value // the error's
}

// leadingJSON returns the JSON value that text starts with, whatever follows it.
func leadingJSON(text string) (rawjson.Value, bool) {
	if whole, err := rawjson.Parse(text); err == nil { // Most often nothing follows, and this is much faster.
		return whole, true
	}
	var value json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
		return "", false
	}
	return rawjson.Value(value), true
}

// addLogged adds a message as a log printed it: perhaps with a trailer, and perhaps cut short.
func (s *stream) addLogged(from capture.Source, text string) {
	if message, whole := leadingJSON(text); whole {
		s.add(capture.Body(from, string(message)))
		if _, trailer, _ := strings.Cut(text, string(message)); strings.Contains(trailer, `"jsonrpc"`) {
			s.markUnread(unreadLine) // A line break is missing.
		}
	} else {
		s.addPartial(capture.Frame{From: from}, parsePartial(text, ""))
	}
}

var (
	idInTail     = lazy.Regexp(`"id":\s*(-?\d+|"[^"\\]*")\s*(,\s*"jsonrpc":\s*"2\.0"\s*)?\}\s*$`)
	methodInTail = lazy.Regexp(`"method":\s*"([\w/.-]+)"[^{}\[\]]*\}\s*$`)
)

// parsePartial recovers what it can from the two ends of a message that has lost its middle.
// It uses gjson, since rawjson reads only valid JSON.
func parsePartial(head, tail string) (o partialMessage) {
	head = strings.TrimSpace(head)
	if !strings.HasPrefix(head, "{") {
		return o
	}
	gjson.Parse(head).ForEach(func(key, member gjson.Result) bool {
		value, _ := rawjson.Parse(member.Raw)
		if member.Index+len(member.Raw) == len(head) && member.Type == gjson.Number {
			value = "" // It may have lost digits.
		}
		switch key.Str {
		case "id":
			o.id = value
		case "method":
			o.method = value.Text()
		case "params":
			name, _ := rawjson.Parse(member.Get("name").Raw)
			o.name = name.Text()
		case "error":
			o.failed = true
			o.code, _ = rawjson.Parse(member.Get("code").Raw)
			o.hasResultOrError = true
		case "result":
			o.hasResultOrError = true
		}
		return true
	})
	tail = tail[max(0, len(tail)-maxPrefixLength):]
	if found := idInTail().FindStringSubmatch(tail); found != nil && !o.id.Exists() {
		o.id, _ = rawjson.Parse(found[1])
	}
	if found := methodInTail().FindStringSubmatch(tail); found != nil && o.method == "" && !o.hasResultOrError {
		o.method = found[1]
	}
	return o
}

// addPartial adds the envelope of a message whose body is lost.
func (s *stream) addPartial(frame capture.Frame, o partialMessage) {
	isNotification := strings.HasPrefix(o.method, "notifications/")
	hasID := o.id.Exists() && (o.method != "" || o.hasResultOrError)
	if !isNotification && !hasID {
		o.id = s.guessID(frame.From, o)
		if !o.id.Exists() {
			return
		}
	}
	frame.Msg = o.message()
	frame.Text = ""
	frame.Bodiless = true
	s.add(frame)
}

// guessID returns the likely id of a message, or an absent one.
// Unless the id is certain it adds a gap, so that a wrong guess raises no finding.
func (s *stream) guessID(from capture.Source, o partialMessage) rawjson.Value {
	if o.method != "" {
		s.addGap()
		return rawjson.Marshal(s.highestID() + 1)
	}
	latest, found := s.pending.latest()
	if !o.hasResultOrError || !found || latest.from == from {
		s.addGap()
		return ""
	}
	if len(s.pending.positions) > 1 {
		s.addGap()
	}
	return latest.id
}

func (o partialMessage) message() rawjson.Value {
	switch {
	case o.method != "" && o.name != "":
		return mcp.Request(o.id, o.method, rawjson.Object{}.With("name", rawjson.Quote(o.name)).Value())
	case o.method != "":
		return mcp.Request(o.id, o.method, "")
	}
	// mcp.Result would write a lost id as null.
	response := rawjson.Object{}.With("jsonrpc", `"2.0"`).With("id", o.id)
	if o.failed {
		return response.With("error", rawjson.Object{}.With("code", o.code).Value()).Value()
	}
	return response.With("result", "{}").Value()
}

// isCutShort tells JSON that was cut short from JSON that is wrong.
func isCutShort(text string) bool {
	return errors.Is(json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
