package tiktok

import (
	"slices"
	"sync"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// knownWarehouses are the warehouses that each SKU had when it was last read. A sell-out of all of
// them needs no read, which halves its calls. If they have changed it is refused, and read after all.
type knownWarehouses struct {
	mu    sync.Mutex
	bySKU map[string][]listing.LocationID
}

func (k *knownWarehouses) remember(stock map[string]skuStock) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.bySKU == nil {
		k.bySKU = map[string][]listing.LocationID{}
	}
	for id, s := range stock {
		var warehouses []listing.LocationID
		for _, warehouse := range s.Warehouses {
			warehouses = append(warehouses, warehouse.ID)
		}
		k.bySKU[id] = warehouses
	}
}

// forget is for a SKU that is being given a warehouse which it did not have.
func (k *knownWarehouses) forget(id string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.bySKU, id)
}

// soldOut returns the entries' SKUs with nothing in any warehouse, if that is what they all ask for.
func (k *knownWarehouses) soldOut(entries []*platform.Entry) (stock map[string]skuStock, isAll bool) {
	zeroed := map[string][]listing.LocationID{}
	for _, entry := range entries {
		if entry.Quantity != 0 || entry.From != nil {
			return nil, false
		}
		zeroed[entry.IDs.Model] = append(zeroed[entry.IDs.Model], entry.Location)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	stock = map[string]skuStock{}
	for id, locations := range zeroed {
		warehouses, isKnown := k.bySKU[id]
		if !isKnown {
			return nil, false
		}
		empty := skuStock{ID: id}
		for _, warehouse := range warehouses {
			if locations[0] != "" && !slices.Contains(locations, warehouse) {
				return nil, false
			}
			empty.Warehouses = append(empty.Warehouses, warehouseStock{ID: warehouse})
		}
		stock[id] = empty
	}
	return stock, true
}
