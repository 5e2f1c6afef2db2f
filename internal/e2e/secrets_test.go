package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/testcapture"
)

func TestExportRefusesTheNameOfAFormatThatItDoesNotWrite(t *testing.T) {
	u := newUser(t)
	file := u.write("c.jsonl", testcapture.Text(leaky))
	_, stderr := u.run(2, "export", "-o", "x.CSV.gz", file)
	u.sees(stderr, "no .csv format", "--format")
	if _, err := os.Stat(filepath.Join(u.dir, "x.CSV.gz")); err == nil {
		t.Error("a file was left")
	}
	u.run(0, "export", "--format", "capture", "-o", "x.csv", file)
	_, stderr = u.run(0, "export", "-o", "x.log", file)
	u.sees(stderr, "JSON Lines")
}

func TestComparisonsMaskWhatTheyQuote(t *testing.T) {
	u := newUser(t)
	a := u.write("a.jsonl", testcapture.Text(leaky))
	b := u.write("b.jsonl", testcapture.Text(strings.ReplaceAll(leaky, "sesame-0", "sesame-1")))
	for _, format := range []string{"text", "json"} {
		stdout, _ := u.run(1, "diff", "--format", format, a, b)
		u.sees(stdout, "[redacted]")
		u.misses(stdout, "sesame")
		stdout, _ = u.run(1, append([]string{"replay", "--yes", "--format", format, a}, spawn()...)...)
		u.sees(stdout, "[redacted]")
		u.misses(stdout, "sesame")
	}
}

func TestCheckMasksWhatItQuotes(t *testing.T) {
	u := newUser(t)
	file := u.write("c.jsonl", testcapture.Text(leaky))
	for _, format := range []string{"text", "json", "junit", "sarif", "markdown"} {
		stdout, _ := u.run(1, "check", "--format", format, file)
		u.sees(stdout, "redacted")
		u.misses(stdout, "sesame")
	}
}

func TestAServerThatDoesNotStartIsQuotedMasked(t *testing.T) {
	needShell(t)
	u := newUser(t)
	file := u.write("c.jsonl", testcapture.Text(leaky))
	script := u.write("server.sh", `echo "refused $API_KEY, password=sesame-22" >&2; exit 3`)
	for _, command := range [][]string{{"check"}, {"probe"}, {"replay", "--yes", file}} {
		recording := command[0] + ".jsonl"
		args := slices.Concat(command, []string{"-o", recording, "--env", "API_KEY=sesame-21", "--", "sh", script})
		output, _ := u.command(args...).CombinedOutput()
		u.sees(string(output), "refused [redacted]")
		u.misses(string(output), "sesame")
		u.misses(u.read(recording), "sesame-21")
	}
}

func TestReplayListsItsCallsMasked(t *testing.T) {
	u := newUser(t)
	_, stderr := u.run(2, append([]string{"replay", u.write("c.jsonl", testcapture.Text(leaky))}, spawn()...)...)
	u.sees(stderr, "Brest")
	u.misses(stderr, "sesame")
}
