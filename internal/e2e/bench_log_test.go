//go:build linux

package e2e

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// BenchmarkOpenLog times the first screen with rows on it, for a host's log of 200,000 messages (90 MB).
func BenchmarkOpenLog(b *testing.B) {
	log := desktopCalls(100_000)
	for name, content := range map[string][]byte{"plain": []byte(log), "gzip": gzipText(log)} {
		b.Run(name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "tides.log")
			if err := os.WriteFile(path, content, 0o600); err != nil {
				b.Fatal(err)
			}
			b.Setenv("TMPDIR", b.TempDir()) // The program is killed, so it cannot remove its copy.
			var times []float64
			for b.Loop() {
				times = append(times, timeToShow(b, "level", "open", "--theme", "none", path).Seconds()*1e3)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "first-screen-ms")
		})
	}
}

// timeToShow returns how long the program takes to draw a text on a terminal.
func timeToShow(b *testing.B, text string, args ...string) time.Duration {
	device, tty, err := pty.Open()
	if err := cmp.Or(err, pty.Setsize(device, &pty.Winsize{Cols: 160, Rows: 50})); err != nil {
		b.Fatal(err)
	}
	defer device.Close()
	cmd := exec.Command(binary, args...)
	cmd.Stdin = tty
	cmd.Stdout = tty
	started := time.Now()
	defer launch(b, cmd)()
	_ = tty.Close() // So the program's end also ends the screen.
	for screen := bufio.NewScanner(device); screen.Scan(); {
		if strings.Contains(screen.Text(), text) {
			return time.Since(started)
		}
	}
	b.Fatalf("the screen never showed %q", text)
	return 0
}
