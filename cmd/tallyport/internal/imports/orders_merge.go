package imports

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sale"
)

// readFile adds a file's orders to those of the files before it. Daily reports overlap, so an
// order that two of them have is the same order, and its units are not added up.
func (r *ordersRun) readFile(path string) error {
	endedWith := r.above
	r.orderFile = orderFile{inFile: map[string]*order{}, firstRows: map[orderItem]sighting{}}
	if err := r.eachRow(path, orderLayouts, r.report, r.read); err != nil {
		return err
	}
	for i, o := range r.fromFile {
		known := r.byID[o.id]
		if known == nil {
			r.byID[o.id], r.orders = o, append(r.orders, o)
			continue
		}
		atPageBreak := i == 0 && endedWith != nil && endedWith.id == o.id
		r.reconcile(known, o, atPageBreak)
	}
	return nil
}

// reconcile makes one order of what two files say.
func (r *ordersRun) reconcile(known, o *order, atPageBreak bool) {
	sharesItem := slices.ContainsFunc(o.ordered.Items(), func(item sale.Item) bool { return known.ordered[item] > 0 })
	newer := o.compare(known)
	switch {
	case known.fault != "" || o.fault != "":
		known.fault = cmp.Or(known.fault, o.fault)
	case maps.Equal(known.ordered, o.ordered):
		r.note(o.first, "order %q repeats %s and is counted once", o.id, known.first)
		known.advance(o)
	case atPageBreak && !sharesItem && newer == 0:
		r.note(o.first, "order %q continues from %s", o.id, known.first)
		maps.Copy(known.ordered, o.ordered)
		known.advance(o)
	case newer > 0:
		older := *known
		*known = *o
		known.advance(&older)
	case newer < 0:
		known.advance(o)
	default:
		known.fault = "two files disagree about it"
		r.bad(o.first, "order %q has other lines here than at %s: import only the newer file", o.id, known.first)
	}
}

// compare is above zero if o is the later report, and zero if nothing tells.
func (o *order) compare(other *order) int {
	if !o.updated.IsZero() && !other.updated.IsZero() && !o.updated.Equal(other.updated) {
		return o.updated.Compare(other.updated)
	}
	return cmp.Compare(o.stage(), other.stage())
}

func (o *order) stage() stage {
	switch {
	case o.cancelled():
		return cancelled
	case len(o.shipped) > 0:
		return shipped
	case o.confirmed:
		return paid
	default:
		return unpaid
	}
}

// advance takes from another report what cannot be undone: payment, shipment and cancellation.
func (o *order) advance(other *order) {
	for item, quantity := range other.shipped {
		o.shipped[item] = max(o.shipped[item], quantity)
		o.ordered[item] = max(o.ordered[item], quantity)
	}
	if other.cancelled() {
		o.ended = o.rows
	}
	o.sold, o.confirmed, o.closed = o.sold || other.sold, o.confirmed || other.confirmed, o.closed || other.closed
	o.preOrder = o.preOrder || other.preOrder
	o.changedSinceLeft = o.changedSinceLeft || other.changedSinceLeft
	o.warehouse = cmp.Or(o.warehouse, other.warehouse)
	o.country = cmp.Or(o.country, other.country)
	if o.placed.IsZero() {
		o.placed, o.placedThatDay = other.placed, other.placedThatDay
	}
	if o.cancelTime.IsZero() {
		o.dropped, o.cancelTime = other.dropped, other.cancelTime
	}
	if other.updated.After(o.updated) {
		o.updated = other.updated
	}
	if other.left.After(o.left) {
		o.left, o.leftThatDay = other.left, other.leftThatDay
	}
}
