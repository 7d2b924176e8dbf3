package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// parcel is a shipment being booked. It leaves the warehouse that its reporter names, and settles
// the order's units wherever they were held.
type parcel struct {
	*step
	r     *Reservation
	index *bySKU
	at    time.Time
	// after is set if the parcel may have left at any time from then until at.
	after time.Time
	// unclear is set once a count in that span makes a difference.
	unclear error
	// hasLeft makes the parcel a fact.
	hasLeft bool
	// placed means that the portions' warehouses are the reporter's word.
	placed bool
	// lots are those that the reporter named and that are yet to be deducted. If the report is of
	// totals, lotTotals has all that it named.
	lots, lotTotals namedLots
	// objection is the first reason to refuse it, which a fact overrides.
	objection error
}

// pack books the portions, of which those that name a warehouse come first.
func (p *parcel) pack(portions []portion) error {
	// Each warehouse ships its own hold before another's parcel can settle it.
	rest := slices.Clone(portions)
	for i, wanted := range portions {
		if wanted.Warehouse != "" {
			rest[i].quantity = p.takeHeld(wanted)
		}
	}
	for _, wanted := range rest {
		if wanted.Warehouse == "" {
			if err := p.checkClear(wanted); err != nil {
				return err
			}
			wanted.quantity = p.takeHeld(wanted)
		}
		if wanted.quantity == 0 {
			continue
		}
		if !p.hasLeft {
			return p.objection
		}
		p.takeUnheld(wanted)
	}
	return nil
}

// checkClear refuses to guess the warehouse of a parcel that has not left yet.
func (p *parcel) checkClear(wanted portion) error {
	allocations := p.index.matching(wanted.RowKey)
	open := sum(allocations, reserved)
	inOne := slices.ContainsFunc(allocations, func(a *Allocation) bool { return a.Reserved == open })
	if p.hasLeft || inOne || wanted.quantity >= open {
		return nil
	}
	return apierr.Invalid("lines", "must name the warehouse of %s, which order %s holds in several", wanted.SKU, p.r.OrderKey)
}

// takeHeld ships what the order holds of a portion, and returns the rest.
func (p *parcel) takeHeld(wanted portion) (rest int64) {
	allocations := p.index.matching(wanted.RowKey)
	ship := func(a *Allocation, share int64) { p.ship(wanted, a, Reserved, share) }
	rest = spread(allocations, wanted.quantity, onShelf, ship)
	rest = spread(allocations, rest, waiting, ship)
	if rest > 0 {
		p.object(&apierr.ExceededError{Holder: "order", SKU: wanted.SKU, Action: "ship", Requested: wanted.quantity, Limit: wanted.quantity - rest})
	}
	return rest
}

// takeUnheld ships units that the order did not hold where they left. They stand for those that it
// holds elsewhere, then those that a late payment would ask for, then those that it had given back.
// Any more were never its own.
func (p *parcel) takeUnheld(wanted portion) {
	source := p.source(wanted)
	allocations := p.index.matching(RowKey{SKU: wanted.SKU})
	rest := spread(p.worstFirst(slices.Clone(allocations)), wanted.quantity, reserved, func(a *Allocation, share int64) {
		p.vacate(p.r, a, share)
		if p.Row(source.RowKey).countedSince(p.at) { // it saw them go as units that nobody held
			p.ship(wanted, source, Free, share)
			return
		}
		p.hold(p.r, source, share)
		p.ship(wanted, source, Reserved, share)
	})

	if wanted.Warehouse != "" {
		allocations = slices.Insert(allocations, 0, source) // its own go first
	}
	regain := func(a *Allocation, share int64) {
		a.Released -= share
		a.Lapsed = max(0, a.Lapsed-share)
		if wanted.Warehouse != "" {
			a = source
		}
		p.ship(wanted, a, Free, share)
	}
	rest = spread(allocations, rest, lapsed, regain)
	rest = spread(allocations, rest, released, regain)
	if rest > 0 {
		p.ship(wanted, source, Free, rest)
	}
}

// source is the allocation that a portion leaves from if nothing that the order had says otherwise.
func (p *parcel) source(wanted portion) *Allocation {
	if found := p.index.matching(wanted.RowKey); len(found) > 0 {
		return found[0]
	}
	return p.index.at(p.likelySource(p.r, wanted))
}

