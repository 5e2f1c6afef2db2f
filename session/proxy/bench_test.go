package proxy

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/process"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/testserver"
)

var sizes = []int{256, 64 << 10, 4 << 20}

func filler(size int) string { return strings.Repeat("some plain words", size/16) }

func callWith(size int) string {
	return strings.TrimSuffix(modern(1, protocol.CallTool, "bench"), "}}") + `,"name":"echo","arguments":{"text":"` + filler(size) + "\"}}}\n"
}

func toFile(b *testing.B) func(...capture.Frame) {
	recording := testserver.Record(b, capture.Header{})
	return func(frames ...capture.Frame) { _ = recording.Append(frames...) }
}

// BenchmarkTap measures the work on one direction of stdio, from a read to the file, without the pipes.
func BenchmarkTap(b *testing.B) {
	streams := map[string]string{"flood": strings.Repeat(callWith(256), 1000)}
	for _, size := range sizes {
		streams[strconv.Itoa(size)] = callWith(size)
	}
	for name, stream := range streams {
		b.Run(name, func(b *testing.B) {
			tap, wire := Proxy{}.newTap(capture.Client, &journal{record: toFile(b)}, io.Discard), []byte(stream)
			b.SetBytes(int64(len(wire)))
			b.ReportAllocs()
			for b.Loop() {
				for chunk := range slices.Chunk(wire, process.ReadSize) {
					_, _ = tap.Write(chunk)
				}
			}
		})
	}
}

// BenchmarkHTTP measures a round trip, directly and through a proxy that records to a file.
func BenchmarkHTTP(b *testing.B) {
	for _, size := range sizes {
		request, response := callWith(size), []byte(`{"jsonrpc":"2.0","id":1,"result":{"text":"`+filler(size)+`"}}`)
		address := testserver.Listen(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", strconv.Itoa(len(response)))
			_, _ = w.Write(response)
		}))
		for _, way := range []string{"direct", "proxied"} {
			b.Run(fmt.Sprint(size, "/", way), func(b *testing.B) {
				f := front{TB: b, origin: strings.TrimSuffix(address, "/mcp")}.another()
				if way == "proxied" {
					p := Proxy{Record: toFile(b)}
					p.Target.URL = address
					f = serve(b, p)
				}
				b.ReportAllocs()
				for b.Loop() {
					got := f.open(b.Context(), http.MethodPost, "", request, protocol.HeaderVersion, protocol.Modern, protocol.HeaderMethod, protocol.CallTool)
					if n, _ := io.Copy(io.Discard, got.Body); n != int64(len(response)) {
						b.Fatalf("got %d bytes", n)
					}
					got.Body.Close()
				}
			})
		}
	}
}
