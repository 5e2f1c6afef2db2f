package e2e

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// The benchmarks of docs/reference/performance.md.
// Each sets the built binary beside a baseline, in alternate rounds, and reports medians.

const echoFlag = "-echo-server"

// echoMain is the cheapest server there can be, so that the proxy's cost shows: it sends back each line.
func echoMain() {
	if len(os.Args) < 2 || os.Args[1] != echoFlag {
		return
	}
	in := bufio.NewReaderSize(os.Stdin, 64<<10)
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		line = append(line, part...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			os.Exit(0)
		}
		_, _ = out.Write(line)
		if in.Buffered() == 0 {
			_ = out.Flush()
		}
		line = line[:0]
	}
}

func request(size int) []byte {
	const start, end = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"text":"`,
		"\"}}}\n"
	const words = "lorem ipsum dolor "
	return []byte(start + strings.Repeat(words, size/len(words))[:size-len(start)-len(end)] + end)
}

func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// versus reports the median of a measure without and with mcparley, and their ratio.
func versus(b *testing.B, unit string, measure func(ours bool) float64) {
	var baseline, ours []float64
	for b.Loop() {
		baseline = append(baseline, measure(false))
		ours = append(ours, measure(true))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(baseline), "baseline-"+unit)
	b.ReportMetric(median(ours), unit)
	b.ReportMetric(median(ours)/median(baseline), "times")
}

// launch starts a command, and returns what ends it and reports its peak memory, if it is ours.
func launch(b *testing.B, cmd *exec.Cmd) (finish func()) {
	home := b.TempDir()
	cmd.Env = append(os.Environ(), "MCPARLEY_HOME="+home)
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	return func() {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		if peak := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); peak != nil && cmd.Path == binary {
			b.ReportMetric(float64(rawjson.Value(peak[1]).Int())/1024, "MiB")
		}
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = os.RemoveAll(home)
	}
}

func echoOnStdio(b *testing.B, proxied bool) (in io.Writer, out io.Reader, finish func()) {
	cmd := exec.Command(os.Args[0], echoFlag)
	if proxied {
		cmd = exec.Command(binary, "proxy", "--", os.Args[0], echoFlag)
	}
	in, _ = cmd.StdinPipe()
	out, _ = cmd.StdoutPipe()
	return in, out, launch(b, cmd)
}

// p50 returns the median time of a round trip, in microseconds.
func p50(b *testing.B, message []byte, trip func() (io.Reader, error)) float64 {
	var times []float64
	reply := make([]byte, len(message))
	for range min(3000, 192<<20/len(message)) {
		started := time.Now()
		source, err := trip()
		if err == nil {
			_, err = io.ReadFull(source, reply)
		}
		times = append(times, float64(time.Since(started))/1e3)
		if err != nil || !bytes.Equal(reply, message) {
			b.Fatal("the reply was changed or lost: ", err)
		}
	}
	return median(times)
}

func BenchmarkStdio(b *testing.B) {
	for _, size := range []int{256, 64 << 10, 4 << 20, 64 << 20} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			message := request(size)
			versus(b, "µs", func(proxied bool) float64 {
				in, out, finish := echoOnStdio(b, proxied)
				defer finish()
				return p50(b, message, func() (io.Reader, error) {
					_, err := in.Write(message)
					return out, err
				})
			})
		})
	}
}

func BenchmarkFirstReply(b *testing.B) {
	versus(b, "ms", func(proxied bool) float64 {
		started := time.Now()
		in, out, finish := echoOnStdio(b, proxied)
		defer finish()
		_, _ = in.Write(request(256))
		if _, err := io.ReadFull(out, make([]byte, 256)); err != nil {
			b.Fatal(err)
		}
		return time.Since(started).Seconds() * 1e3
	})
}

func BenchmarkFlood(b *testing.B) {
	const count = 200_000
	flood := bytes.Repeat(request(256), count)
	versus(b, "messages/s", func(proxied bool) float64 {
		in, out, finish := echoOnStdio(b, proxied)
		defer finish()
		started := time.Now()
		go func() { _, _ = in.Write(flood) }()
		if _, err := io.CopyN(io.Discard, out, int64(len(flood))); err != nil {
			b.Fatal(err)
		}
		return count / time.Since(started).Seconds()
	})
}

func BenchmarkHTTP(b *testing.B) {
	server := testserver.Listen(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	}))
	for _, size := range []int{256, 64 << 10, 64 << 20} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			message := request(size)
			versus(b, "µs", func(proxied bool) float64 {
				url := server
				if proxied {
					cmd := exec.Command(binary, "proxy", "--listen", "0", server)
					stderr, _ := cmd.StderrPipe()
					defer launch(b, cmd)()
					line, _ := bufio.NewReader(stderr).ReadString('\n')
					url = regexp.MustCompile(`http://127[\d.:]+[/\w]*`).FindString(line)
				}
				return p50(b, message, func() (io.Reader, error) {
					response, err := http.Post(url, "application/json", bytes.NewReader(message))
					if err != nil {
						return nil, err
					}
					defer response.Body.Close()
					body, err := io.ReadAll(response.Body)
					return bytes.NewReader(body), err
				})
			})
		})
	}
}
