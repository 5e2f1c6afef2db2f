//go:build unix && !linux

package process

import "syscall"

// dieWithParent has no means here: if we are killed, the server only sees its stdin end.
func dieWithParent(*syscall.SysProcAttr) {}
