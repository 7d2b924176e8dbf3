// Package sale brings a reservation to the state that its order has where it was sold. Channel sync
// and order files both go by it, so an order ends the same whichever of them reports it.
//
// Payment, shipment and cancellation only go forward, so a report may be repeated or come late.
package sale

import (
	"cmp"
	"maps"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Item is what a line names: a master SKU or a listing.
type Item struct {
	SKU     sku.Master
	Listing sku.Listing
}

func (i Item) String() string { return string(i.SKU) + string(i.Listing) }

// Units is a number of each item.
type Units map[Item]int64

// Items returns the items in a fixed order.
func (u Units) Items() []Item {
	return slices.SortedFunc(maps.Keys(u), func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.Listing, b.Listing))
	})
}

// Order is what is known of an order at its source.
type Order struct {
	Channel, ID string
	// Placed is zero if the source does not say. With PlacedBy it is only the earliest that it can be.
	Placed, PlacedBy time.Time
	// Ordered includes Shipped.
	Ordered, Shipped Units
	// Version rises with each edit, as the milliseconds of its time do. It is 0 if the source has none.
	Version int64

	// Sold makes the order a fact, which is recorded whatever the stock.
	Sold bool
	// PreOrder lets it wait for goods that are on their way. Only its first report decides that.
	PreOrder bool
	// Confirmed means that it may ship. Until then it is held, and with Expires only for inventory's usual time.
	Confirmed, Expires bool
	Cancelled          bool

	// Dropped is what a cancelled order had asked for, and CancelTime when it ended, if the source says.
	Dropped    Units
	CancelTime time.Time

	// Left is when the last parcel left; zero is now. With LeftAfter it is only the latest that it can have.
	Left, LeftAfter time.Time
	// Warehouse is where to reserve it, and LeftFrom where it shipped from, if the source says.
	Warehouse, LeftFrom string
	// Places are in place of those, for a source that locates each line. The order must be Sold.
	Places []Place
	// ShipToCountry is the buyer's country as an ISO 3166-1 code, or empty.
	ShipToCountry string
	// Recipes are those of shipped listings that a reservation which has ended lacks.
	Recipes map[sku.Listing][]sku.Item
}

// Lines returns what a reservation was made for. It is empty for nil.
func Lines(r *inventoryv1.Reservation) Units {
	lines := Units{}
	for _, line := range r.GetLines() {
		lines[Item{sku.Master(line.GetSku()), sku.Listing(line.GetListingSku())}] = line.GetQuantity()
	}
	return lines
}

// Parts reads a recipe from its messages.
func Parts[M kit.ItemMessage](messages []M) []sku.Item { return kit.Items(messages) }

// Kits returns the kits that a reservation has had packed.
func Kits(r *inventoryv1.Reservation) kit.List {
	return kit.Sum(r.GetLines(), func(line *inventoryv1.ReservationLine) (kit.List, int64) {
		return kit.Read(line.GetKits()), line.GetQuantity()
	})
}

// expand turns units into master SKUs by the reservation's recipes, with no kit packed. It is false if one is missing.
func (u Units) expand(r *inventoryv1.Reservation) (sku.Totals, bool) {
	recipes := map[sku.Listing][]sku.Item{}
	for _, line := range r.GetLines() {
		recipes[sku.Listing(line.GetListingSku())] = Parts(line.GetRecipe())
	}
	totals := sku.Totals{}
	for item, quantity := range u {
		parts := []sku.Item{{SKU: item.SKU, Quantity: 1}}
		if item.Listing != "" {
			parts = recipes[item.Listing]
		}
		_, fits := totals.Add(parts, quantity)
		if len(parts) == 0 || !fits {
			return nil, false
		}
	}
	return Kits(r).Unpack(totals), true
}
