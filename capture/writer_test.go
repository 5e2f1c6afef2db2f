package capture_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
)

func TestFramesOfAnySizeAreInTheFileWhenAppendReturns(t *testing.T) {
	w := create(t, capture.Header{})
	r := open(t, w.Path())
	short := capture.Line(capture.Client, " \t{\"a\":1} \r\n")
	long := capture.Line(capture.Server, `["`+strings.Repeat("x", 2<<20)+"\"]\r\n")
	text := capture.Line(capture.Stderr, "\"a\" \\ \x7f\x1b é\n")
	for _, batch := range [][]capture.Frame{
		{short, long, text, long},
		slices.Repeat([]capture.Frame{short, text}, 10_000),
	} {
		if err := w.Append(batch...); err != nil {
			t.Fatal(err)
		}
		sameLine := func(a, b capture.Frame) bool { return a.From == b.From && a.Wire() == b.Wire() }
		if got := drain(t, r); !slices.EqualFunc(got, batch, sameLine) {
			t.Errorf("the %d frames in the file are not the %d that were appended", len(got), len(batch))
		}
	}
}

func TestAppendMasksTheRecordAndNotTheCallersFrame(t *testing.T) {
	const secret = "s3cret-Value-1"
	request := func() []capture.Frame {
		frame := capture.Body(capture.Client, `{"a":"`+secret+`"}`)
		frame.Original = frame.Msg
		frame.HTTP = &capture.HTTP{Headers: map[string]string{"Authorization": "Bearer " + secret}}
		return []capture.Frame{frame}
	}
	w := create(t, capture.Header{})
	frames := request()
	if err := w.Append(frames...); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(frames, request()) {
		t.Errorf("the frame became %+v", frames[0])
	}
	recorded := drain(t, open(t, w.Path()))[0]
	if record := string(recorded.AppendRecord(nil)); strings.Contains(record, secret) || !recorded.Redacted {
		t.Errorf("the record is %s", record)
	}
}
