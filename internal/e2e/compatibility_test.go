package e2e

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// firstRelease holds files that the first release wrote or read. They are frozen: whatever a release stored must work
// in every later one, so a test that fails on them asks for a fix in the program.
const firstRelease = "testdata/first-release/"

// restore copies a folder of the first release's files into one of the user's.
func (u *user) restore(frozen, to string) {
	u.Helper()
	if err := os.CopyFS(filepath.Join(u.dir, to), os.DirFS(firstRelease+frozen)); err != nil {
		u.Fatal(err)
	}
}

// frozen returns the text of a file in testdata, unpacked.
func (u *user) frozen(path string) string {
	u.Helper()
	file, err := os.Open(path)
	if err != nil {
		u.Fatal(err)
	}
	defer file.Close()
	var text io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if text, err = gzip.NewReader(file); err != nil {
			u.Fatal(err)
		}
	}
	content, err := io.ReadAll(text)
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func TestACaptureOfTheFirstReleaseOpensWhole(t *testing.T) {
	written, _ := filepath.Glob(firstRelease + "files/*.jsonl*")
	if len(written) == 0 {
		t.Fatal("there are no captures")
	}
	for _, path := range append(written, "testdata/version-1.jsonl", "testdata/version-1-probe.jsonl") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			u := newUser(t)
			records := strings.Split(strings.TrimSpace(u.frozen(path)), "\n")[1:]
			stdout, _ := u.run(0, "log", "--format", "json", absolute(t, path))
			lines := strings.Split(strings.TrimSpace(stdout), "\n")
			if len(lines) != len(records) {
				t.Fatalf("%d records read as %d", len(records), len(lines))
			}
			for i, line := range lines {
				if !rawjson.Value(line).Object().With("frame", "").Value().Equal(rawjson.Value(records[i])) {
					t.Errorf("record %d reads as %s", i+1, line)
				}
			}
		})
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAVersion1CaptureKeepsItsFindings(t *testing.T) {
	u := newUser(t)
	// Its messages are abridged.
	report := u.check(1, "--ignore", "message-malformed", absolute(t, "testdata/version-1.jsonl"))
	const want = "legacy 2025-11-25 ui=off !not-jsonrpc !server-exited"
	if got := report.outline(); len(report.Connections) != 2 || got != want {
		t.Errorf("%d connections; the last is %s", len(report.Connections), got)
	}
}

func TestAVersion1ProbeKeepsItsMatrix(t *testing.T) {
	u := newUser(t)
	stdout, _ := u.run(1, "check", absolute(t, "testdata/version-1-probe.jsonl"))
	u.sees(strings.Join(strings.Fields(stdout), " "), "fallback-broken", "without ui not tested broken",
		"tools/call save works for a client with all extensions")
	if strings.Contains(stdout, "stopped before its end") {
		t.Error(stdout)
	}
}

func TestPreferencesOfTheFirstReleaseApply(t *testing.T) {
	u := newUser(t)
	u.restore("files", ".")
	u.run(0, "check", "proxy.jsonl") // It has a warning, and no error.
	u.restore("config", "home")
	u.run(1, "check", "proxy.jsonl")
	u.run(0, "check", "--fail-on", "error", "proxy.jsonl")
}

func TestADescriptionOfTheFirstReleaseIsEnforced(t *testing.T) {
	u := newUser(t)
	u.restore("config/extensions", "home/extensions")
	for flags, want := range map[string]string{
		`--with com.example/table`:                       "table=on",
		`--with com.example/table={}`:                    "table=off !settings-invalid",
		`--with com.example/table={"formats":["tsv"]}`:   "table=off !settings-unmet",
		`--with com.example/grid`:                        "!id-near-miss",
		`--with com.example/table --protocol 2025-11-25`: "table=off",
	} {
		args := append(strings.Fields("--fail-on never --with ui "+flags), spawn()...)
		if got := u.check(0, args...).outline(); !strings.HasSuffix(got, want) {
			t.Errorf("%s gives %s, want %s", flags, got, want)
		}
	}
	stdout, _ := u.run(0, "explain", "com.example/table")
	u.sees(stdout, "tables/sort", "notifications/tables/*", "urn:example:table", "https://example.com/tables")
	stdout, _ = u.run(0, "explain", "com.example/notes")
	u.sees(stdout, "Notes")
}
