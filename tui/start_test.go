//go:build unix

package tui

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestStartingAsksTheTerminalNothing(t *testing.T) {
	if os.Getenv("TUI_TEST_CHILD") != "" {
		fmt.Println("TERM is", os.Getenv("TERM"))
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = []string{"TERM=xterm-256color", "TUI_TEST_CHILD=1"}
	terminal, err := pty.Start(child)
	must(t, err)
	defer terminal.Close()
	output, _ := io.ReadAll(terminal) // Linux ends a pty with an error.
	must(t, child.Wait())
	if strings.Contains(string(output), "\x1b") || !strings.Contains(string(output), "TERM is xterm-256color") {
		t.Errorf("the terminal got %q", output)
	}
}
