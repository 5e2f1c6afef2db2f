//go:build unix

package program

import "os/exec"

// useInterpreter has nothing to do: the kernel starts a script's interpreter, and passes the arguments as they are.
func useInterpreter(*exec.Cmd) error { return nil }

func executable(path, _ string) (string, bool) {
	_, err := exec.LookPath(path)
	return path, err == nil
}
