package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// A marketplace reports how much of an order has shipped, and a warehouse how much has left it.
// Both speak of the same parcels, and the stock must come out the same whichever is first. So units
// whose reporter named no warehouse are booked where they were held, as an assumption, which a
// warehouse's total later bears out or moves.

// maxAssumptions is how many parcels of an allocation stay open to correction: the latest.
const maxAssumptions = 100

// Assumption is shipped units whose reporter did not say where they left from.
type Assumption struct {
	Quantity int64 `json:"quantity"`
	// Unbooked is the part that the books did not have, and so cannot get back.
	Unbooked int64     `json:"unbooked,omitzero"`
	At       time.Time `json:"at"`
}

func assumed(a *Allocation) (total int64) {
	for _, assumption := range a.Assumed {
		total += assumption.Quantity
	}
	return total
}

// assume and retract copy the list, which earlier states of the reservation share.
func (a *Allocation) assume(latest Assumption) {
	kept := a.Assumed[max(0, len(a.Assumed)+1-maxAssumptions):]
	a.Assumed = append(slices.Clip(kept), latest)
}

// retract removes and returns the oldest assumptions, up to quantity.
func (a *Allocation) retract(quantity int64) (retracted []Assumption) {
	var kept []Assumption
	for _, whole := range a.Assumed {
		share := min(max(0, quantity), whole.Quantity)
		unbooked := min(share, whole.Unbooked)
		if share > 0 {
			retracted = append(retracted, Assumption{Quantity: share, Unbooked: unbooked, At: whole.At})
		}
		if share < whole.Quantity {
			kept = append(kept, Assumption{Quantity: whole.Quantity - share, Unbooked: whole.Unbooked - unbooked, At: whole.At})
		}
		quantity -= share
	}
	a.Assumed = kept
	return retracted
}

// beyondRecord turns totals into what they add to the shipments on record. The totals of one
// report add up: one that names no warehouse is what has shipped beside those that do.
func (p *parcel) beyondRecord(totals []portion) (added []portion) {
	for _, total := range totals {
		if total.Warehouse != "" {
			p.bearOut(total)
		}
	}
	// covered is the part of the named totals that needs no new deduction.
	covered := sku.Totals{}
	for _, total := range totals {
		onRecord := sum(p.index.matching(total.RowKey), shipped)
		if total.Warehouse == "" {
			onRecord -= covered[total.SKU]
		} else {
			onRecord += p.claimAssumed(total.RowKey, total.quantity-onRecord)
			covered[total.SKU] += min(onRecord, total.quantity)
		}
		if total.quantity > onRecord {
			added = append(added, portion{total.RowKey, total.quantity - onRecord})
		}
	}
	return added
}

// bearOut makes certain what was assumed of a warehouse, as far as its own total goes.
func (p *parcel) bearOut(total portion) {
	for _, a := range p.index.matching(total.RowKey) {
		certain := a.Shipped - assumed(a)
		a.retract(total.quantity - certain)
	}
}

// claimAssumed moves to a row up to quantity of the units that were assumed to have left others,
// and returns how many it moved.
func (p *parcel) claimAssumed(key RowKey, quantity int64) (moved int64) {
	held := sum(p.index.matching(key), reserved)
	if !p.hasLeft {
		quantity = min(quantity, held)
	}
	if quantity <= 0 {
		return 0
	}
	to := p.index.at(key)
	others := p.index.matching(RowKey{SKU: key.SKU})
	if quantity <= held {
		// A warehouse's caller can always ship its own hold, and leave the others' books as they are.
		others = slices.DeleteFunc(others, func(a *Allocation) bool { return !p.ownWarehouse(a.Warehouse) })
	}
	rest := spread(others, quantity, assumed, func(from *Allocation, share int64) {
		for _, wrong := range from.retract(share) {
			p.rebook(wrong, from, to)
		}
	})
	return quantity - rest
}

// rebook moves shipped units to the warehouse that they really left. The order holds as many as
// before: what it no longer holds there, it holds again where they had been deducted. It returns
// how many of them the books did not have.
func (p *parcel) rebook(wrong Assumption, from, to *Allocation) (unbooked int64) {
	p.fact = true // a shortfall that the wrong deduction hid comes back
	p.undoDeduction(wrong, from, CauseRelocated)

	held, at := min(wrong.Quantity, to.Reserved), cmp.Or(p.at, wrong.At)
	unbooked = p.deduct(to, Reserved, held, at)
	unbooked += p.deduct(to, Free, wrong.Quantity-held, at)
	p.move(within(from.RowKey, Free, Reserved, held, Owner{Order: p.r.OrderKey}))
	from.Reserved += held

	returned := max(0, from.Returned-from.Shipped)
	from.Returned -= returned
	to.Returned += returned
	return unbooked
}

// undoDeduction is dated like the deduction, so that the two cancel for a count of any time.
func (p *parcel) undoDeduction(wrong Assumption, a *Allocation, cause Cause) {
	owner := Owner{Order: p.r.OrderKey}
	shares, left := takeInTurn(a.shippedShares(), wrong.Quantity-wrong.Unbooked, isAssumed)
	rest, left := takeInTurn(left, wrong.Quantity-unitsOf(shares), ofLot(""), anyShare)
	a.Shipped -= wrong.Quantity
	a.Lots = nil
	a.addShipped(left...)

	start, unbooked := p.nextEntry(), wrong.Unbooked
	for _, share := range slices.Concat(rest, shares) { // those that the books lacked had no assumed lot
		entry := within(a.RowKey, Shipped, Free, share.Quantity, owner)
		entry.Lot, entry.LotAssumed, entry.Cause, entry.OccurredAt = share.Lot, share.Assumed, cause, wrong.At
		notMissing := min(unbooked, share.Quantity-p.arrive(entry))
		p.correct(a.RowKey, share.Lot, -notMissing, owner, wrong.At)
		unbooked -= notMissing
	}
	if p.r.PreOrder {
		p.noteShippedAhead(a.RowKey, -wrong.Unbooked, start)
	}
}
