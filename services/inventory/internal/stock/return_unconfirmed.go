package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// A marketplace reports how much of an order has come back, and a warehouse each return that it
// receives. Both speak of the same goods, and the stock must come out the same whichever is first. So
// what a total adds is unconfirmed, until a warehouse's report says where it is and what it is fit for.

// maxUnconfirmed is how many returns of an allocation stay open to confirmation: the latest.
const maxUnconfirmed = 100

// UnconfirmedReturn is returned units that only a total has told of.
type UnconfirmedReturn struct {
	Quantity int64     `json:"quantity"`
	To       Place     `json:"to"`
	Lot      lot.ID    `json:"lot,omitzero"`
	At       time.Time `json:"at"`
	// Unrecorded means that their shipment is not on record.
	Unrecorded bool `json:"unrecorded,omitzero"`
	// Regraded means that someone has inspected them, so they stay as they are.
	Regraded bool `json:"regraded,omitzero"`
}

func (u UnconfirmedReturn) awaitsInspection() bool { return u.To.Bucket == SetAside && !u.Regraded }

// UnconfirmedUnits is how many returned units no warehouse has reported.
func (a *Allocation) UnconfirmedUnits() (units int64) {
	for _, u := range a.Unconfirmed {
		units += u.Quantity
	}
	return units
}

func unconfirmed(a *Allocation) int64 { return a.UnconfirmedUnits() }

// addUnconfirmed and takeUnconfirmed copy the list, which earlier states of the reservation share.
func (a *Allocation) addUnconfirmed(u UnconfirmedReturn) {
	if u.Quantity > 0 {
		kept := a.Unconfirmed[max(0, len(a.Unconfirmed)+1-maxUnconfirmed):]
		a.Unconfirmed = append(slices.Clip(kept), u)
	}
}

// takeUnconfirmed removes and returns up to quantity of the units that suit, oldest first.
func (a *Allocation) takeUnconfirmed(quantity int64, suits func(UnconfirmedReturn) bool) (taken []UnconfirmedReturn, rest int64) {
	var kept []UnconfirmedReturn
	for _, u := range a.Unconfirmed {
		part := u
		part.Quantity = min(quantity, u.Quantity)
		if suits(u) && part.Quantity > 0 {
			taken = append(taken, part)
			quantity -= part.Quantity
			u.Quantity -= part.Quantity
		}
		if u.Quantity > 0 {
			kept = append(kept, u)
		}
	}
	a.Unconfirmed = kept
	return taken, quantity
}

// confirm takes a warehouse's word for some of an allocation's unconfirmed units: first those that it agrees with.
func (c Return) confirm(s *step, a *Allocation, units namedUnits, into intake) {
	agrees := func(u UnconfirmedReturn) bool { return (u.To.Bucket == Free) == (into.bucket == Free) }
	agreed, rest := a.takeUnconfirmed(units.quantity, agrees)
	others, _ := a.takeUnconfirmed(rest, func(UnconfirmedReturn) bool { return true })
	for _, u := range slices.Concat(agreed, others) {
		right := UnconfirmedReturn{To: Place{cmp.Or(c.To, u.To.Warehouse), into.bucket}, Lot: cmp.Or(units.lot, u.Lot), At: into.at}
		s.rebookReturn(a, u, right)
		if right.Lot != u.Lot && !u.Unrecorded {
			_, a.ReturnedLots = takeShares(a.ReturnedLots, u.Quantity, ofLot(u.Lot))
			a.ReturnedLots = addShare(a.ReturnedLots, Share{Lot: right.Lot, Quantity: u.Quantity})
		}
	}
}

// rebookReturn gives returned units their right place, lot and time, and returns how many it could.
// Those that are no longer set aside have been regraded.
func (s *step) rebookReturn(a *Allocation, was, right UnconfirmedReturn) (moved int64) {
	row := s.shelfWithLots(RowKey{was.To.Warehouse, a.SKU})
	origin := Place{was.To.Warehouse, Outside}
	out := Entry{SKU: a.SKU, From: was.To, To: origin, Lot: was.Lot, OccurredAt: was.At, Cause: CauseRegraded, Owner: Owner{Order: s.reservation.OrderKey}}
	in := out
	in.From, in.To, in.Lot, in.OccurredAt = origin, right.To, right.Lot, right.At

	moved = was.Quantity
	switch {
	case was.Regraded:
		moved = 0
	case was.To.Bucket == SetAside:
		moved = min(moved, row.units(was.Lot, SetAside))
	}
	s.noteInLedger(in, was.Quantity-moved)
	out.Quantity, in.Quantity = moved, moved

	wasCounted := row.countedSince(was.At) || row.lot(was.Lot).countedSince(was.At)
	isUnchanged := right.To == was.To && right.Lot == was.Lot
	staysInWarehouse := right.To.Warehouse == was.To.Warehouse
	switch {
	case isUnchanged:
		s.noteInLedger(in, moved)
	case was.To.Bucket == Free:
		s.fact = true // an order may hold them by now
		s.leave(departure{Entry: out, counted: row.countedSince(was.At), loss: true})
	case staysInWarehouse: // they were rightly set aside until now
		out.OccurredAt = stamp.Latest(was.At, cmp.Or(right.At, s.Now))
		s.move(out)
	default:
		s.move(out)
	}
	if !staysInWarehouse {
		s.takeIn(in)
		return moved
	}
	if !isUnchanged {
		s.move(in)
	}
	// A count since the first report has allowed for them, unless they have just been put back for it.
	isAllowedFor := wasCounted && (isUnchanged || was.To.Bucket == SetAside)
	if !isAllowedFor && right.To.Bucket != Damaged {
		s.takeFromGains(in, earliest(was.At, right.At))
	}
	return moved
}

// noteInLedger books an entry there and back, so that the ledger has a report which moved nothing.
func (s *step) noteInLedger(e Entry, quantity int64) {
	e.Quantity = quantity
	s.move(e)
	e.From, e.To = e.To, e.From
	s.move(e)
}

// earliest takes the zero time for now.
func earliest(known, other time.Time) time.Time {
	if !other.IsZero() && other.Before(known) {
		return other
	}
	return known
}
