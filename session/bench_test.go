package session_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/testcapture"
)

// calls writes a capture of modern tool calls, of about a kilobyte a frame.
func calls(b *testing.B, frames int) (path string, size int64) {
	var script strings.Builder
	text := strings.Repeat(`the \"quick\" café fox\n`, 50)
	for id := range frames / 2 {
		fmt.Fprintf(&script, `> "id":%d,"method":"tools/call","params":{$tasks,"name":"search","arguments":{"query":"%s"}}`+"\n", id, text[:len(text)/5])
		fmt.Fprintf(&script, `< "id":%d,"result":{$done,"content":[{"type":"text","text":"%s"}]}`+"\n", id, text)
	}
	path = testcapture.File(b, script.String())
	info, err := os.Stat(path)
	if err != nil {
		b.Fatal(err)
	}
	return path, info.Size()
}

func BenchmarkLoad(b *testing.B) {
	path, size := calls(b, 100_000)
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		if s := testcapture.Load(b, path); s.State().Rows != 50_000 || len(s.Summary().Findings) > 0 {
			b.Fatalf("%+v %+v", s.State(), s.Summary().Findings)
		}
	}
}

// BenchmarkScan is the floor for BenchmarkLoad: the standard library checks that each line is JSON.
func BenchmarkScan(b *testing.B) {
	path, size := calls(b, 100_000)
	b.SetBytes(size)
	for b.Loop() {
		content, _ := os.ReadFile(path)
		for line := range bytes.Lines(content) {
			if !json.Valid(line) {
				b.Fatal("not JSON")
			}
		}
	}
}
