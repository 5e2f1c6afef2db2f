package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// exportKey holds, in a HAR that mcparley exported, the records that HAR has no place for.
// docs/reference/json.md describes it.
const exportKey = "_mcparley"

// exportedCapture puts a capture together again.
type exportedCapture struct {
	header  rawjson.Value
	records []numberedRecord
}

type numberedRecord struct {
	frame int
	line  string
}

func (e *exportedCapture) addLog(own rawjson.Value) {
	e.header = own.Get("header")
	e.addEntry(own.Get("records"), &fetch{})
}

// addEntry gives each record its message back: body 0 is the request's, and the response's parts count from 1.
func (e *exportedCapture) addEntry(records rawjson.Value, f *fetch) {
	parts := f.dataParts()
	for _, item := range records.Items() {
		record := item.Compact().Object()
		if record.Get("body").Exists() {
			index := number(record.Get("body"))
			body := ""
			if index == 0 {
				body = f.body
			} else if index > 0 && index <= len(parts) {
				body = parts[index-1].Data
			}
			if message := capture.Body(capture.Client, body).Msg; message.Exists() {
				record = record.With("msg", message)
			} else { // Another tool has taken the body out.
				record = record.With("from", "").With("http", "").With("event", rawjson.Quote(string(capture.Gap)))
			}
		}
		damaged := strings.ReplaceAll(record.Get("damaged").Text(), "\n", " ")
		line := cmp.Or(damaged, string(record.With("frame", "").With("body", "").Value()))
		e.records = append(e.records, numberedRecord{number(record.Get("frame")), line})
	}
}

func (e *exportedCapture) write(conv *converter) error {
	j := captureJoiner{conv: conv}
	if err := j.open(cmp.Or(string(e.header), plainHeader)); err != nil {
		return fmt.Errorf("the header in %s %w", exportKey, err)
	}
	slices.SortStableFunc(e.records, func(a, b numberedRecord) int { return cmp.Compare(a.frame, b.frame) })
	for _, record := range e.records {
		j.record(record.line)
	}
	return nil
}
