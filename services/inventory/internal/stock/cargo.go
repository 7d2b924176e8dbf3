package stock

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Holding is how many units of a SKU and lot a transfer has in one place.
type Holding struct {
	Place
	SKU sku.Master `json:"sku"`
	Share
}

func (h Holding) compare(other Holding) int {
	return cmp.Or(cmp.Compare(h.SKU, other.SKU), cmp.Compare(h.Warehouse, other.Warehouse), cmp.Compare(h.Bucket, other.Bucket), cmp.Compare(h.Lot, other.Lot))
}

// pile is a SKU in one place.
type pile struct {
	Place
	sku sku.Master
}

// cargo is a working copy of a transfer's holdings.
type cargo struct {
	held map[pile][]Share
	// claimed is what the step's later moves will ask of each pile by lot. Other moves leave it to them.
	claimed map[pile]map[lot.ID]int64
}

func newCargo(holdings []Holding) cargo {
	c := cargo{held: map[pile][]Share{}, claimed: map[pile]map[lot.ID]int64{}}
	for _, h := range holdings {
		at := pile{h.Place, h.SKU}
		c.held[at] = append(c.held[at], h.Share)
	}
	return c
}

// holdings is sorted, and not nil.
func (c cargo) holdings() []Holding {
	holdings := []Holding{}
	for at, shares := range c.held {
		for _, share := range shares {
			holdings = append(holdings, Holding{at.Place, at.sku, share})
		}
	}
	slices.SortStableFunc(holdings, Holding.compare)
	return holdings
}

func (c cargo) claim(at pile, id lot.ID, quantity int64) {
	if c.claimed[at] == nil {
		c.claimed[at] = map[lot.ID]int64{}
	}
	c.claimed[at][id] += quantity
}

func (c cargo) put(at pile, share Share) {
	if share.Lot == "" || !at.Bucket.hasLots() {
		share = Share{Quantity: share.Quantity}
	}
	c.held[at] = addShare(c.held[at], share)
}

// takeLot takes up to quantity of one lot.
func (c cargo) takeLot(at pile, id lot.ID, quantity int64) (taken []Share) {
	taken, c.held[at] = takeShares(c.held[at], quantity, ofLot(id))
	return taken
}

// takeAny takes the first to expire, and last those that a later move has claimed.
func (c cargo) takeAny(s *step, at pile, quantity int64) (taken []Share) {
	var unclaimed, claimed []Share
	spoken := map[lot.ID]int64{}
	for _, share := range c.held[at] {
		part := share
		part.Quantity = min(share.Quantity, c.claimed[at][share.Lot]-spoken[share.Lot])
		spoken[share.Lot] += part.Quantity
		share.Quantity -= part.Quantity
		unclaimed = append(unclaimed, share)
		claimed = append(claimed, part)
	}
	slices.SortStableFunc(unclaimed, func(a, b Share) int { return s.lot(at.sku, a.Lot).compareByExpiry(s.lot(at.sku, b.Lot)) })
	taken, left := chooseShares(slices.Concat(unclaimed, claimed), quantity)
	c.held[at] = nil
	for _, share := range left {
		c.put(at, share)
	}
	return taken
}
