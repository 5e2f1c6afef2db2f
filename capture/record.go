package capture

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcparley/mcparley/internal/rawjson"
)

// AppendRecord appends the frame as one line of a capture. It is written by hand because encoding/json would re-encode Msg.
func (f Frame) AppendRecord(line []byte) []byte {
	line = strconv.AppendInt(append(line, `{"t":`...), f.Time.Microseconds(), 10)
	member := func(key string, value rawjson.Value) {
		line = append(append(append(append(line, `,"`...), key...), `":`...), value...)
	}
	text := func(key, value string) {
		if value != "" {
			member(key, rawjson.Quote(value))
		}
	}
	flag := func(key string, set bool) {
		if set {
			member(key, "true")
		}
	}
	if f.Conn != 0 {
		member("conn", rawjson.Marshal(f.Conn))
	}
	text("from", string(f.From))
	text("event", string(f.Event))
	if f.Event == Exit {
		member("code", rawjson.Marshal(f.Code))
	}
	text("signal", f.Signal)
	flag("stopped", f.Stopped)
	if f.HTTP != nil {
		member("http", rawjson.Marshal(f.HTTP))
	}
	switch {
	case f.Msg.Exists():
		member("msg", f.Msg)
	case !utf8.ValidString(f.Text):
		text("base64", base64.StdEncoding.EncodeToString([]byte(f.Text)))
	case f.Text != "" || f.From != "" && f.HTTP == nil:
		member("text", rawjson.Quote(f.Text))
	}
	if f.Original.Exists() {
		member("original", f.Original)
	}
	text("indent", f.Indent)
	if f.Ending != "" || f.Unended {
		member("eol", rawjson.Quote(f.Ending))
	}
	flag("redacted", f.Redacted)
	flag("bodiless", f.Bodiless)
	return append(line, "}\n"...)
}

// parseRecord reads one line. A line that cannot be read still makes a frame, so that it costs nothing but itself.
func parseRecord(line string) Frame {
	var f Frame
	record, err := rawjson.Parse(line)
	if err == nil && !record.IsObject() {
		err = errors.New("not a JSON object")
	}
	for key, value := range record.Members() {
		if problem := f.set(key, value); problem != nil {
			err = errors.New("its " + key + " field is malformed")
		}
	}
	if err == nil && f.From == "" && f.Event == "" && (f.Msg.Exists() || record.Get("jsonrpc").Exists()) {
		err = errors.New("a message that does not say who sent it")
	}
	if err != nil {
		return Frame{Time: f.Time, Damage: err.Error(), Text: strings.TrimRight(line, "\r\n")}
	}
	return f
}

func (f *Frame) set(key string, value rawjson.Value) error {
	switch key {
	case "t":
		micros, _, _ := strings.Cut(string(value), ".")
		f.Time = time.Duration(rawjson.Value(micros).Int()) * time.Microsecond
	case "conn":
		f.Conn = value.Int()
	case "from":
		f.From = source(value.Text())
	case "msg":
		f.Msg = value
	case "original":
		f.Original = value
	case "text":
		f.Text = value.Text()
	case "base64":
		text, err := base64.StdEncoding.DecodeString(value.Text())
		f.Text = string(text)
		return err
	case "indent":
		f.Indent = value.Text()
	case "eol":
		f.Ending = value.Text()
		f.Unended = !strings.HasSuffix(f.Ending, "\n")
	case "redacted":
		f.Redacted = value.IsTrue()
	case "bodiless":
		f.Bodiless = value.IsTrue()
	case "http":
		return json.Unmarshal([]byte(value), &f.HTTP)
	case "event":
		f.Event = Event(value.Text())
	case "code":
		f.Code = value.Int()
	case "signal":
		f.Signal = value.Text()
	case "stopped":
		f.Stopped = value.IsTrue()
	}
	return nil
}

// source returns the constant for a name, so that holding it does not keep the line alive.
func source(name string) Source {
	for _, known := range []Source{Client, Server, Stderr} {
		if name == string(known) {
			return known
		}
	}
	return Source(strings.Clone(name))
}
