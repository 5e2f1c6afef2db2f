package process

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
)

// Start runs a command in dir, with env added to our environment and no access to our terminal.
// An entry of env that is only a name keeps that variable of ours from the command.
func Start(command, env []string, dir string, stdout, stderr io.WriteCloser) (*Process, error) {
	if len(command) == 0 {
		return nil, errors.New("cannot start the server: no command was given")
	}
	p, err := newProcess(stdout, stderr)
	if err != nil {
		return nil, startError(command[0], dir, err)
	}
	defer closeAll(p.childFiles[:]...)
	cmd := newCommand(command, env, dir)
	cmd.Dir = dir
	cmd.Env = changeEnvironment(cmd.Environ(), env)
	cmd.Stdin = p.childFiles[0]
	cmd.Stdout = p.childFiles[1]
	cmd.Stderr = p.childFiles[2]

	started := make(chan error)
	exited := make(chan capture.Frame, 1)
	var processes tree
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends, so that thread must stay ours.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		processes, err = startTree(cmd)
		started <- err
		if err == nil {
			_ = cmd.Wait() // The status is in ProcessState.
			exited <- exitFrame(cmd.ProcessState)
		}
	}()
	if err := <-started; err != nil {
		p.Stdin.Close()
		closeAll(p.outputs[0].source, p.outputs[1].source)
		return nil, startError(command[0], dir, err)
	}
	p.supervise(processes, exited)
	return p, nil
}

func changeEnvironment(ours, changes []string) []string {
	kept := slices.DeleteFunc(ours, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(changes, name)
	})
	for _, change := range changes {
		if strings.Contains(change, "=") {
			kept = append(kept, change)
		}
	}
	return kept
}

func startError(program, dir string, err error) error {
	advice := ""
	switch _, dirErr := os.Stat(dir); {
	case dir != "" && dirErr != nil:
		err = dirErr
		advice = "; check its working directory"
	case errors.Is(err, exec.ErrNotFound):
		err = exec.ErrNotFound
		advice = "; install it or give its full path, with each argument as a word of its own"
	case errors.Is(err, fs.ErrNotExist):
		err = errors.Unwrap(err)
		advice = "; check the path, and the interpreter on a script's #! line"
	case errors.Is(err, fs.ErrPermission):
		err = errors.Unwrap(err)
		advice = "; make it executable, or name its interpreter first"
	case errors.Is(err, errNotAProgram):
		err = errors.New("it is not a program for this system")
		advice = "; if it is a script, name its interpreter first, such as node or python"
	}
	return fmt.Errorf("cannot start %q: %w%s", program, err, advice)
}
