package imports

import (
	"cmp"
	"maps"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// usualHandling is how soon an order is taken to have left, if it is first seen as shipped and no time says when.
const usualHandling = 72 * time.Hour

// longAgo is before any count.
var longAgo = time.Unix(1, 0)

// sale is the order as the shared rules take it. The reservation is nil if it has none.
func (r *ordersRun) sale(o *order, reservation *inventoryv1.Reservation) sale.Order {
	s := sale.Order{
		Channel: r.Channel, ID: o.id, Ordered: o.ordered, Shipped: o.shipped, Warehouse: o.warehouse, LeftFrom: o.warehouse,
		Sold: o.sold || r.AcceptShortfall, Confirmed: o.confirmed && !r.Hold, Expires: r.Hold, Cancelled: o.cancelled(),
		Dropped: o.dropped, CancelTime: o.cancelTime, PreOrder: o.preOrder || r.PreOrder, ShipToCountry: o.country,
	}
	if reported := cmp.Or(o.updated, r.asOf); !reported.IsZero() {
		s.Version = reported.UnixMilli()
	}
	if reservation != nil {
		s.Ordered, s.Shipped = o.beside(reservation)
	}
	if len(s.Shipped) > 0 {
		left := o.departure(reservation, r.asOf).narrowed(r.shippedAt)
		s.LeftAfter, s.Left = left.after, left.by
	}
	s.Placed, s.PlacedBy = o.placing(r.orderedAt, cmp.Or(s.Left, o.updated, r.asOf, time.Now()))
	return s
}

// placing says when the order was placed: at from or, if by is not zero, at some time up to that.
// The user may have said when, and by the time seen the order is known to have existed.
func (o *order) placing(said, seen time.Time) (from, by time.Time) {
	dayEnd := o.placed.AddDate(0, 0, 1).Add(-time.Microsecond)
	switch {
	case o.placed.IsZero() && said.IsZero():
		return time.Time{}, seen
	case o.placed.IsZero():
		return earliest(said, seen), time.Time{}
	case !o.placedThatDay:
		return o.placed, time.Time{}
	case said.Before(o.placed) || said.After(dayEnd):
		return o.placed, stamp.Latest(o.placed, earliest(dayEnd, seen))
	default:
		return said, time.Time{}
	}
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

// beside returns the order's units in the terms of its reservation, which leaves out those that had
// shipped before it was made.
func (o *order) beside(r *inventoryv1.Reservation) (ordered, gone sale.Units) {
	ordered, gone = maps.Clone(o.ordered), maps.Clone(o.shipped)
	lines := sale.Lines(r)
	if o.openLinesOnly || len(lines) > 0 && maps.Equal(lines, o.open()) {
		for item := range o.shipped {
			before := min(gone[item], max(0, ordered[item]-lines[item]))
			ordered[item] -= before
			gone[item] -= before
		}
	}
	if o.openLinesOnly {
		for item, quantity := range lines {
			ordered[item] = cmp.Or(ordered[item], quantity)
		}
	}
	for _, units := range []sale.Units{ordered, gone} {
		maps.DeleteFunc(units, func(_ sale.Item, quantity int64) bool { return quantity == 0 })
	}
	return ordered, gone
}

// open is what has yet to ship.
func (o *order) open() sale.Units {
	open := sale.Units{}
	for item, quantity := range o.ordered {
		if quantity > o.shipped[item] {
			open[item] = quantity - o.shipped[item]
		}
	}
	return open
}

// span is when a parcel left: at by, or at some time from after until then. A zero by is now.
type span struct{ after, by time.Time }

// departure says as nearly as is known when the order's last parcel left.
func (o *order) departure(r *inventoryv1.Reservation, exported time.Time) span {
	var s span
	switch {
	case o.leftThatDay:
		s = span{after: stamp.Latest(o.left, o.placed), by: o.left.AddDate(0, 0, 1)}
	case !o.left.IsZero():
		s = span{by: o.left}
	case !o.updated.IsZero() && !o.openLinesOnly && !o.changedSinceLeft: // as channel sync reads it
		s = span{by: o.updated}
	case r != nil: // it was open when it was reserved
		s = span{after: r.GetCreateTime().AsTime()}
	case !o.placed.IsZero():
		s = span{after: o.placed, by: o.placed.Add(usualHandling)}
	default:
		s = span{after: longAgo}
	}
	if s.by.After(time.Now()) {
		s.by = time.Time{}
	}
	if o.changedSinceLeft {
		s = s.noLaterThan(o.updated)
	}
	return s.noLaterThan(exported)
}

// noLaterThan ends an unclear span at a time by which the parcel had left, if that is known.
func (s span) noLaterThan(limit time.Time) span {
	switch {
	case s.after.IsZero() || limit.IsZero() || !s.by.IsZero() && s.by.Before(limit):
		return s
	case limit.Before(s.after):
		return span{by: limit}
	default:
		return span{after: s.after, by: limit}
	}
}

// narrowed is the moment that the user has given for an unclear span, unless the parcel must have left sooner.
func (s span) narrowed(to time.Time) span {
	switch {
	case s.after.IsZero() || to.IsZero():
		return s
	case !s.by.IsZero() && to.After(s.by):
		return span{by: s.by}
	default:
		return span{by: to}
	}
}
