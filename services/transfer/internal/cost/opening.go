package cost

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Row is a SKU's stock in one warehouse.
type Row struct {
	Warehouse WarehouseID `json:"warehouse"`
	SKU       sku.Master  `json:"sku"`
}

// Opening is the cost of a row's units that came with none.
type Opening struct {
	Row
	Price     money.Price `json:"price"`
	CountedAt time.Time   `json:"counted_at,omitzero"`
}

// OneForEachRow drops the costs that repeat an earlier one, and refuses two that disagree.
func OneForEachRow(costs []Opening) ([]Opening, error) {
	prices := make(map[Row]money.Price, len(costs))
	var distinct []Opening
	for _, c := range costs {
		first, again := prices[c.Row]
		switch {
		case !again:
			prices[c.Row] = c.Price
			distinct = append(distinct, c)
		case !first.Same(c.Price):
			return nil, apierr.Invalid("costs", "give %s in %s two prices: give it one, their average", c.SKU, c.Warehouse)
		}
	}
	return distinct, nil
}

// Openings is what becomes of the costs of a request.
type Openings struct {
	// Set are to be stored.
	Set []Opening
	// Kept are stored already, differ from the request's, and still stand.
	Kept []Opening
}

// DecideOpenings lets the first cost of each row stand, unless it is to be replaced.
func DecideOpenings(wanted []Opening, stored map[Row]Opening, replace bool) (decided Openings) {
	for _, next := range wanted {
		first, isStored := stored[next.Row]
		// A correction is of the same units: those that the first count found.
		next.CountedAt = cmp.Or(first.CountedAt, next.CountedAt)
		samePrice := first.Price.Same(next.Price)
		unchanged := samePrice && first.CountedAt.Equal(next.CountedAt)
		switch {
		case !isStored, replace && !unchanged:
			decided.Set = append(decided.Set, next)
		case !samePrice:
			decided.Kept = append(decided.Kept, first)
		}
	}
	return decided
}
