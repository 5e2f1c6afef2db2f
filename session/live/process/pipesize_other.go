//go:build !linux

package process

// setPipeSize does nothing, since only Linux can change the size of an open pipe.
func setPipeSize(uintptr) {}
