package importer

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// fuzz checks that a reader survives any input, and writes only whole records. Lines of our own captures pass as
// they are.
func fuzz(f *testing.F, chosen format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, log string) {
		var out strings.Builder
		conv := newConverter(&out)
		chosen.recognises(log)
		if chosen.read(bufio.NewReader(strings.NewReader(log)), conv) != nil {
			return
		}
		if err := conv.finish(); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			if record, _ := rawjson.Parse(line); !record.IsObject() && chosen.name != "" &&
				!strings.Contains(log, exportKey) && len(line) < rawjson.MaxDepth {
				t.Fatalf("wrote %q", line)
			}
		}
	})
}

func FuzzDesktop(f *testing.F) {
	fuzz(f, desktopFormat, sample(f, "desktop.log"), sample(f, "desktop-combined.log"))
}

func FuzzInspector(f *testing.F) {
	fuzz(f, inspectorFormat, sample(f, "inspector.json"), sample(f, "inspector-network.json"))
}

func FuzzHAR(f *testing.F) {
	fuzz(f, harFormat, sample(f, "browser.har"),
		`{"log":{"entries":[{"request":{"postData":{"text":"{}"}},"_mcparley":[{"frame":1,"t":0,"from":"client",`+
			`"body":0}]}],"_mcparley":{"header":{"mcparley":1}}}}`)
}

func FuzzVSCode(f *testing.F)     { fuzz(f, vscodeFormat, sample(f, "vscode.log")) }
func FuzzGoSDK(f *testing.F)      { fuzz(f, goSDKFormat, sample(f, "gosdk.log")) }
func FuzzMcpsnoop(f *testing.F)   { fuzz(f, mcpsnoopFormat, sample(f, "mcpsnoop.jsonl")) }
func FuzzBare(f *testing.F)       { fuzz(f, bareFormat, sample(f, "bare.jsonl"), sample(f, "pasted.md")) }
func FuzzPython(f *testing.F)     { fuzz(f, pythonFormat, sample(f, "python.log")) }
func FuzzCursor(f *testing.F)     { fuzz(f, cursorFormat, sample(f, "cursor.log")) }
func FuzzClaudeCode(f *testing.F) { fuzz(f, claudeCodeFormat, sample(f, "claudecode.jsonl")) }
func FuzzCaptures(f *testing.F)   { fuzz(f, captureFormat, "junk\n"+header+ping+header+ping) }

func FuzzConvert(f *testing.F) {
	f.Add(gzipped(header + ping))
	f.Add(sample(f, "cursor.log"))
	f.Add(sample(f, "claudecode.jsonl"))
	f.Fuzz(func(t *testing.T, log string) {
		if header, err := convertAll(io.Discard, strings.NewReader(log)); err == nil &&
			(header.Version == 0 || header.Transport == "") {
			t.Fatalf("the header is %+v", header)
		}
	})
}
