package cli

import (
	"runtime/debug"
	"sync"
)

// heapFloor is never touched, so it takes no memory. It keeps the collector from running while the heap is small.
var heapFloor []byte

// tuneHeap sets the garbage collector for reading captures. A large heap is mostly the index, which holds no pointers,
// so frequent collections cost little and keep the peak low.
var tuneHeap = sync.OnceFunc(func() {
	heapFloor = make([]byte, 40<<20)
	debug.SetGCPercent(20)
})
