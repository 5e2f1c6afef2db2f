//go:build unix

package themes

import (
	"errors"
	"os"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"
	"golang.org/x/sys/unix"
)

// patience is how long a terminal has to answer. Left to itself, termenv would wait five seconds.
const patience = 250 * time.Millisecond

func lightBackground() bool {
	// A background job that touched the terminal would be stopped.
	owner, err := unix.IoctlGetInt(int(os.Stdout.Fd()), unix.TIOCGPGRP)
	if group, _ := unix.Getpgid(0); err != nil || owner != group {
		return false
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer tty.Close()
	state, err := term.MakeRaw(tty.Fd())
	if err != nil {
		return false
	}
	defer func() { _ = term.Restore(tty.Fd(), state) }()
	terminal := impatient{tty, time.Now().Add(patience)}
	return !termenv.NewOutput(terminal, termenv.WithUnsafe(), termenv.WithEnvironment(askingTmux{})).HasDarkBackground()
}

// askingTmux hides TERM under tmux, which does answer although termenv takes it not to.
type askingTmux struct{}

func (askingTmux) Environ() []string { return os.Environ() }

func (askingTmux) Getenv(name string) string {
	if name == "TERM" && os.Getenv("TMUX") != "" {
		return ""
	}
	return os.Getenv(name)
}

// impatient is a terminal whose reads fail after a deadline. It uses select, since macOS cannot poll a terminal.
type impatient struct {
	*os.File
	deadline time.Time
}

func (t impatient) Read(buffer []byte) (int, error) {
	for {
		var readable unix.FdSet
		readable.Set(int(t.Fd()))
		left := unix.NsecToTimeval(int64(max(0, time.Until(t.deadline))))
		if ready, err := unix.Select(int(t.Fd())+1, &readable, nil, nil, &left); ready > 0 {
			return t.File.Read(buffer)
		} else if !errors.Is(err, unix.EINTR) {
			return 0, os.ErrDeadlineExceeded
		}
	}
}
