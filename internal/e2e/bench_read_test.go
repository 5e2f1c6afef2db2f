//go:build linux

package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

const searchTool = `{"name":"search","description":"Searches.","inputSchema":` +
	`{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}}`

// toolCalls writes a capture of modern tool calls, at about a kilobyte a frame.
func toolCalls(b *testing.B, frames int) string {
	text := strings.Repeat(`the \"quick\" café serves a plain and rather long sentence\n`, 20)
	_, call, _ := strings.Cut(testcapture.Text(`
		> "id":%d,"method":"tools/call","params":{$tasks,"name":"search","arguments":{"query":"`+text[:len(text)/5]+`"}}
		< "id":%[1]d,"result":{$done,"content":[{"type":"text","text":"`+text+`"}]}`), "\n")
	file, err := os.Create(filepath.Join(b.TempDir(), "calls.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	fmt.Fprint(out, testcapture.Text(`
		> "id":"list","method":"tools/list","params":{$tasks}
		< "id":"list","result":{$done,"ttlMs":0,"cacheScope":"public","tools":[`+searchTool+`]}`))
	for id := range frames / 2 {
		fmt.Fprintf(out, call, id)
	}
	if err := cmp.Or(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// BenchmarkCheck has for its baseline the standard library's check that each line is JSON.
func BenchmarkCheck(b *testing.B) {
	for _, frames := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(frames), func(b *testing.B) {
			path := toolCalls(b, frames)
			resetPeakMemory(b)
			versus(b, "s", func(ours bool) float64 {
				started := time.Now()
				if ours {
					cmd := exec.Command(binary, "check", path)
					if output, err := cmd.Output(); err != nil {
						b.Fatalf("%v: %s", err, output)
					}
					b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "MiB")
				} else {
					scan(b, path)
				}
				return time.Since(started).Seconds()
			})
		})
	}
}

func scan(b *testing.B, path string) {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Buffer(make([]byte, 64<<10), 64<<10); lines.Scan(); {
		if !json.Valid(lines.Bytes()) {
			b.Fatal("not JSON")
		}
	}
}

// BenchmarkOpen times the first screen with rows on it, and takes the peak memory once all is indexed.
func BenchmarkOpen(b *testing.B) {
	path := toolCalls(b, 1_000_000)
	var times []float64
	for b.Loop() {
		device, tty, err := pty.Open()
		if err := cmp.Or(err, pty.Setsize(device, &pty.Winsize{Cols: 160, Rows: 50})); err != nil {
			b.Fatal(err)
		}
		cmd := exec.Command(binary, "open", "--theme", "none", path)
		cmd.Stdin = tty
		cmd.Stdout = tty
		started := time.Now()
		finish := launch(b, cmd)
		screen := bufio.NewScanner(device)
		for screen.Scan() && !strings.Contains(screen.Text(), "search") {
			continue
		}
		times = append(times, time.Since(started).Seconds()*1e3)
		for screen.Scan() && !strings.Contains(screen.Text(), "500001 rows") {
			continue
		}
		finish()
		_ = device.Close()
		_ = tty.Close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "first-screen-ms")
}
