package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/mcparley/mcparley/internal/lib/sanitize"
)

// progressLine is a line of standard error that each step overwrites. It shows only at a terminal.
type progressLine struct {
	mu    sync.Mutex
	width int // of the text that it shows
}

func (p *progressLine) show(step string) {
	columns, _, err := term.GetSize(os.Stderr.Fd())
	if err != nil || columns == 0 {
		return
	}
	p.clear()
	p.mu.Lock()
	defer p.mu.Unlock()
	line := ansi.Truncate("mcparley: "+sanitize.Line(step), columns-1, "") // A line that wraps cannot be overwritten.
	p.width = ansi.StringWidth(line)
	fmt.Fprint(os.Stderr, line)
}

func (p *progressLine) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		fmt.Fprint(os.Stderr, "\r"+strings.Repeat(" ", p.width)+"\r")
	}
	p.width = 0
}

// say prints a message that stays.
func (p *progressLine) say(text string) {
	p.clear()
	say(text)
}
