package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/rawjson"
)

// The capture in testdata is frozen: whatever a release stored must open, whole, in every later one.
func TestAVersionOneCaptureOpensWhole(t *testing.T) {
	u := newUser(t)
	path, err := filepath.Abs("testdata/version-1.jsonl")
	frozen, readErr := os.ReadFile(path)
	if err := cmp.Or(err, readErr); err != nil {
		t.Fatal(err)
	}
	records := strings.Split(strings.TrimSpace(string(frozen)), "\n")[1:]
	stdout, _ := u.run(0, "log", "--format", "json", path)
	for i, line := range strings.Split(strings.TrimSpace(stdout), "\n") {
		if !rawjson.Value(line).Object().With("frame", "").Value().Equal(rawjson.Value(records[i])) {
			t.Errorf("record %d reads as %s", i+1, line)
		}
	}
	report := u.check(1, path)
	if got := report.outline(); strings.Count(stdout, "\n") != len(records) || len(report.Connections) != 2 ||
		got != "legacy 2025-11-25 ui=off !not-jsonrpc !degraded !server-exited" {
		t.Errorf("%d connections; the last is %s", len(report.Connections), got)
	}
}

func TestAVersion1ProbeKeepsItsMatrix(t *testing.T) {
	u := newUser(t)
	path, err := filepath.Abs("testdata/version-1-probe.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	stdout, _ := u.run(1, "check", path)
	u.sees(strings.Join(strings.Fields(stdout), " "), "fallback-broken", "all extensions not tested works", "without ui not tested broken")
	if strings.Contains(stdout, "had not run to its end") {
		t.Error(stdout)
	}
}
