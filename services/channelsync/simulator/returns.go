package simulator

import (
	"cmp"
	"slices"
	"time"
)

// ReturnStage is how far the goods of a return have come.
type ReturnStage int

const (
	Requested ReturnStage = iota
	OnItsWay
	Received
	// Restocked is Received on every platform but Shopify, which puts the units back on sale.
	Restocked
)

// Return is units of a listing that a buyer sends back, or is refunded for.
type Return struct {
	// ID is a number.
	ID       string
	SKU      string
	Quantity int64
	Stage    ReturnStage
	// Refunded means that the buyer has had their price back. With Kept, no goods are sent.
	Refunded, Kept bool
	// ToPlatform sends them to Shopee's own warehouse.
	ToPlatform bool
	// Location is where Shopify has them, if not at the usual one. ByRefund means that it has only a refund, and no return.
	Location string
	ByRefund bool
	// Updated is now, if it is left out.
	Updated time.Time
}

func (r Return) hasArrived() bool { return r.Stage >= Received && !r.Kept }

func (r Return) refund() int64 {
	if !r.Refunded {
		return 0
	}
	return r.Quantity * Price
}

func (r Return) restocked() int64 {
	if r.Stage != Restocked || r.Kept {
		return 0
	}
	return r.Quantity
}

// SetReturn adds a return to an order, or replaces the one with its id. Only on Shopify does the order count as changed.
func (m *Market) SetReturn(id string, r Return) {
	defer m.lock()()
	o := m.order(id)
	r.Updated, r.Location = cmp.Or(r.Updated, time.Now()).Truncate(time.Second), cmp.Or(r.Location, Location)
	i := slices.IndexFunc(o.Returns, func(known Return) bool { return known.ID == r.ID })
	if i < 0 {
		i = len(o.Returns)
		o.Returns = append(o.Returns, Return{})
	}
	was := o.Returns[i]
	o.Returns[i] = r
	if m.Kind != Shopify {
		return
	}
	o.Updated = r.Updated
	line := &o.Lines[slices.IndexFunc(o.Lines, func(l Line) bool { return l.SKU == r.SKU })]
	line.Refunded += (r.refund() - was.refund()) / Price
	if l := m.bySKU(r.SKU); l != nil {
		l.shown[r.Location] += r.restocked() - was.restocked()
	}
}

// CancelParcel is Shopify's cancelling of a fulfilment, whose units are then open again.
func (o *Order) CancelParcel(position int) {
	p := o.Parcels[position]
	o.Parcels = slices.Delete(slices.Clone(o.Parcels), position, position+1)
	o.CancelledParcels = append(o.CancelledParcels, p)
	for i, line := range o.Lines {
		o.Lines[i].Shipped -= p.Units[line.SKU]
	}
}

// returnsBetween has the returns that last changed from one time to another, both included, each with its order.
func (m *Market) returnsBetween(from, to time.Time, write func(*Order, Return) object) []object {
	found := []object{}
	for _, o := range m.orders {
		for _, r := range o.Returns {
			if !r.Updated.Before(from) && !r.Updated.After(to) {
				found = append(found, write(o, r))
			}
		}
	}
	return found
}

// returnByID is false if there is none.
func (m *Market) returnByID(id string) (*Order, Return, bool) {
	for _, o := range m.orders {
		for _, r := range o.Returns {
			if r.ID == id {
				return o, r, true
			}
		}
	}
	return nil, Return{}, false
}
