package worker

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// placedAway is an order's Placed once its reservation has been released because all of it was at unlisted locations.
const placedAway = "away"

// places divides the listings that are to be reserved among the connection's locations.
func (m *matching) places(ordered order.Units) (places []sale.Place) {
	byLocation := map[listing.LocationID]sale.Place{}
	for _, line := range m.Lines {
		for _, part := range m.Parts(line) {
			if m.Cancelled {
				part.Quantity = part.Shipped
			}
			warehouses := m.Settings.WarehousesBehind(part.Location)
			if ordered[line.Listing] == 0 || part.Quantity == 0 || part.Unlisted || len(warehouses) == 0 {
				continue
			}
			place, known := byLocation[part.Location]
			if !known {
				place = sale.Place{Warehouses: warehouses, Ordered: sale.Units{}, Shipped: sale.Units{}}
				byLocation[part.Location] = place
			}
			item := sale.Item{Listing: line.Listing}
			place.Ordered[item] = part.Quantity
			if part.Shipped > 0 {
				place.Shipped[item] = part.Shipped
			}
		}
	}
	for _, location := range slices.Sorted(maps.Keys(byLocation)) {
		places = append(places, byLocation[location])
	}
	return places
}

// place tells a sale where its units are, and returns what to remember of that. Holds are moved only
// when that has changed, so an order that an operator has moved stays until its platform moves it.
func (m *matching) place(o *sale.Order, ordered order.Units, r *inventoryv1.Reservation) (placed string) {
	o.Places = m.places(ordered)
	if m.Placed == placedAway || r != nil && len(ordered) == 0 && len(m.Unlisted) > 0 {
		return placedAway
	}
	if len(o.Places) == 0 {
		return m.Placed
	}
	digest := sha256.New()
	for _, p := range o.Places {
		fmt.Fprintln(digest, p.Warehouses, p.Ordered)
	}
	placed = fmt.Sprintf("%x", digest.Sum(nil)[:8])
	if r != nil && placed == m.Placed {
		for i := range o.Places {
			o.Places[i].Ordered = nil
		}
	}
	return placed
}

// noteUnlisted makes an order wait while it has units to ship from a location that the connection
// does not list. If that is an oversight, they are sold and not reserved.
func (m *matching) noteUnlisted() {
	if m.Cancelled || len(m.Unlisted) == 0 {
		return
	}
	for _, line := range m.Lines {
		for _, part := range m.Parts(line) {
			if part.Unlisted && part.Shipped < part.Quantity && !line.PlatformFulfilled {
				m.outcome.Waiting = fmt.Sprintf("the shipment of %.100q from location %.100q, which the connection does not list: no warehouse holds it", line.Listing, part.Location)
			}
		}
	}
}
