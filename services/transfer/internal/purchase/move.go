package purchase

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Bucket is one of inventory's ledger buckets, in the order's warehouse.
type Bucket string

const (
	outside   Bucket = "outside"
	onOrder   Bucket = "on_order"
	receiving Bucket = "receiving"
	free      Bucket = "free"
	damaged   Bucket = "damaged"
)

// Move takes units from one bucket to another.
type Move struct {
	From  Bucket  `json:"from"`
	To    Bucket  `json:"to"`
	Units []Units `json:"units"`
}

// Units are some of one SKU and lot.
type Units struct {
	SKU sku.Master `json:"sku"`
	lot.Label
	Quantity int64 `json:"quantity"`
}

// move books units. Inventory takes the moves in the order of their first units.
func (p *planner) move(from, to Bucket, units Units) {
	if units.Quantity <= 0 {
		return
	}
	i := slices.IndexFunc(p.moves, func(m Move) bool { return m.From == from && m.To == to })
	if i < 0 {
		i = len(p.moves)
		p.moves = append(p.moves, Move{From: from, To: to})
	}
	p.moves[i].Units = append(p.moves[i].Units, units)
}
