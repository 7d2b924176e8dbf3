package pipeline

import (
	"sync"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const (
	// plentiful is more than a full batch of one-unit orders can take.
	plentiful = batch.MaxWeight
	// maxPlentyRows bounds the memory of the hint.
	maxPlentyRows = 100_000
)

// plenty remembers the rows that this replica last saw far from selling out. The gate would admit
// their orders anyway, so they skip it. It is only a hint: the writer decides, and corrects it.
type plenty struct {
	mu        sync.RWMutex
	available map[stock.RowKey]int64
}

func (p *plenty) note(levels stock.Levels) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.available == nil || len(p.available) > maxPlentyRows {
		p.available = map[stock.RowKey]int64{}
	}
	for key, level := range levels {
		if available := level.Physical - level.Reserved; available > plentiful {
			p.available[key] = available
		} else {
			delete(p.available, key)
		}
	}
}

// covers reports whether one of the warehouses would still have plenty after the order.
func (p *plenty) covers(warehouses []stock.WarehouseID, demand []sku.Item) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
next:
	for _, warehouse := range warehouses {
		for _, item := range demand {
			if p.available[stock.RowKey{Warehouse: warehouse, SKU: item.SKU}]-item.Quantity < plentiful {
				continue next
			}
		}
		return true
	}
	return false
}
