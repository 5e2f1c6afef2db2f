package recordings_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/session/recordings"
)

const (
	discover = `> "id":1,"method":"server/discover","params":{$plain}
		{"from":"stderr","text":"ready"}
		< "id":1,"result":{$cached,"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},
			"_meta":{"~/serverInfo":{"name":"weather","version":"2"}}}`
	work = `> "id":2,"method":"tools/list","params":{$plain}
		< "id":2,"result":{$cached,"tools":[]}`
	exit = "\n" + `{"event":"exit","code":0}`
)

func newFolder(t testing.TB) *recordings.Folder {
	t.Setenv("MCPARLEY_HOME", t.TempDir())
	if err := os.Mkdir(home.Recordings(), 0o700); err != nil {
		t.Fatal(err)
	}
	return &recordings.Folder{Path: home.Recordings()}
}

// write leaves the recording of a command that started, and was last written, at a second.
func write(t testing.TB, second int, command, script string) string {
	started := time.Date(2026, 10, 1, 10, 0, second, 0, time.UTC)
	_, frames, _ := strings.Cut(testcapture.Text(script), "\n")
	header := fmt.Sprintf(`{"mcparley":1,"started":%q,"transport":"stdio","label":"%s%d","command":[%[2]q]}`,
		started.Format(time.RFC3339), command, second)
	path := filepath.Join(home.Recordings(), started.Format("20060102-150405")+"-"+command+".jsonl")
	written := os.WriteFile(path, []byte(header+"\n"+frames), 0o600)
	if err := cmp.Or(written, os.Chtimes(path, started, started)); err != nil {
		t.Fatal(err)
	}
	return path
}

