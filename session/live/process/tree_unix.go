//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/mcparley/mcparley/capture"
)

// errNotAProgram is the error of starting a script that names no interpreter.
const errNotAProgram = syscall.ENOEXEC

func newCommand(command, _ []string, _ string) *exec.Cmd {
	return exec.Command(command[0], command[1:]...)
}

// group is a process group.
type group struct {
	id        int
	killGroup func()
}

// startTree gives the server a session of its own: one group to signal, and no controlling terminal.
func startTree(cmd *exec.Cmd) (tree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return group{cmd.Process.Pid, killGroupWithParent(cmd.Process.Pid)}, nil
}

func (g group) signal(signal syscall.Signal) bool { return syscall.Kill(-g.id, signal) == nil }

func (g group) alive() bool { return g.signal(0) }
func (g group) terminate()  { g.signal(syscall.SIGTERM) }

func (g group) kill() {
	g.signal(syscall.SIGKILL)
	g.killGroup()
}

func exitFrame(state *os.ProcessState) capture.Frame {
	if state != nil {
		if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
			return capture.Frame{Code: 128 + int(status.Signal()), Signal: unix.SignalName(status.Signal())}
		}
	}
	return capture.Frame{Code: state.ExitCode()}
}

// pipe makes a blocking pipe. Those of os.Pipe go through the runtime's poller,
// which adds milliseconds of delay when the standard streams beside them block.
func pipe() (reader, writer *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return nil, nil, os.NewSyscallError("pipe", err)
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1"), nil
}
