//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// opens goes from the panes to a tool's form.
func (t *terminal) opens(tool string) {
	t.Helper()
	t.shows("resources/read", "b browse and call")
	t.types("b")
	t.shows("Browse", "1 prompt")
	t.types("/" + tool + "\r\r")
	t.shows("Arguments")
}

func TestFillingInAFormAndEditingItsJSON(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "VISUAL=sh "+u.write("edit", `sed s/40/100/ "$1" > edited && cat edited > "$1"`))
	term := u.start(80, 24, spawn()...)
	term.opens("add")
	term.types("40\ttwo\r")
	term.shows("must be of type integer")
	term.types("\x152\r") // Ctrl-U clears the field.
	term.shows("tools/call add · ✓ ok", "│ 42 ")
	term.types("r\x0f") // Ctrl-O
	term.shows("Arguments", "a  100")
	term.types("\r")
	term.shows("│ 102 ")
	term.types("q")
	term.exits(0)
}

func TestAnsweringAnElicitation(t *testing.T) {
	for _, era := range []testserver.Mode{testserver.ModernOnly, testserver.LegacyOnly} {
		t.Run(string(era), func(t *testing.T) {
			term := newUser(t).start(80, 24, spawn(testserver.Interactive, era)...)
			term.opens("ask")
			term.types("\r")
			term.shows("asks", "Who are you?", "● green")
			term.types("quill\r")
			term.shows("✓ ok", `"accept"`, `"quill"`)
			term.types("r\r")
			term.shows("Who are you?")
			term.types("\x03") // Quitting does not wait for an answer.
			term.exits(0)
		})
	}
}

func TestTogglingAnExtension(t *testing.T) {
	u := newUser(t)
	term := u.start(80, 24, spawn(testserver.Interactive)...)
	term.shows("resources/read", "[ ] tasks", "mcparley advertises: none")
	term.types("3gt")
	term.shows("[✓] tasks", "mcparley advertises: tasks", "Tasks is on")
	term.waits("the last request of the new listing", func(screen string) bool {
		return strings.Contains(screen, "Tasks is on") && regexp.MustCompile(`▌.*resources/read.* ok `).MatchString(screen)
	})
	term.types("1")
	term.opens("build")
	term.types("\r")
	term.shows("built as a task")
	term.types("3")
	term.shows("task done")
	term.types("w")
	term.shows("now without tasks", "built as a task", "built inline", "≠")
	term.types("q")
	term.exits(0)
	u.sees(u.check(0).outline(), "tasks=partial")
}

func TestAProbesRecordingOpensOnItsMatrix(t *testing.T) {
	u := newUser(t)
	u.run(1, "probe", "--call", "draw", testserver.Listen(t, http.HandlerFunc(brittle)))
	term := u.start(80, 24, "open")
	term.shows("Matrix", "broken")
	term.types("M")
	term.shows("fallback-broken")
}

func TestMirroringFollowsALaterDiscover(t *testing.T) {
	var discoveries atomic.Int32
	u := newUser(t)
	url := brittleBut(t, func(request rawjson.Value) string {
		if request.Get("method").Text() != mcp.Discover {
			return ""
		}
		return fmt.Sprintf(`"result":{"resultType":"complete","supportedVersions":["2026-07-28"],`+
			`"capabilities":{"extensions":{"com.example/a":{"limit":%d}}}}`,
			1000+min(2, discoveries.Add(1)))
	})
	term := u.start(160, 50, url)
	term.shows("com.example/a", "1001")
	term.types("3m") // With nothing to list, this discovers again.
	term.shows("1002")
	term.types("E")
	term.shows(`The server advertises {"limit":1002}`)
}
