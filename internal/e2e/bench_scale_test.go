//go:build linux

package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

// oneConnection is a handshake, a list and a call whose result is the text RESULT.
const oneConnection = `
	> "id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},` +
	`"clientInfo":{"name":"host","version":"1"}}
	< "id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},` +
	`"serverInfo":{"name":"weather","version":"1"}}
	> "method":"notifications/initialized"
	> "id":2,"method":"tools/list"
	< "id":2,"result":{"tools":[{"name":"read","description":"Reads.","inputSchema":{"type":"object"}}]}
	> "id":3,"method":"tools/call","params":{"name":"read","arguments":{}}
	< "id":3,"result":{"content":[{"type":"text","text":"RESULT"}]}
	{"event":"exit","code":0}`

// writeRepeating writes a file that has one part many times.
func writeRepeating(b *testing.B, before, part string, count int, after string) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "capture.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	fmt.Fprint(out, before)
	for range count {
		fmt.Fprint(out, part)
	}
	fmt.Fprint(out, after)
	if err := cmp.Or(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// resetPeakMemory forgets what earlier benchmarks took, since the peak that Linux reports for a child is at least its
// parent's. See proc_pid_clear_refs(5).
func resetPeakMemory(b *testing.B) {
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		b.Fatal(err)
	}
}

// measureCommand reports the medians of a command's time, CPU time and peak memory. Its output is thrown away.
func measureCommand(b *testing.B, args ...string) {
	var times, cpuTimes, peaks []float64
	resetPeakMemory(b)
	for b.Loop() {
		cmd := exec.Command(binary, args...)
		cmd.Env = append(os.Environ(), "MCPARLEY_HOME="+b.TempDir())
		started := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		times = append(times, time.Since(started).Seconds())
		cpuTimes = append(cpuTimes, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		peaks = append(peaks, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "s")
	b.ReportMetric(median(cpuTimes), "cpu-s")
	b.ReportMetric(median(peaks), "MiB")
}

// BenchmarkExport exports a capture in which one result is 64 MiB of text, in lines.
func BenchmarkExport(b *testing.B) {
	const line = `the \"quick\" café serves a plain and rather long sentence\n`
	before, after, _ := strings.Cut(testcapture.Text(oneConnection), "RESULT")
	path := writeRepeating(b, before, line, 64<<20/len(line), after)
	for _, format := range []string{"capture", "har", "markdown", "otlp", "html"} {
		b.Run(format, func(b *testing.B) { measureCommand(b, "export", "--format", format, path) })
	}
	withSecret := writeRepeating(b, before+`password=Zx81kqPw93Lm\n`, line, 64<<20/len(line), after)
	b.Run("secret", func(b *testing.B) { measureCommand(b, "export", "--format", "capture", withSecret) })
}

// BenchmarkDiff compares two captures of 10,000 connections each.
func BenchmarkDiff(b *testing.B) {
	header, frames, _ := strings.Cut(testcapture.Text(oneConnection), "\n")
	path := writeRepeating(b, header+"\n", frames, 10_000, "")
	measureCommand(b, "diff", path, path)
}

// BenchmarkHome times the first screen with a recording on it, among 5,000.
// It then waits a second, and takes the share of a core that is used in the ten after that.
func BenchmarkHome(b *testing.B) {
	const idleTime = 10 * time.Second
	home := homeWithRecordings(b, 5000)
	var times, shares []float64
	for b.Loop() {
		device, tty, err := pty.Open()
		if err := cmp.Or(err, pty.Setsize(device, &pty.Winsize{Cols: 120, Rows: 40})); err != nil {
			b.Fatal(err)
		}
		cmd := exec.Command(binary, "--theme", "none")
		cmd.Env = append(os.Environ(), "MCPARLEY_HOME="+home)
		cmd.Stdin = tty
		cmd.Stdout = tty
		started := time.Now()
		if err := cmp.Or(cmd.Start(), tty.Close()); err != nil {
			b.Fatal(err)
		}
		for screen := bufio.NewScanner(device); !strings.Contains(screen.Text(), "weather"); {
			if !screen.Scan() {
				b.Fatal("no recording was shown")
			}
		}
		times = append(times, time.Since(started).Seconds()*1e3)
		go func() { _, _ = io.Copy(io.Discard, device) }()
		time.Sleep(time.Second)
		before := cpuTimeOf(b, cmd.Process)
		time.Sleep(idleTime)
		shares = append(shares, 100*(cpuTimeOf(b, cmd.Process)-before).Seconds()/idleTime.Seconds())
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = device.Close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "first-screen-ms")
	b.ReportMetric(median(shares), "idle-%cpu")
}

// homeWithRecordings returns a folder for MCPARLEY_HOME, with recordings that are a minute apart.
func homeWithRecordings(b *testing.B, count int) string {
	home := b.TempDir()
	folder := filepath.Join(home, "recordings")
	if err := os.Mkdir(folder, 0o700); err != nil {
		b.Fatal(err)
	}
	_, frames, _ := strings.Cut(testcapture.Text(oneConnection), "\n")
	for age := range count {
		started := time.Now().Add(-time.Duration(age) * time.Minute)
		header := fmt.Sprintf(`{"mcparley":1,"started":%q,"transport":"stdio","label":"weather","command":["weather"]}`,
			started.Format(time.RFC3339))
		path := filepath.Join(folder, started.Format("20060102-150405")+"-weather.jsonl")
		if err := os.WriteFile(path, []byte(header+"\n"+frames), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return home
}

// cpuTimeOf returns the user and system time of a running process. See proc_pid_stat(5).
func cpuTimeOf(b *testing.B, process *os.Process) time.Duration {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.Pid))
	if err != nil {
		b.Fatal(err)
	}
	fields := strings.Fields(string(stat))
	return time.Duration(rawjson.Value(fields[13]).Int()+rawjson.Value(fields[14]).Int()) * tick
}
