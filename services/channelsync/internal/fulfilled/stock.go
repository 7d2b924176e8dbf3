// Package fulfilled is how far a channel has followed what its platform holds and ships by itself, as
// Amazon does with FBA. Its JSON forms are stored.
package fulfilled

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Stock is the state of a channel's platform warehouses.
type Stock struct {
	Warehouses []Warehouse `json:"warehouses,omitzero"`
	// Doubts say why a warehouse that might be the channel's is not followed.
	Doubts []string `json:"doubts,omitzero"`
}

// Warehouse is the state of one.
type Warehouse struct {
	ID           string   `json:"id"`
	Marketplaces []string `json:"marketplaces"`
	// Counted is when the platform had the figures that were last booked.
	Counted  time.Time     `json:"counted,omitzero"`
	Unmapped []sku.Listing `json:"unmapped,omitzero"`
	// Unused means that nobody named it, and that the platform has never reported any stock for it.
	Unused bool   `json:"unused,omitzero"`
	Error  string `json:"error,omitzero"`
}

// Warehouse returns a new state for one that has none.
func (s Stock) Warehouse(id string) Warehouse {
	i := slices.IndexFunc(s.Warehouses, func(w Warehouse) bool { return w.ID == id })
	if i < 0 {
		return Warehouse{ID: id}
	}
	return s.Warehouses[i]
}

// InUse reports whether the channel may have sales from any warehouse.
func (s Stock) InUse() bool {
	return slices.ContainsFunc(s.Warehouses, func(w Warehouse) bool { return !w.Unused })
}

// Serving is empty for a marketplace that has no warehouse.
func (s Stock) Serving(marketplace string) (warehouse string) {
	for _, w := range s.Warehouses {
		if !w.Unused && slices.Contains(w.Marketplaces, marketplace) {
			return w.ID
		}
	}
	return ""
}
