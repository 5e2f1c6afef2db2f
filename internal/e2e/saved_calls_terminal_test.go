//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestTheInspectorRunsListsAndSavesCalls(t *testing.T) {
	u := newUser(t)
	wrong := strings.Replace(savedCalls, `"3"`, `"4711"`, 1)
	u.write("calls.yaml", wrong)
	screen := u.start(100, 30, withCalls()...)
	screen.shows("2 of 3 saved calls passed")
	screen.types("K")
	screen.shows("failed", `but "4711" is expected`)

	u.write("calls.yaml", savedCalls)
	screen.types("\x12") // ctrl+r
	screen.shows("3 of 3 passed")
	screen.types("\x13") // ctrl+s
	screen.shows("[✓]", "is saved too")
	screen.types("\r")
	screen.shows("Saved ask (2) at calls.yaml:11")
	screen.types("q")
	screen.exits(0)

	u.sees(u.read("calls.yaml"), savedCalls+"  - tool: ask\n    elicit: decline\n    equals:\n")
	stdout, _ := u.run(0, withCalls("check")...)
	u.sees(stdout, "4 saved calls passed.")
}
