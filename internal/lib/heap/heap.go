// Package heap sets the pace of Go's garbage collector.
//
// By default the collector lets the heap double. Ours is mostly an index or one huge message, which hold no pointers
// and cost little to collect around, so doubling would only waste memory.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	minGarbage = 24 << 20 // how far the heap may always grow between two collections
	minPercent = 10       // so that the number of collections does not grow with a large heap
	minLive    = 4 << 20  // the runtime counts a smaller heap as this much
)

// Pace lets the heap grow by two thirds of the size of what holds pointers, or else by the minimums.
func Pace() {
	debug.SetGCPercent(percent(0, 0))
	afterEachCollection(setPercent)
}

func percent(live, scannable uint64) int {
	garbage := max(minGarbage, scannable*2/3)
	return int(max(minPercent, 100*garbage/max(minLive, live)))
}

func setPercent() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	debug.SetGCPercent(percent(samples[0].Value.Uint64(), samples[1].Value.Uint64()))
}

func afterEachCollection(do func()) {
	// An object with a pointer is never packed together with others, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		do()
		afterEachCollection(do)
	}, struct{}{})
}

// LimitForRelaying makes the runtime return a huge message's memory to the system before the next one arrives.
// The limit is soft: a longer message still passes.
func LimitForRelaying() { debug.SetMemoryLimit(128 << 20) }