func list(t testing.TB, folder *recordings.Folder) []recordings.Recording {
	all, err := folder.List()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestADiscoverFileIsFoldedIntoItsSessionAlone(t *testing.T) {
	folder := newFolder(t)
	write(t, 0, "a", discover+exit)
	write(t, 1, "b", work)               // another server
	write(t, 2, "a", discover+"\n"+work) // has its own
	write(t, 3, "a", work)
	write(t, 4, "a", work) // the discover file is taken
	write(t, 100, "a", discover)
	write(t, 120, "a", work) // too late
	write(t, 200, "a", discover+"\n"+strings.Repeat(`{"from":"stderr","text":"downloading"}`+"\n", 2000)+
		`< "id":1,"error":{"code":1,"message":""}`)
	write(t, 225, "a", `{"from":"stderr","text":"the client has yet to speak"}`) // the discover file took 20 s
	var labels []string
	for _, r := range list(t, folder) {
		want := ""
		if r.Discover != nil {
			r.Label = r.Label + "+" + r.Discover.Label
			want = r.Discover.Path
		}
		labels = append(labels, r.Label)
		if recordings.DiscoverFileOf(r.Path) != want {
			t.Errorf("the discover file of %s is %q", r.Label, recordings.DiscoverFileOf(r.Path))
		}
	}
	if got := strings.Join(labels, " "); got != "a225+a200 a120 a100 a4 a3+a0 a2 b1" {
		t.Error(got)
	}
}

func TestADiscoverFileIsFoundUnderANameOfTheUsersChoosing(t *testing.T) {
	newFolder(t)
	discoverPath := write(t, 0, "a", discover)
	sessionPath := write(t, 1, "a", work)
	t.Chdir(t.TempDir())
	if err := cmp.Or(os.Rename(discoverPath, "log.jsonl"), os.Rename(sessionPath, "log-2.jsonl")); err != nil {
		t.Fatal(err)
	}
	if got := recordings.DiscoverFileOf("log-2.jsonl"); got != "log.jsonl" {
		t.Errorf("got %q", got)
	}
}

func TestNewestPrefersASessionToItsDiscoverFile(t *testing.T) {
	newFolder(t)
	discoverPath := write(t, 0, "a", discover)
	if got, _ := recordings.Newest(); got != discoverPath {
		t.Errorf("a lone discover file gives %q", got)
	}
	sessionPath := write(t, 1, "a", work)
	_ = os.Chtimes(discoverPath, time.Time{}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	if got, _ := recordings.Newest(); got != sessionPath {
		t.Errorf("a discover file that ends last gives %q", got)
	}
}

func TestAListingFollowsALiveRecording(t *testing.T) {
	folder := newFolder(t)
	_ = os.WriteFile(filepath.Join(folder.Path, "notes.jsonl"), []byte("{}"), 0o600)
	writer, err := recordings.Record(capture.Header{Label: "now"})
	if err != nil {
		t.Fatal(err)
	}
	live := list(t, folder)
	if len(live) != 1 || !live[0].Live || live[0].Label != "now" || live[0].Delete() == nil {
		t.Fatalf("%+v", live)
	}
	_ = writer.Append(capture.Line(capture.Stderr, "more\n"))
	_ = writer.Close()
	if live[0].Delete() == nil {
		t.Error("it deleted what was written after the listing")
	}
	ended := list(t, folder)[0]
	if ended.Live || ended.Size <= live[0].Size || ended.Delete() != nil || len(list(t, folder)) != 0 {
		t.Errorf("%+v", ended)
	}
}

func TestSummarize(t *testing.T) {
	folder := newFolder(t)
	write(t, 0, "a", discover)
	write(t, 1, "a", work+"\n"+`{"from":"server","text":"not JSON"}`)
	r := list(t, folder)[0]
	got, err := r.Summarize(t.Context(), catalog.Builtin())
	want := recordings.Summary{Server: "weather 2", Era: mcp.EraModern, Version: mcp.Modern, Errors: 1}
	if got != want || err != nil {
		t.Errorf("%+v, %v", got, err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Summarize(ended, catalog.Builtin()); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestASummaryCountsTheFindingsOfTheDiscoverFileToo(t *testing.T) {
	folder := newFolder(t)
	write(t, 0, "a", strings.Replace(discover, `"tools":{}`, `"tools":{},"logging":null`, 1))
	path := write(t, 1, "a", work)
	s, err := recordings.Open(path, catalog.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	summary, err := list(t, folder)[0].Summarize(t.Context(), catalog.Builtin())
	if err := cmp.Or(err, s.Load(t.Context())); err != nil {
		t.Fatal(err)
	}
	if want := s.RuleSummary().Count(rules.Error); summary.Errors != want || want == 0 {
		t.Errorf("the summary has %d errors, and the open recording %d", summary.Errors, want)
	}
}

func BenchmarkAmong5000(b *testing.B) {
	folder := newFolder(b)
	last := ""
	for i := range 2500 {
		write(b, i*60, "a", discover)
		last = write(b, i*60+1, "a", work)
	}
	for name, job := range map[string]func(){
		"first listing":  func() { list(b, &recordings.Folder{Path: folder.Path}) },
		"next listing":   func() { list(b, folder) },
		"DiscoverFileOf": func() { recordings.DiscoverFileOf(last) },
	} {
		b.Run(name, func(b *testing.B) {
			for job(); b.Loop(); {
				job()
			}
		})
	}
}

func TestWatchSummarizesWhatIsWantedAndNoticesANewRecording(t *testing.T) {
	folder := newFolder(t)
	const count = 150
	var paths []string
	for second := range count {
		paths = append(paths, write(t, second, "a", work))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	wanted := make(chan []string, 1)
	wanted <- paths[:1]
	added := ""
	for listed := range recordings.Watch(ctx, folder.Path, catalog.Builtin(), wanted) {
		all := listed.Recordings
		if listed.Partial != (len(all) < count) || added == "" && all[0].Path != paths[count-1] {
			t.Fatalf("%d recordings from %s; partial: %v", len(all), all[0].Path, listed.Partial)
		}
		if all[1].Summary != nil {
			t.Fatalf("%s was not wanted", all[1].Path)
		}
		if added == "" && all[len(all)-1].Summary != nil {
			added = write(t, count, "b", discover)
			wanted <- []string{added}
		}
		if all[0].Path == added && all[0].Summary != nil && all[0].Summary.Server == "weather 2" {
			return
		}
	}
	t.Error("the new recording was never summarised")
}