// ship deducts a share of a portion, and notes it if its warehouse is only assumed.
func (p *parcel) ship(wanted portion, a *Allocation, from Bucket, quantity int64) {
	unbooked := p.deduct(a, from, quantity, p.at)
	named := p.placed && wanted.Warehouse != ""
	if !named && !p.scope.Limits(access.ByWarehouse) { // whose caller speaks of its own
		a.assume(Assumption{Quantity: quantity, Unbooked: unbooked, At: cmp.Or(p.at, p.Now)})
	}
}

// deduct takes units off a shelf, and returns how many of them the books did not have.
func (p *parcel) deduct(a *Allocation, from Bucket, quantity int64, at time.Time) (unbooked int64) {
	var early int64
	if from == Reserved {
		early = p.shipEarly(a, quantity)
	}
	row, owner := p.Row(a.RowKey), Owner{Order: p.r.OrderKey}
	if p.spansCount(row) {
		p.unclear = &UnclearShipmentError{Row: row}
	}
	// A figure of what is left to sell never sees a reserved unit go: it had left it out already.
	counted := row.countedSince(at) && (from != Reserved || !row.LeftToSell)
	start := p.nextEntry()
	for _, part := range p.lots.take(a.RowKey, quantity) {
		entry := within(a.RowKey, from, Shipped, part.quantity, owner)
		entry.Lot, entry.OccurredAt = part.lot, at
		left := p.leave(departure{Entry: entry, counted: counted, hasLeft: p.hasLeft, asThen: true})
		p.object(left.objection)
		a.addShipped(left.shares...)
		unbooked += left.unbooked
	}
	if unbooked > 0 {
		p.object(&InsufficientError{SKU: a.SKU, Requested: quantity, Available: quantity - unbooked, Hint: "if the parcel has left anyway, say already_shipped"})
	}
	p.noteShippedAhead(a.RowKey, min(early, unbooked), start)
	a.Shipped += quantity
	if from == Reserved {
		a.Reserved -= quantity
		a.Drawn = min(a.Drawn, onShelf(a))
	}
	return unbooked
}

// spansCount reports whether it is open if the row's last count had the parcel's units in it. For a
// figure of what is left to sell, that depends only on when the order was placed.
func (p *parcel) spansCount(row Row) bool {
	if p.after.IsZero() || row.LeftToSell && !p.after.Before(p.r.OrderTime) {
		return false
	}
	return row.CountedAt.After(p.after) && !row.countedSince(p.at)
}

func (p *parcel) object(reason error) { p.objection = cmp.Or(p.objection, reason) }

// dropSurplus frees what a stored order still claims although it has shipped from elsewhere.
func (p *parcel) dropSurplus() {
	if p.r.total(shipped) == 0 || p.r.Lines.HaveKits() {
		return
	}
	demand, _ := p.r.Lines.Demand() // they were checked when they were stored
	for _, item := range demand {
		allocations := p.index.matching(RowKey{SKU: item.SKU})
		p.drop(item.SKU, sum(allocations, reserved)+sum(allocations, lapsed)+sum(allocations, shipped)-item.Quantity)
	}
}

// drop frees up to quantity of what the order holds or claims of a SKU, and returns the rest.
func (p *parcel) drop(master sku.Master, quantity int64) (rest int64) {
	allocations := p.worstFirst(p.index.matching(RowKey{SKU: master}))
	rest = spread(allocations, quantity, reserved, func(a *Allocation, share int64) { p.vacate(p.r, a, share) })
	return spread(allocations, rest, lapsed, func(a *Allocation, share int64) {
		a.Lapsed -= share
		a.Released -= share
	})
}

// close ends a shipment that has deducted new units.
func (p *parcel) close() error {
	if p.unclear != nil {
		return p.unclear
	}
	if p.objection != nil && !p.hasLeft {
		return p.objection
	}
	if p.objection != nil {
		p.cause = CauseShippedIrregularly
	}
	p.agreeWithLots(p.lotTotals)
	p.r.closeIfDone()
	return nil
}

// closeAsRepeat ends a shipment whose every unit was on record, if perhaps in the wrong warehouse.
func (p *parcel) closeAsRepeat(before *Reservation) error {
	p.agreeWithLots(p.lotTotals)
	if slices.EqualFunc(before.Allocations, p.r.Allocations, Allocation.equal) {
		p.reservation = nil
		return nil
	}
	err := p.close()
	p.cause = CauseRelocated
	if slices.EqualFunc(before.Allocations, p.r.Allocations, Allocation.sameFigures) {
		p.cause = CauseLotCorrected
		p.quiet = slices.EqualFunc(before.Allocations, p.r.Allocations, Allocation.sameLots)
	}
	return err
}
