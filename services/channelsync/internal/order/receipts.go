package order

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Receipt is all that an order has had back once some goods had arrived. Being totals, receipts can be repeated.
type Receipt struct {
	Time     time.Time
	Location listing.LocationID
	// Uninspected is beside Restocked.
	Restocked, Uninspected Units
	// Unrecorded means that some of the units were never deducted: they left before the cut-over, or from an unlisted location.
	Unrecorded bool
}

// Listings are those that it has units of.
func (r Receipt) Listings() []sku.Listing {
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.Restocked)), maps.Keys(r.Uninspected))
	slices.Sort(names)
	return slices.Compact(names)
}

// outbound is how many units of a listing can come back.
type outbound struct {
	// shipped have left, and open may have left since the order was last seen.
	shipped, open int64
	// unrecorded is the part of shipped that inventory never deducted.
	unrecorded int64
}

// outbound is false for a listing that the order does not have. held is what its reservation was made for.
func (s Snapshot) outbound(name sku.Listing, held Units) (outbound, bool) {
	line := s.line(name)
	switch {
	case !s.IsKnown() && held[name] > 0:
		return outbound{shipped: held[name]}, true
	case !s.IsKnown():
		return outbound{shipped: sku.MaxQuantity, unrecorded: sku.MaxQuantity}, true
	case line == nil:
		return outbound{}, slices.Contains(s.Services, name)
	case line.PlatformFulfilled: // it goes back to the platform's warehouse
		return outbound{}, true
	}
	_, leftElsewhere := s.elsewhere(*line)
	out := outbound{shipped: line.Shipped, unrecorded: line.Before + leftElsewhere}
	if !s.Cancelled {
		out.open = line.Quantity - line.Shipped
	}
	return out, true
}

// Receipts returns what inventory is to be told, oldest first, and why the rest of the goods wait.
// listed are the connection's locations.
func (s Snapshot) Receipts(held Units, listed []listing.LocationID) (receipts []Receipt, waiting string) {
	back, restocked, counted := Units{}, Units{}, Units{}
	isUnrecorded := false
	for _, goods := range s.arrivals(listed) {
		name := goods.Listing
		out, ordered := s.outbound(name, held)
		if goods.Before { // the cut-over's count had them, and nothing was deducted
			seen := min(goods.Quantity, out.unrecorded-counted[name])
			counted[name] += seen
			goods.Quantity -= seen
		}
		room := out.shipped - counted[name]
		switch {
		case goods.Quantity == 0:
			continue
		case !ordered:
			waiting = fmt.Sprintf("a line of %.100q, which has come back and is not on the order", name)
		case back[name]+goods.Quantity > room && out.open > 0:
			waiting = fmt.Sprintf("the shipment of %.100q, which has come back", name)
		}
		if room <= 0 {
			continue
		}
		// A platform can tell of the same goods in two ways, and no more come back than left.
		back[name] = min(back[name]+goods.Quantity, room)
		if goods.Restocked {
			restocked[name] = min(restocked[name]+goods.Quantity, room)
		}
		isUnrecorded = isUnrecorded || out.unrecorded > 0
		receipts = addReceipt(receipts, Receipt{
			Time: s.arrivalTime(goods), Location: goods.Location, Unrecorded: isUnrecorded,
			Restocked: maps.Clone(restocked), Uninspected: back.less(restocked),
		})
	}
	return receipts, waiting
}

// arrivals are the goods that have come back to our warehouses, oldest first.
func (s Snapshot) arrivals(listed []listing.LocationID) (all []Returned) {
	for _, r := range s.Returns {
		for _, goods := range r.Goods {
			all = append(all, s.asOrdered(goods)...)
		}
	}
	all = slices.DeleteFunc(all, func(goods Returned) bool { return goods.ByHand || s.wentElsewhere(goods, listed) })
	slices.SortStableFunc(all, func(a, b Returned) int { return a.Time.Compare(b.Time) })
	return all
}

// asOrdered names goods as the order's lines do.
func (s Snapshot) asOrdered(goods Returned) (parts []Returned) {
	if goods.Formerly != "" && s.line(goods.Listing) == nil && s.line(goods.Formerly) != nil {
		goods.Listing = goods.Formerly
	}
	bundle := s.Bundles[goods.Listing]
	if bundle == nil {
		return []Returned{goods}
	}
	for _, name := range slices.Sorted(maps.Keys(bundle)) {
		part := goods
		part.Listing, part.Quantity = name, min(goods.Quantity*min(bundle[name], sku.MaxQuantity), sku.MaxQuantity)
		parts = append(parts, part)
	}
	return parts
}

// wentElsewhere takes goods with no location to have gone back to where they came from.
func (s Snapshot) wentElsewhere(goods Returned, listed []listing.LocationID) bool {
	if goods.Location != "" {
		return len(listed) > 0 && !slices.Contains(listed, goods.Location)
	}
	line := s.line(goods.Listing)
	if line == nil {
		return false
	}
	_, leftElsewhere := s.elsewhere(*line)
	return leftElsewhere > 0 && leftElsewhere == line.Shipped-line.Before
}

// arrivalTime takes the earliest that a day allows: a count can then only be found to have had the goods.
func (s Snapshot) arrivalTime(goods Returned) time.Time {
	if s.ShipTime.Before(goods.By) {
		return stamp.Latest(goods.Time, s.ShipTime)
	}
	return goods.Time
}

// addReceipt makes one receipt of goods that arrived together.
func addReceipt(receipts []Receipt, next Receipt) []Receipt {
	last := len(receipts) - 1
	if last >= 0 && receipts[last].Time.Equal(next.Time) && receipts[last].Location == next.Location {
		receipts = receipts[:last]
	}
	return append(receipts, next)
}

func (u Units) less(other Units) Units {
	rest := Units{}
	for name, quantity := range u {
		if quantity > other[name] {
			rest[name] = quantity - other[name]
		}
	}
	return rest
}
