package pipeline

import (
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	// spareUnits is more than a full batch of one-unit orders can take.
	spareUnits = batch.MaxWeight
	// maxHints bounds their memory.
	maxHints = 100_000
)

// outlook is how an order would fare on the rows as they were last seen.
type outlook int

const (
	unsure outlook = iota
	// plentiful stock would still be far from selling out, so the gate would admit the order.
	plentiful
	// soldOut stock lacks a line in all warehouses together, so the gate would turn it away.
	soldOut
)

// hints are the rows as this replica last saw them in PostgreSQL. They choose an order's way and
// spare calls to Redis. They decide nothing, and the writer and the check correct them.
type hints struct {
	mu   sync.RWMutex
	rows map[stock.RowKey]hint
}

type hint struct {
	stock.Level
	seen time.Time
}

// recent hints are no older than what Redis may hold. An older one may be from before a restore,
// so its version counts for nothing.
func (h hint) recent(now time.Time) bool { return now.Sub(h.seen) < gate.Lifetime }

func hasPlenty(level stock.Level) bool { return level.Physical-level.Reserved > spareUnits }

// note keeps the levels, and returns those that the gate needs: all but the rows that had plenty and still do.
func (h *hints) note(levels stock.Levels, now time.Time) (forGate stock.Levels) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rows == nil || len(h.rows) > maxHints {
		h.rows = map[stock.RowKey]hint{}
	}
	forGate = stock.Levels{}
	for key, level := range levels {
		before := h.rows[key]
		if !hasPlenty(level) || !hasPlenty(before.Level) {
			forGate[key] = level
		}
		if level.Version >= before.Version || !before.recent(now) {
			h.rows[key] = hint{Level: level, seen: now}
		}
	}
	return forGate
}

// update replaces the levels of which this replica has just seen a later version.
func (h *hints) update(levels stock.Levels, now time.Time) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for key, level := range levels {
		if known := h.rows[key]; known.Version > level.Version && known.recent(now) {
			levels[key] = known.Level
		}
	}
}

func (h *hints) outlook(channel stock.ChannelID, warehouses []stock.WarehouseID, demand []sku.Item) outlook {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, warehouse := range warehouses {
		if h.covers(warehouse, demand) {
			return plentiful
		}
	}
	for _, item := range demand {
		if len(warehouses) > 0 && h.lacks(channel, warehouses, item) {
			return soldOut
		}
	}
	return unsure
}

// room is what a channel could take of a SKU from some warehouses together.
func (h *hints) room(channel stock.ChannelID, warehouses []stock.WarehouseID, master sku.Master) (units int64) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, warehouse := range warehouses {
		units += h.rows[stock.RowKey{Warehouse: warehouse, SKU: master}].Room(channel)
	}
	return units
}

func (h *hints) covers(warehouse stock.WarehouseID, demand []sku.Item) bool {
	for _, item := range demand {
		known := h.rows[stock.RowKey{Warehouse: warehouse, SKU: item.SKU}]
		if known.Physical-known.Reserved-item.Quantity < spareUnits {
			return false
		}
	}
	return true
}

func (h *hints) lacks(channel stock.ChannelID, warehouses []stock.WarehouseID, item sku.Item) bool {
	var room int64
	for _, warehouse := range warehouses {
		known, seen := h.rows[stock.RowKey{Warehouse: warehouse, SKU: item.SKU}]
		if !seen {
			return false
		}
		room += known.Room(channel)
	}
	return room < item.Quantity
}
