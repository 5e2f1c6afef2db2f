// Package program finds programs and starts them with exactly the arguments given, on Windows too.
package program

import "os/exec"

// Command is exec.Command, but it also runs a Windows batch file, such as npx.cmd, with its arguments intact.
// If that cannot be done, starting the command fails with the reason.
func Command(name string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(name, arguments...)
	if cmd.Err == nil {
		cmd.Err = useInterpreter(cmd)
	}
	return cmd
}
