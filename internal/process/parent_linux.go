package process

import "syscall"

// dieWithParent passes on the one signal that we cannot catch.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
