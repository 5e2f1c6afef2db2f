// Package heap sets Go's garbage collector for the program's two kinds of work.
package heap

import (
	"runtime/debug"
	"sync"
)

// ballast is never touched, so it takes no physical memory. It keeps the collector from running again and again while
// the heap is small, as it would already while other packages are initialised.
var ballast = [][]byte{make([]byte, 8<<20)}

// ForReading suits the reading of captures. A large heap is then mostly the index, which holds no pointers,
// so frequent collections cost little and keep the peak low.
var ForReading = sync.OnceFunc(func() {
	ballast = append(ballast, make([]byte, 28<<20))
	debug.SetGCPercent(20)
})

// ForRelaying suits the proxy. Without this soft limit, a huge message stays until as much again has arrived.
func ForRelaying() {
	debug.SetGCPercent(100)
	debug.SetMemoryLimit(128 << 20)
}
