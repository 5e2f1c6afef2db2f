package sse

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func TestEventsWhateverTheLineEndingsAndReads(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	stream := "\ufeffdata: a\ndata:  b\n\n: comment\n\nid: 1\nretry: 250\nevent: ping\ndata:\n\n" +
		"data:" + long + "\n\nretry: soon\nevent: endpoint\ndata: /m?a=b:c\n\nid: 2\ndata: cut\n"
	want := []Event{{Message, "a\n b"}, {Message, long}, {"endpoint", "/m?a=b:c"}}
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(stream, "\n", ending)
		for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var position Position
			var got []Event
			reader := NewReader(source, &position)
			for event, err := reader.Next(); err == nil; event, err = reader.Next() {
				got = append(got, event)
			}
			if !slices.Equal(got, want) || position != (Position{"1", 250 * time.Millisecond}) {
				t.Errorf("with %q: got %.20q at %v", ending, got, position)
			}
		}
	}
}
