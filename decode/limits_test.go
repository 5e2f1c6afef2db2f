package decode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// numbered returns count copies of a pattern, each with its number for #.
func numbered(count int, pattern string) (copies []string) {
	for i := range count {
		copies = append(copies, strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return copies
}

func declaring(capabilities string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"` + mcp.MetaCapabilities + `":` +
		capabilities + `}}}`
}

func TestLimits(t *testing.T) {
	joined := func(count int, pattern string) string { return strings.Join(numbered(count, pattern), ",") }
	for _, c := range []struct {
		overflow string
		limit    int
		from     capture.Source
		messages func(count int) []string
	}{
		{
			"unanswered requests", maxPending, capture.Client,
			func(n int) []string { return numbered(n, `{"id":#,"method":"ping"}`) },
		},
		{"tasks", maxTasks, capture.Server, func(n int) []string {
			return numbered(n, `{"method":"notifications/tasks","params":{"taskId":"#"}}`)
		}},
		{
			"different sets of capabilities", maxDeclarations, capture.Client,
			func(n int) []string { return numbered(n, declaring(`{"n":#}`)) },
		},
		{"extensions", maxExtensions, capture.Client, func(n int) []string {
			return []string{declaring(`{"extensions":{` + joined(n, `"a.b/#":{}`) + `}}`)}
		}},
		{"bytes of capabilities", maxCapabilities - len(`{"n":""}`) - 1, capture.Client, func(n int) []string {
			return []string{declaring(`{"n":"` + strings.Repeat("x", n) + `"}`)}
		}},
		{"bytes of capabilities", 16, capture.Client, func(n int) []string {
			return numbered(n, declaring(`{"n":"#`+strings.Repeat("x", maxDeclared/16)+`"}`))
		}},
	} {
		for count, want := range map[int]string{c.limit: "", c.limit + 1: c.overflow} {
			decoder := New(catalog.Builtin())
			for i, message := range c.messages(count) {
				decoder.Decode(&capture.Frame{
					Number: i + 1,
					From:   c.from,
					Msg:    rawjson.Value(message),
				}, func(*Message) {})
			}
			if conn := decoder.Connections[0]; conn.Overflow != want ||
				len(conn.Negotiation().Extensions) > maxExtensions {
				t.Errorf("with %d for %s, the overflow is %q", count, c.overflow, conn.Overflow)
			}
		}
	}
}

func TestAnsweredCallsAreForgotten(t *testing.T) {
	conn, _ := conversation(t, "http\nclient ui\n"+strings.Repeat(`
		> tools/call {"_meta":{"progressToken":1}}
		< raw
		< {}
		> ping
		< status=500 raw
		> ping
		cancel
		> notifications/initialized
		< status=202 raw`, 3))
	if left := conn.calls.pending.count + len(conn.calls.pending.fromClient) + len(conn.calls.exchanges) +
		len(conn.calls.tokens); left != 0 {
		t.Errorf("left: %v, %v, %v", conn.calls.pending, conn.calls.exchanges, conn.calls.tokens)
	}
}

// The time for each call should be the same at either size.
func BenchmarkBatchOverHTTP(b *testing.B) {
	for _, size := range []int{5_000, 50_000} {
		batch := func(from capture.Source, pattern string) *capture.Frame {
			items := strings.Join(numbered(size, pattern), ",")
			return &capture.Frame{
				Number: 1,
				From:   from,
				Msg:    rawjson.Value("[" + items + "]"),
				HTTP:   &capture.HTTP{Exchange: 1},
			}
		}
		requests := batch(capture.Client, `{"id":#,"method":"ping"}`)
		responses := batch(capture.Server, `{"id":#,"result":{}}`)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				decoder := New(catalog.Builtin())
				decoder.Decode(requests, func(*Message) {})
				decoder.Decode(responses, func(*Message) {})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/call")
		})
	}
}
