package tiktok

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// level is a SKU's quantity in one warehouse, as it is written.
type level struct {
	Warehouse listing.LocationID `json:"warehouse_id,omitzero"`
	Quantity  int64              `json:"quantity"`
}

// lacks reports whether the SKU has warehouses, and the location is none of them.
func (s skuStock) lacks(location listing.LocationID) bool {
	for _, warehouse := range s.Warehouses {
		if warehouse.ID == location {
			return false
		}
	}
	return location != "" && len(s.Warehouses) > 0
}

// levels are what to write for one SKU's entries. Its other warehouses keep what they show.
func (s skuStock) levels(entries []*platform.Entry) (levels []level) {
	first := entries[0]
	if first.Location == "" && len(s.Warehouses) > 0 {
		return s.spread(first.Quantity)
	}
	for _, warehouse := range s.Warehouses {
		levels = append(levels, level{warehouse.ID, kept(first, warehouse.ID, warehouse.Available)})
	}
	for _, entry := range entries {
		i := slices.IndexFunc(levels, func(l level) bool { return l.Warehouse == entry.Location })
		switch {
		case i >= 0:
			levels[i].Quantity = entry.Quantity
		case entry.Quantity > 0 || !s.lacks(entry.Location):
			levels = append(levels, level{entry.Location, entry.Quantity})
		}
	}
	return levels
}

// kept is never more than is wanted at the warehouse, since a read can trail an earlier write.
func kept(entry *platform.Entry, warehouse listing.LocationID, shown int64) int64 {
	if entry.Owner != nil {
		for _, f := range entry.Owner.Figures {
			if f.Location == warehouse && entry.Owner.IDsOf(f) == entry.IDs {
				shown = min(shown, f.Wanted)
			}
		}
	}
	return max(0, shown)
}

// spread makes the warehouses add up to the figure of a connection without locations. A fall
// empties the smallest first, and a rise goes to the largest.
func (s skuStock) spread(total int64) (levels []level) {
	for _, warehouse := range s.Warehouses {
		levels = append(levels, level{warehouse.ID, max(0, warehouse.Available)})
	}
	slices.SortFunc(levels, func(a, b level) int {
		return cmp.Or(cmp.Compare(b.Quantity, a.Quantity), cmp.Compare(a.Warehouse, b.Warehouse))
	})
	for i := range levels {
		levels[i].Quantity = min(levels[i].Quantity, total)
		total -= levels[i].Quantity
	}
	levels[0].Quantity += total
	return levels
}
