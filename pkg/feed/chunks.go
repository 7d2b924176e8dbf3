package feed

import (
	"slices"
	"sync"
)

const (
	maxKeptChunks = 128
	maxKeptBytes  = 4 << 20
)

// shared is an event that all watchers send from the same bytes.
type shared struct {
	Entry
	// whole and abridged are its WatchEventsResponse, each encoded when it is first needed.
	whole, abridged encoded
}

type encoded struct {
	once  sync.Once
	bytes []byte
	err   error
}

// chunks keeps the events that were read last. The newest chunk stays, whatever its size.
type chunks struct {
	mu    sync.RWMutex
	kept  []chunk
	bytes int
}

// chunk is a run of events with no gap.
type chunk struct {
	events []*shared
	bytes  int
}

// after returns the rest of a chunk that has the event after a cursor.
func (c *chunks) after(cursor int64) []*shared {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, kept := range slices.Backward(c.kept) {
		i := cursor + 1 - kept.events[0].Sequence
		if i >= 0 && i < int64(len(kept.events)) {
			return kept.events[i:]
		}
	}
	return nil
}

func (c *chunks) add(entries []Entry) []*shared {
	added := chunk{events: make([]*shared, len(entries))}
	for i, entry := range entries {
		added.events[i] = &shared{Entry: entry}
		added.bytes += len(entry.Payload)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = append(c.kept, added)
	c.bytes += added.bytes
	for len(c.kept) > maxKeptChunks || len(c.kept) > 1 && c.bytes > maxKeptBytes {
		c.bytes -= c.kept[0].bytes
		c.kept = slices.Delete(c.kept, 0, 1)
	}
	return added.events
}

func (c *chunks) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept, c.bytes = nil, 0
}
