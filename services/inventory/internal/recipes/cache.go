package recipes

import (
	"maps"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	// maxSize bounds the cache, counted in the master SKUs and dependencies of its entries.
	maxSize = 600_000
	// maxEdits is how many edits are remembered before the entries that they outdate are removed.
	maxEdits = 50_000
)

type listingKey struct {
	channel stock.ChannelID
	listing sku.Listing
}

type entry struct {
	items []sku.Item
	kits  kit.List
	// The recipe holds for order times in [from, until); a zero end is open.
	from, until time.Time
	dependsOn   []string
	asOf        int64
}

func (e *entry) covers(at time.Time) bool {
	return !at.Before(e.from) && (e.until.IsZero() || at.Before(e.until))
}

func (e *entry) size() int { return len(e.items) + e.kits.Size() + len(e.dependsOn) }

// cache holds recipes until an edit outdates them. It notes when each thing was last edited and
// compares on look-up, which also catches an answer that was overtaken on its way here.
type cache struct {
	mu      sync.RWMutex
	entries map[listingKey]*entry
	size    int
	// edits has the last event, after floor, that touched each dependency. It is nil until the
	// feed is followed, and nothing is cached before that.
	edits map[string]int64
	floor int64
}

func (c *cache) get(key listingKey, at time.Time) (*entry, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if e := c.entries[key]; e != nil && e.covers(at) && !c.outdated(e) {
		return e, true
	}
	return nil, false
}

func (c *cache) outdated(e *entry) bool {
	for _, dependency := range e.dependsOn {
		if c.edits[dependency] > e.asOf {
			return true
		}
	}
	return false
}

func (c *cache) put(key listingKey, e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.edits == nil || e.asOf < c.floor {
		return
	}
	c.remove(key)
	for victim := range c.entries { // in random order
		if c.size+e.size() <= maxSize {
			break
		}
		c.remove(victim)
	}
	c.entries[key], c.size = e, c.size+e.size()
}

func (c *cache) remove(key listingKey) {
	if e := c.entries[key]; e != nil {
		delete(c.entries, key)
		c.size -= e.size()
	}
}

// reset empties the cache, which will hear of every edit after head.
func (c *cache) reset(head int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries, c.size, c.edits, c.floor = map[listingKey]*entry{}, 0, map[string]int64{}, head
}

func (c *cache) invalidate(sequence int64, dependencies []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, dependency := range dependencies {
		c.edits[dependency] = sequence
	}
	if len(c.edits) < maxEdits {
		return
	}
	maps.DeleteFunc(c.entries, func(_ listingKey, e *entry) bool {
		if c.outdated(e) {
			c.size -= e.size()
			return true
		}
		return false
	})
	c.edits, c.floor = map[string]int64{}, sequence
}
