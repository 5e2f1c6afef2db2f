package process

import "golang.org/x/sys/unix"

// setPipeSize fails on what is not a pipe, and past the user's quota. The stream then works as before.
func setPipeSize(descriptor uintptr) { _, _ = unix.FcntlInt(descriptor, unix.F_SETPIPE_SZ, ReadSize) }
