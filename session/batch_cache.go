package session

import (
	"slices"
	"sync"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
)

// maxCachedBatches leaves room for a batch of requests, and the batches with their responses.
const maxCachedBatches = 4

// batchCache keeps the JSON-RPC batches that were used last.
// Without it, reading each of a batch's N messages would parse all N.
type batchCache struct {
	mu      sync.Mutex
	batches []*cachedBatch // the latest first
}

// cachedBatch does not change once made.
type cachedBatch struct {
	stored   indexedFrame // tells it from a frame that had its number before the rows were numbered anew
	frame    capture.Frame
	messages []*decode.Envelope
}

// find returns a batch, or nil.
func (c *batchCache) find(number int, stored indexedFrame) *cachedBatch {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, batch := range c.batches {
		if batch.frame.Number == number && batch.stored == stored {
			copy(c.batches[1:], c.batches[:i])
			c.batches[0] = batch
			return batch
		}
	}
	return nil
}

func (c *batchCache) add(frame capture.Frame, stored indexedFrame) *cachedBatch {
	batch := &cachedBatch{stored: stored, frame: frame}
	batch.messages = decode.Parse(&batch.frame)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.batches = slices.Insert(c.batches[:min(len(c.batches), maxCachedBatches-1)], 0, batch)
	return batch
}
