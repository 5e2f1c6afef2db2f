package capture

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/lib/loose"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// ParseHeader reads a capture's first line. It returns ErrNotCapture for a line that is no header.
func ParseHeader(line string) (Header, error) {
	value, _ := rawjson.Parse(line)
	version, _ := loose.Int(value.Get("mcparley"))
	if version < 1 {
		return Header{}, ErrNotCapture
	}
	if version > Version {
		return Header{}, fmt.Errorf("has format version %d, but this mcparley "+
			"reads up to version %d, so upgrade mcparley", version, Version)
	}
	fields := value.Object().With("mcparley", rawjson.Marshal(version))
	if started, ok := loose.Time(fields.Get("started")); ok {
		fields = fields.With("started", rawjson.Quote(started.Format(time.RFC3339Nano)))
	}
	var header Header
	if err := json.Unmarshal([]byte(fields.Value()), &header); err != nil {
		return Header{}, fmt.Errorf("is malformed: %w", err)
	}
	return header, nil
}

// Record is a frame as it was read, with its message split on the way.
// To read another frame into it reuses its memory.
type Record struct {
	Frame
	Span  Span
	Parts mcp.Parts // of Msg, if that is an object

	fields rawjson.Object
}

var msgKeys = []string{"msg"}

func (r *Record) parse(line string) {
	path := r.Parts.Path()
	path[0].Keys = msgKeys
	r.Frame.parse(line, rawjson.Step{Into: &r.fields}, path[0], path[1], path[2])
}

// parseRecord does not split the message.
func parseRecord(line string) (f Frame) {
	var fields rawjson.Object
	f.parse(line, rawjson.Step{Into: &fields})
	return f
}

// parse reads one line. A line that cannot be read still makes a frame, so that only that line is lost.
func (f *Frame) parse(line string, path ...rawjson.Step) {
	record, err := rawjson.Split(line, path...)
	*f = Frame{}
	var damage string
	for _, field := range *path[0].Into {
		if !f.set(field.Key, field.Value) {
			damage = "its " + field.Key + " field is malformed"
		}
	}
	if f.Msg == "null" && (f.Text != "" || f.Event != "") { // A table's empty cell, written back as JSON.
		f.Msg = ""
	}
	switch {
	case err != nil:
		f.Time = 0
		damage = err.Error()
	case !record.IsObject():
		damage = "not a JSON object"
	case damage == "":
		damage = f.lostMessage(line)
	}
	if damage != "" {
		*f = Frame{Time: f.Time, Damage: damage, Text: strings.TrimRight(line, "\r\n")}
	}
}

// lostMessage says why no reader would see the message in a well-formed record, or returns "".
func (f *Frame) lostMessage(line string) string {
	hasContent := f.Msg.Exists() || f.Text != ""
	switch {
	case f.Event != "":
		if f.Msg.Get("jsonrpc").Exists() {
			return "both an event and a message"
		}
		return ""
	case f.From == Client, f.From == Server, f.From == Stderr:
		if !hasContent && !f.Original.Exists() && strings.Contains(line, `"jsonrpc"`) {
			return "a message that is not in the msg field"
		}
		return ""
	case !hasContent && !strings.Contains(line, `"jsonrpc"`):
		return ""
	case f.From == "":
		return "a message that does not say who sent it"
	}
	return fmt.Sprintf("its sender is %q, not client, server or stderr", words.Clip(string(f.From), 40))
}

// set reads one field, and reports whether it is well formed.
func (f *Frame) set(key string, value rawjson.Value) (ok bool) {
	if key == "msg" {
		f.Msg = value
		return true
	}
	if value == "null" {
		return true
	}
	ok = true
	switch key {
	case "t":
		f.Time, ok = microseconds(value)
	case "conn":
		f.Conn, ok = loose.Int(value)
	case "from":
		f.From = source(value.Text())
	case "original":
		f.Original = value
	case "text":
		f.Text, ok = text(value)
	case "base64":
		decoded, err := base64.StdEncoding.DecodeString(value.Text())
		f.Text = string(decoded)
		ok = err == nil && value.IsString()
	case "indent":
		f.Indent = value.Text()
	case "eol":
		f.Ending = value.Text()
		f.Unended = !strings.HasSuffix(f.Ending, "\n")
	case "redacted":
		f.Redacted, ok = boolean(value)
	case "bodiless":
		f.Bodiless, ok = boolean(value)
	case "http":
		f.HTTP, ok = parseHTTP(value)
	case "event":
		f.Event = Event(strings.ToLower(value.Text()))
		ok = value.IsString()
	case "code":
		f.Code, ok = loose.Int(value)
	case "signal":
		f.Signal = value.Text()
	case "stopped":
		f.Stopped, ok = boolean(value)
	case "ended_by":
		f.EndedBy = source(value.Text())
	case "outlived":
		f.Outlived, ok = microseconds(value)
	}
	return ok
}

func text(value rawjson.Value) (string, bool) { return value.Text(), value.IsString() }

func boolean(value rawjson.Value) (set, ok bool) {
	return value.IsTrue(), value.Kind() == rawjson.KindBoolean
}

func microseconds(value rawjson.Value) (time.Duration, bool) {
	count, ok := loose.Int(value)
	return time.Duration(count) * time.Microsecond, ok
}

func parseHTTP(value rawjson.Value) (*HTTP, bool) {
	exchange := new(HTTP)
	if json.Unmarshal([]byte(value), exchange) == nil {
		return exchange, true
	}
	fields := value.Object()
	for _, key := range []string{"exchange", "status"} {
		if number, ok := loose.Int(fields.Get(key)); ok {
			fields = fields.With(key, rawjson.Marshal(number))
		}
	}
	return exchange, value.IsObject() && json.Unmarshal([]byte(fields.Value()), exchange) == nil
}

// source returns the constant for a name in any case, so that holding it does not keep the line alive.
func source(name string) Source {
	for _, known := range []Source{Client, Server, Stderr} {
		if strings.EqualFold(name, string(known)) {
			return known
		}
	}
	return Source(strings.Clone(name))
}
