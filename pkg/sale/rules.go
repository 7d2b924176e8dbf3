package sale

import (
	"maps"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Step is one call that a reservation needs.
type Step string

const (
	Reserve Step = "reserve"
	Confirm Step = "confirm"
	Amend   Step = "amend"
	// Relocate moves what is held to its places, and Rebook what has shipped.
	Relocate Step = "relocate"
	Ship     Step = "ship"
	Rebook   Step = "rebook"
	Release  Step = "release"
)

const (
	held      = inventoryv1.ReservationState_RESERVATION_STATE_HELD
	confirmed = inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED
	shipped   = inventoryv1.ReservationState_RESERVATION_STATE_SHIPPED
	released  = inventoryv1.ReservationState_RESERVATION_STATE_RELEASED
	expired   = inventoryv1.ReservationState_RESERVATION_STATE_EXPIRED
)

// life has the steps in the order in which they are taken.
var life = []Step{Reserve, Confirm, Amend, Relocate, Ship, Rebook, Release}

// Needs reports whether the reservation, which is nil if there is none, needs a step.
func (o Order) Needs(step Step, r *inventoryv1.Reservation) bool {
	state := r.GetState()
	switch step {
	case Reserve:
		return r == nil && len(o.toReserve()) > 0
	case Confirm:
		return (state == held || state == expired) && o.mayShip() && !o.Cancelled
	case Amend:
		return (state == held || state == confirmed || state == shipped) && o.HasOtherLines(r) && !o.isOlderThan(r)
	case Ship:
		return r != nil && !o.shipmentsAreIn(r)
	case Relocate:
		return !o.holdsAreInPlace(r)
	case Rebook:
		return r != nil && !o.parcelsAreInPlace(r)
	case Release:
		// With no reservation this leaves a released one, so that an older report cannot reserve the order.
		return o.Cancelled && state != released && state != shipped
	default:
		return false
	}
}

// Steps returns those that the reservation needs as it is now.
func (o Order) Steps(r *inventoryv1.Reservation) (steps []Step) {
	for _, step := range life {
		if o.Needs(step, r) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (o Order) mayShip() bool { return o.Confirmed || len(o.Shipped) > 0 }

// toReserve is what a new reservation takes. A cancelled order has taken only what shipped.
func (o Order) toReserve() Units {
	if o.Cancelled {
		return o.Shipped
	}
	return o.Ordered
}

// HasOtherLines reports whether an order that goes on asks for other goods than its reservation.
func (o Order) HasOtherLines(r *inventoryv1.Reservation) bool {
	lines := Lines(r)
	if o.Cancelled || len(o.Ordered) == 0 || len(lines) == 0 || maps.Equal(o.Ordered, lines) {
		return false
	}
	// A warehouse's file names the master SKUs of an order that was reserved by its listings.
	for item := range o.Ordered {
		if item.Listing != "" {
			return true
		}
	}
	ordered, _ := o.Ordered.expand(r)
	reserved, _ := lines.expand(r)
	return !maps.Equal(ordered, reserved)
}

// isOlderThan goes by the version or, with none, by how far the order had come. Inventory then also
// passes over lines that the order has had before.
func (o Order) isOlderThan(r *inventoryv1.Reservation) bool {
	switch {
	case o.Version > 0:
		return o.Version <= r.GetSourceVersion()
	case r.GetState() == shipped:
		return len(o.Shipped) == 0
	default:
		return r.GetState() == confirmed && !o.mayShip()
	}
}

// shipmentsAreIn reports whether the reservation has shipped all that the order has.
func (o Order) shipmentsAreIn(r *inventoryv1.Reservation) bool {
	totals, known := o.known(o.Shipped, r).expand(r)
	gone, open := sku.Totals{}, sku.Totals{}
	for _, a := range r.GetAllocations() {
		if o.LeftFrom == "" || o.LeftFrom == a.GetWarehouseId() {
			gone[sku.Master(a.GetSku())] += a.GetShipped()
			open[sku.Master(a.GetSku())] += a.GetReserved()
		}
	}
	// A SKU that the order holds is meant as it is named, even if as much has left in another form.
	for item, quantity := range o.Shipped {
		if open[item.SKU] > 0 && quantity > gone[item.SKU] {
			return false
		}
	}
	gone = Kits(r).Unpack(gone)
	for master, quantity := range totals {
		if quantity > gone[master] {
			return false
		}
	}
	return known
}

// known names by master SKU the listings that the reservation lacks, since one that has ended takes
// their shipments all the same.
func (o Order) known(units Units, r *inventoryv1.Reservation) Units {
	lines, totals := Lines(r), Units{}
	for item, quantity := range units {
		recipe := o.Recipes[item.Listing]
		if lines[item] > 0 || recipe == nil {
			totals[item] += quantity
			continue
		}
		for _, part := range recipe {
			totals[Item{SKU: part.SKU}] += part.Quantity * quantity
		}
	}
	return totals
}
