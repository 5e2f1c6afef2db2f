// Package heap sets the pace of Go's garbage collector.
//
// By default the collector lets the heap double. Ours is mostly an index or one huge message, which hold no pointers
// and cost nothing to collect around, so doubling would only waste memory.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minGarbage is how far the heap may always grow between two collections.
const minGarbage = 20 << 20

// ballast is never touched, so it takes no physical memory. It makes a small heap count as minGarbage.
var ballast []byte //nolint:unused // Only the collector sees it.

// Pace lets the heap grow by the size of what holds pointers, or else by minGarbage. Call it once, early:
// memory that was used before would have to be cleared for the ballast, and so be touched.
func Pace() {
	ballast = make([]byte, minGarbage)
	afterEachCollection(setPercent)
}

func setPercent() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live := samples[0].Value.Uint64()
	garbage := max(minGarbage, samples[1].Value.Uint64())
	debug.SetGCPercent(int(max(1, 100*garbage/max(live, garbage))))
}

func afterEachCollection(do func()) {
	// An object with a pointer is never packed together with others, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		do()
		afterEachCollection(do)
	}, struct{}{})
}
