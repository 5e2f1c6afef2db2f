package importer

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// document walks one large JSON value, holding only an item of it at a time.
type document struct {
	decoder *json.Decoder
	text    *bufio.Reader // what the decoder reads from
	start   int           // its place in the file
	err     error
}

// documentFormat is a log that is one JSON value. It may have been pasted: after prose, or in a code fence.
func documentFormat(
	name, accepted string, opens func(start string) bool, read func(*document, *converter) error,
) format {
	return format{
		name: name, accepted: accepted, isDocument: true,
		recognises: func(head string) bool { return documentStart(head, opens) >= 0 },
		read: func(text *bufio.Reader, conv *converter) error {
			head, _ := text.Peek(maxHeadSize)
			start, _ := text.Discard(documentStart(string(head), opens))
			return read(&document{decoder: json.NewDecoder(text), text: text, start: start}, conv)
		},
	}
}

// documentStart tries the first JSON of a file, and that of each code fence. It returns -1 if none opens the document.
func documentStart(head string, opens func(string) bool) int {
	end := 0
	expected := true
	for line := range strings.Lines(head) {
		end += len(line)
		line = strings.TrimLeft(line, indentation)
		if start := end - len(line); expected && line != "" && opens(head[start:]) {
			return start
		}
		expected = isFence(line) || expected && !strings.Contains(line, `{`)
	}
	return -1
}

// members calls visit for each member of the object that comes next. It must read the member's value.
func (d *document) members(visit func(key string)) {
	d.each('{', func() {
		key, _ := d.token().(string)
		visit(key)
	})
}

// items calls visit with each item of the array that comes next.
func (d *document) items(visit func(rawjson.Value)) {
	d.each('[', func() {
		if item := d.value(); d.err == nil {
			visit(item)
		}
	})
}

func (d *document) each(opening json.Delim, visit func()) {
	if d.token() != opening && d.err == nil {
		d.err = fmt.Errorf("%s was expected", opening)
	}
	for d.err == nil && d.decoder.More() {
		visit()
	}
	d.token()
}

func (d *document) token() (token json.Token) {
	if d.err == nil {
		token, d.err = d.decoder.Token()
	}
	return token
}

func (d *document) value() (value rawjson.Value) {
	if d.err == nil {
		d.err = d.decoder.Decode(&value)
	}
	if d.err == nil {
		value, d.err = rawjson.Parse(strings.ToValidUTF8(string(value), "\ufffd"))
	}
	return value
}

// finish returns what was wrong with the document. One that merely breaks off ends in a gap.
func (d *document) finish(conv *converter, err error) error {
	cut := errors.Is(d.err, io.EOF) || errors.Is(d.err, io.ErrUnexpectedEOF)
	if d.err != nil && (!cut || err != nil) {
		offset := int64(d.start) + d.decoder.InputOffset()
		return fmt.Errorf("its JSON is cut or malformed after byte %d: %w", offset, d.err)
	}
	if cut {
		conv.markCut()
	}
	for line := range lines(bufio.NewReader(io.MultiReader(d.decoder.Buffered(), d.text))) {
		if !cut && containsMessage(line) {
			conv.markUnread(unreadRest)
			break
		}
	}
	return err
}
