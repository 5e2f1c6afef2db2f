// Package heap sets Go's garbage collector for the program's two kinds of work.
package heap

import (
	"runtime/debug"
	"sync"
)

// ballast is never touched, so it takes no physical memory.
// It keeps the collector from running again and again while the heap is small.
var ballast []byte //nolint:unused // Only the collector sees it.

var reserved sync.Once

// ForReading suits the reading of captures. A large heap is then mostly the index, which holds no pointers,
// so frequent collections cost little and keep the peak low.
func ForReading() {
	reserve(32 << 20)
	debug.SetGCPercent(17)
}

// ForRelaying suits the proxy. Without this soft limit, a huge message stays until as much again has arrived.
func ForRelaying() {
	reserve(8 << 20)
	debug.SetGCPercent(100)
	debug.SetMemoryLimit(128 << 20)
}

// reserve sets the ballast once, early. Memory that was used before would have to be cleared, and so be touched.
func reserve(bytes int) {
	reserved.Do(func() { ballast = make([]byte, bytes) })
}
