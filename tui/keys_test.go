package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/tui/pane"
)

func TestKeysDoNotClash(t *testing.T) {
	t.Parallel()
	table := open(t, atlas, 80, 24).keymap.table()
	for _, local := range table[4:] {
		taken := []string(nil)
		common := slices.Concat(table[0].bindings, table[1].bindings, table[2].bindings, table[3].bindings)
		switch {
		case strings.HasPrefix(local.name, "A "): // A dialog has the keyboard to itself.
			common = whileTyping(common)
		case local.name == "Browse": // Its search takes the filter's key.
			common = slices.DeleteFunc(common, func(b pane.Binding) bool { return b.Keys == "/" })
		case local.name == "The home screen":
			common = nil
		}
		for _, b := range slices.Concat(common, local.bindings) {
			for key := range strings.FieldsSeq(b.Keys) {
				if slices.Contains(taken, key) {
					t.Errorf("in %s, %s is taken", local.name, key)
				}
				taken = append(taken, key)
			}
		}
	}
}

func TestKeysDoc(t *testing.T) {
	t.Parallel()
	var doc strings.Builder
	doc.WriteString("# Keys\n\n<!-- Generated from the key table by: go test ./tui -update -->\n\n" +
		"The keys of [the inspector](inspector.md). `?` shows them there too.\n")
	for _, s := range open(t, atlas, 80, 24).keymap.table() {
		fmt.Fprintf(&doc, "\n## %s\n\n| Keys | Action |\n|---|---|\n", s.name)
		for _, b := range s.bindings {
			fmt.Fprintf(&doc, "| `%s` | %s |\n", strings.ReplaceAll(b.Keys, " ", "` `"), b.Help)
		}
	}
	golden(t, "../docs/reference/keys.md", doc.String())
}

// recordingSetUps put the cursor where a section's keys, or one binding's, have something to do on a recording.
var recordingSetUps = map[string]string{
	"Everywhere": "2", "Moving": "up", "Moving 1": "2", "Calling a server": "1", "Playback": "up up ,",
	"Exchanges": "1", "Detail": "2 f tiles enter home down down down down left", "Negotiation": "3 right",
	"Settings": "3 end 4", "Settings left h": "3 end 4 right", "Warnings": "5", "Story": "s", "Tools": "T", "Result": "o",
}

// liveKeys are the keys that a recording refuses. Each has a set-up, and a text that only the key makes appear.
var liveKeys = map[string]struct {
	setUp   func(*user)
	appears string
}{
	"Calling a server u": {func(u *user) { u.send(Notice{Text: "https://a.example"}) }, "Copied the URL"},
	"Calling a server i": {func(u *user) { u.calls("ask").awaits("Answer").presses("esc") }, "ctrl+d decline"},
	"Calling a server x": {func(u *user) { u.calls("hang").awaits("progress 0") }, "cancelled"},
	"Calling a server R": {nil, "connection 2"},
	"Calling a server U": {nil, "After a restart"},
	"Calling a server b": {nil, "Browse"},
	"Calling a server r": {func(u *user) { u.calls("add").seesEnded("add") }, "Arguments"},
	"Calling a server c": {nil, "tab ping"},
	"Calling a server C": {nil, "raw line"},
	"Calling a server L": {nil, "log level"},
	"Calling a server B": {nil, "tab none"},
	"Calling a server V": {callChart, "runs in your browser"},
	"Calling a server H": {callChart, "The view has run"},
	"Negotiation t":      {focusTasks, "mcparley advertises: tasks"},
	"Negotiation E":      {focusTasks, "for mcparley to advertise"},
	"Negotiation w":      {func(u *user) { focusTasks(u.calls("add").seesEnded("add")) }, "now with tasks"},
	"Negotiation m":      {focusTasks, "[✓] ui"},
	"Negotiation +":      {focusTasks, " advertise  "},
	"Negotiation v":      {focusTasks, " version  auto"},
}

func focusTasks(u *user) { u.presses("3").awaits("[ ] tasks").presses("home") }

// The other sections' keys are pressed in drive_test.go, answer_test.go, views_test.go and package homescreen.
func TestEveryKeyDoesSomething(t *testing.T) {
	t.Parallel()
	for _, section := range open(t, atlas, 80, 24).keymap.table() {
		if recordingSetUps[section.name] == "" {
			continue
		}
		for _, b := range section.bindings {
			name := section.name + " " + b.Keys
			if b.Keys == "O" {
				continue // It is pressed in image_test.go.
			}
			if b.Keys == "S" && section.name != "Result" || name == "Exchanges space" {
				continue // They are pressed in timeline_test.go.
			}
			if live, found := liveKeys[name]; found {
				t.Run(name, func(t *testing.T) {
					u := connect(t)
					if live.setUp != nil {
						live.setUp(u)
					}
					u.misses(live.appears).presses(b.Keys).awaits(live.appears)
				})
				continue
			}
			for key := range strings.FieldsSeq(b.Keys) {
				if !worksOnARecording(t, cmp.Or(recordingSetUps[name], recordingSetUps[section.name]), key) {
					t.Errorf("in %s, %s does nothing", section.name, key)
				}
			}
		}
	}
}

// worksOnARecording does not count a message in the footer, which is how a key refuses.
func worksOnARecording(t *testing.T, setUp, key string) bool {
	u := open(t, atlas, 160, 50).presses(strings.Fields(setUp)...)
	before := u.View()
	u.presses(key)
	return u.quit || u.copied != "" || u.host.flash == "" && u.View() != before
}
