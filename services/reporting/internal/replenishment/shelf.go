package replenishment

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// ShelfKey names one SKU in one warehouse.
type ShelfKey struct {
	SKU       sku.Master
	Warehouse WarehouseID
}

// Shelf is what the ledger adds up to for one SKU in one warehouse.
type Shelf struct {
	ShelfKey
	// Free is what is available or, if negative, promised beyond the shelf.
	Free int64
	// Allotted is set aside for a channel. Withheld is the part that a platform has reserved, and nobody can order.
	Allotted, Withheld int64
	// Coming is on order or on its way here. Arrived is the part that is on the shelf ahead of its receipt.
	Coming  Holdings
	Arrived int64
	// Drafts are the units that draft transfers hold here, for another warehouse.
	Drafts Holdings
	// Packed is how many of these kits were packed here, the last on LastPacked.
	Packed     int64
	LastPacked Day
	History    History
}

// onSale is what buyers could order.
func (s *Shelf) onSale() int64 { return s.Free + s.Allotted - s.Withheld }

// Holding is the units that a document has. Its JSON form is stored.
type Holding struct {
	Document Document `json:"document"`
	Units    int64    `json:"units"`
}

// Holdings has each document once, and none with no units.
type Holdings []Holding

func (h *Holdings) add(document Document, units int64) {
	i := slices.IndexFunc(*h, func(held Holding) bool { return held.Document == document })
	if i < 0 {
		*h = append(*h, Holding{document, units})
		return
	}
	(*h)[i].Units += units
	if (*h)[i].Units == 0 {
		*h = slices.Delete(*h, i, i+1)
	}
}

func (h Holdings) total() (units int64) {
	for _, held := range h {
		units += held.Units
	}
	return units
}
