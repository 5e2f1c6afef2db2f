package capture

import (
	"bufio"
	"encoding/base64"
	"strconv"
	"unicode/utf8"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// AppendRecord appends the frame as one line of a capture. It avoids encoding/json, which would re-encode Msg.
func (f Frame) AppendRecord(line []byte) []byte {
	line = f.appendBeforeMsg(line)
	line = append(line, f.Msg...)
	return f.appendAfterMsg(line)
}

// RecordAroundMsg returns what AppendRecord puts before Msg and after it, for a caller that must not copy a huge Msg.
func (f Frame) RecordAroundMsg() (before, after string) {
	return string(f.appendBeforeMsg(nil)), string(f.appendAfterMsg(nil))
}

// writeRecord writes what AppendRecord appends, without holding a long Msg twice. Flush reports a failure.
func (f *Frame) writeRecord(out *bufio.Writer) {
	_, _ = out.Write(f.appendBeforeMsg(out.AvailableBuffer()))
	_, _ = out.WriteString(string(f.Msg))
	_, _ = out.Write(f.appendAfterMsg(out.AvailableBuffer()))
}

func (f *Frame) appendBeforeMsg(line []byte) []byte {
	line = append(line, `{"t":`...)
	line = strconv.AppendInt(line, f.Time.Microseconds(), 10)
	if f.Conn != 0 {
		line = appendInt(line, "conn", int64(f.Conn))
	}
	line = appendText(line, "from", string(f.From))
	line = appendText(line, "event", string(f.Event))
	if f.Event == Exit {
		line = appendInt(line, "code", int64(f.Code))
	}
	line = appendText(line, "signal", f.Signal)
	line = appendFlag(line, "stopped", f.Stopped)
	line = appendText(line, "ended_by", string(f.EndedBy))
	if f.Outlived != 0 {
		line = appendInt(line, "outlived", f.Outlived.Microseconds())
	}
	if f.HTTP != nil {
		line = append(appendKey(line, "http"), rawjson.Marshal(f.HTTP)...)
	}
	switch {
	case f.Msg.Exists():
		line = appendKey(line, "msg")
	case !utf8.ValidString(f.Text):
		line = appendText(line, "base64", base64.StdEncoding.EncodeToString([]byte(f.Text)))
	case f.Text != "" || f.From != "" && f.HTTP == nil:
		line = appendQuoted(appendKey(line, "text"), f.Text)
	}
	return line
}

func (f *Frame) appendAfterMsg(line []byte) []byte {
	if f.Original.Exists() {
		line = append(appendKey(line, "original"), f.Original...)
	}
	line = appendText(line, "indent", f.Indent)
	if f.Ending != "" || f.Unended {
		line = appendQuoted(appendKey(line, "eol"), f.Ending)
	}
	line = appendFlag(line, "redacted", f.Redacted)
	line = appendFlag(line, "bodiless", f.Bodiless)
	return append(line, "}\n"...)
}

func appendKey(line []byte, key string) []byte {
	line = append(line, `,"`...)
	line = append(line, key...)
	return append(line, `":`...)
}

func appendInt(line []byte, key string, value int64) []byte {
	return strconv.AppendInt(appendKey(line, key), value, 10)
}

// appendFlag leaves out a flag that is not set.
func appendFlag(line []byte, key string, set bool) []byte {
	if !set {
		return line
	}
	return append(appendKey(line, key), "true"...)
}

// appendText leaves out an empty text.
func appendText(line []byte, key, text string) []byte {
	if text == "" {
		return line
	}
	return appendQuoted(appendKey(line, key), text)
}

// appendQuoted spares the encoder where nothing needs escaping, as in the "from" of every frame.
func appendQuoted(line []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return append(line, rawjson.Quote(text)...)
		}
	}
	line = append(line, '"')
	line = append(line, text...)
	return append(line, '"')
}
