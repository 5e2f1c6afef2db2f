package session_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/session"
)

const (
	crashes = `
		> "id":1,"method":"tools/call","params":{"name":"build",$plain}
		{"event":"exit","code":1}`
	works = `
		> "id":1,"method":"tools/call","params":{"name":"build",$plain}
		< "id":1,"result":{$done,"content":[{"type":"text","text":"built"}]}`
)

// labelled writes a script as the capture of a server that started some microseconds after noon.
func labelled(t *testing.T, label string, microseconds int, script string) string {
	t.Helper()
	_, frames, _ := strings.Cut(testcapture.Text(script), "\n")
	header := fmt.Sprintf(`{"mcparley":1,"transport":"stdio","label":%q,"started":"2026-08-01T12:00:00.%06dZ"}`,
		label, microseconds)
	path := filepath.Join(t.TempDir(), "test.jsonl")
	if err := os.WriteFile(path, []byte(header+"\n"+frames), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func merge(t *testing.T, paths ...string) *session.Session {
	t.Helper()
	var sessions []*session.Session
	for _, path := range paths {
		s, err := session.Open(path, catalog.Builtin())
		if err != nil {
			t.Fatal(err)
		}
		sessions = append(sessions, s)
	}
	merged, err := session.Merge(sessions)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = merged.Close() })
	if err := merged.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	return merged
}

// shownOf describes one server's rows and findings, without their numbers.
func shownOf(s *session.Session, server int) (lines []string) {
	for index := range s.State().Rows {
		if row := s.Row(index); row.Server == server {
			frame, _ := s.Frame(row.Last().Frame)
			lines = append(lines, fmt.Sprint(row.Method, row.Outcome, row.Total, s.Row(row.RootRow).Name, frame.Content()))
		}
	}
	for _, f := range s.RuleSummary().Findings {
		if s.Row(f.Row).Server == server {
			lines = append(lines, fmt.Sprint(f.Rule.ID, f.Severity, f.Count, f.Past))
		}
	}
	return lines
}

func TestEachMergedServerShowsWhatItShowsAlone(t *testing.T) {
	scripts := []string{conversation, crashes, works, crashes + works, crashes + crashes}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var paths []string
		for range 4 {
			paths = append(paths, labelled(t, "same", random.IntN(50_000), scripts[random.IntN(len(scripts))]))
		}
		merged := merge(t, paths...)
		for server, path := range paths {
			got := shownOf(merged, server)
			if want := shownOf(testcapture.Load(t, path), 0); !slices.Equal(got, want) {
				t.Fatalf("server %d shows\n%s\nand alone\n%s", server, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
		for index := 1; index < merged.State().Rows; index++ {
			if merged.Row(index).Time < merged.Row(index-1).Time {
				t.Fatalf("row %d is earlier than the one before it", index)
			}
		}
	}
}

func TestAnotherServersSuccessLeavesAFindingStanding(t *testing.T) {
	merged := merge(t, labelled(t, "git", 0, crashes), labelled(t, "git", 900_000, works))
	findings := merged.RuleSummary().Findings
	if len(findings) != 1 || findings[0].Past || !strings.HasPrefix(findings[0].Message, "git: ") {
		t.Errorf("the findings are %+v", findings)
	}
	if restarted := load(t, crashes+works).RuleSummary().Findings; len(restarted) != 1 || !restarted[0].Past {
		t.Errorf("after a restart of one server, the findings are %+v", restarted)
	}
	for text, want := range map[string][]int{"server:git": {0, 1}, "server:git-2": {2}, "server:gi": {0, 1, 2}} {
		filter, _ := session.ParseFilter(text)
		if got, _ := merged.Select(t.Context(), filter, merged.RuleSummary(), 0, 3); !slices.Equal(got, want) {
			t.Errorf("%s picks %v, want %v", text, got, want)
		}
	}
}

func TestAMergedSessionFollowsItsLiveCapture(t *testing.T) {
	live, err := capture.Create(filepath.Join(t.TempDir(), "live.jsonl"), capture.Header{Transport: "stdio"})
	if err != nil {
		t.Fatal(err)
	}
	defer live.Close()
	merged := merge(t, labelled(t, "past", 0, works), live.Path())
	if err := live.Append(capture.Line(capture.Stderr, "later\n")); err != nil {
		t.Fatal(err)
	}
	if err := merged.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	state := merged.State()
	if row := merged.Row(1); row.Name != "later" || row.Server != 1 {
		t.Errorf("the new row is %+v", row)
	}
	if !state.Live || state.IsLive(0) || !state.IsLive(1) {
		t.Errorf("the state is %+v", state)
	}
	if got := merged.RuleSummary().Unjudged; got != "live: there is no JSON-RPC message" {
		t.Errorf("unjudged: %q", got)
	}
}

func TestLikeNamedToolsOfTwoServersAreSummedUpApart(t *testing.T) {
	const call = `
		> "id":1,"method":"tools/call","params":{"name":"search",$tasks}
		< "id":1,"result":{$done,"content":[]}`
	tools := merge(t, labelled(t, "a", 0, call), labelled(t, "b", 0, call)).Tools()
	if len(tools) != 2 || tools[0].Calls != 1 || tools[1].Server != 1 {
		t.Errorf("got %+v", tools)
	}
}
