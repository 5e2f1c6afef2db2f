//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

var keySequences = map[string]string{"enter": "\r", "esc": "\x1b", "up": "\x1b[A", "down": "\x1b[B"}

// presses types a key that is named as the screen names it.
func (t *terminal) presses(key string) { t.types(cmp.Or(keySequences[key], key)) }

// follows waits for a hint that names a key, and for other things on the screen, and presses that key.
func (t *terminal) follows(key string, wanted ...string) {
	t.Helper()
	t.shows(append(wanted, "Press  "+key+"  to")...)
	t.presses(key)
}

func TestTheTourLeadsThroughThreeFaults(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 50}} {
		t.Run(fmt.Sprint(size[0], "x", size[1]), func(t *testing.T) {
			u := newUser(t)
			u.env = append(u.env, "PATH=") // There is no browser to find.
			term := u.start(size[0], size[1], "demo")
			term.follows("3", append(paneTitles, "1 of 3", "three faults", "✗ 2  ! 1")...)
			term.follows("5", "So Tasks is off.", "[ ] task   ○ off", "[✓] tasks  ○ off", "[✓] ui     ● on")
			term.follows("enter", "id-near-miss", "Identifiers must match exactly.")
			term.follows("F", "io.modelcontextprotocol/task: {} ! id-near-miss", "Identifiers must match exactly.")

			term.follows("5", "2 of 3", "Fixed: Tasks is on", "task done", "✗ 2  1 past")
			term.follows("enter", "must be of type", "Return structuredContent that fits")
			term.follows("F", `high: "21.5 °C" ✗ tool-output-invalid`, "Return structuredContent that fits")

			term.follows("5", "3 of 3", "Fixed: the result of forecast", "✗ 1  2 past")
			term.follows("enter", "csp.resourceDomains lacks", "that resources/read returns.")
			term.follows("F", `<script src="https://cdn.example`, "that resources/read returns.")

			term.follows("q", "mcparley -- node server.js", "localhost:3000/mcp", "3 past  ✓", "without this fault")
			term.exits(0)
			term.shows("to inspect your own server")
		})
	}
}

func TestTheTourFollowsAUserWhoWanders(t *testing.T) {
	term := newUser(t).start(80, 24, "demo")
	term.shows("Press  3  to")
	for _, key := range []string{"?", "b", "/", "p"} {
		term.presses(key)
		term.follows("esc", "The tour waits")
		term.shows("Press  3  to")
	}
	term.presses("D")
	term.waits("no hint", func(screen string) bool { return !strings.Contains(screen, "1 of 3") })
	term.shows("D tour")

	term.types("D5g") // The last fault first.
	term.follows("enter", "1 of 3", "Content Security Policy")
	term.follows("F", "put the script in the HTML")
	term.shows("2 of 3", "Fixed: the view", "Press  3  to")

	term.presses("5")
	term.shows("past")
	term.presses("G")
	term.follows("up", "not one of the faults that are left")
	term.shows("misspelt the name")
	term.types("3m") // mcparley now advertises the misspelt name too.
	term.shows("mcparley advertises: task, ui")
	term.presses("F")
	term.follows("5", "3 of 3", "Fixed: Tasks is on")
}
