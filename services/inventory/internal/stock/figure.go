package stock

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// A marketplace shows what is left to sell: the shelf, less every order that is still open. Those
// orders reach inventory before or after the figure, and physical must come out the same either way.

// Figure says that a row's last count was such a figure.
type Figure struct {
	LeftToSell bool `json:"left_to_sell,omitzero"`
	// Oversold is how far the figure was below zero, less the orders that have accounted for that.
	Oversold int64 `json:"oversold,omitzero"`
}

// behindFigure is the physical that a figure implies now. It is below zero where the platform has
// oversold to orders that inventory has yet to hear of.
func (c Count) behindFigure(s *step, row *shelf) int64 {
	physical := c.Counted + row.Reserved
	if !c.At.IsZero() {
		physical += s.FreedSince[CountKey{c.Row, c.At}] + s.freedInBatch(row, c)
	}
	// While pre-orders wait, what a platform has left to sell may be goods on their way.
	if row.Waiting > 0 {
		return min(physical, row.Physical)
	}
	if !s.hasHistory(row) {
		return physical
	}
	// Most platforms show 0 however far they are oversold, so 0 proves no unit.
	if c.Counted == 0 {
		return min(physical, row.Physical)
	}
	// A channel is shown its allotment too, which is reserved.
	if allotted := row.allotted(); physical > row.Physical {
		return max(row.Physical, physical-allotted)
	}
	return physical
}

// freedInBatch is what FreedSince lacks.
func (s *step) freedInBatch(row *shelf, c Count) (freed int64) {
	if !row.dirty {
		return 0
	}
	free := Place{c.Row.Warehouse, Free}
	for _, e := range s.changes.Entries {
		switch {
		case e.SKU != c.Row.SKU || !e.OccurredAt.After(c.At) || !e.Cause.movesGoods():
		case e.Cause == CauseReserved && e.Owner.Order != OrderKey{} && s.Reservations[e.Owner.Order].OrderTime.Before(c.At):
		case e.To == free:
			freed += e.Quantity
		case e.From == free:
			freed -= e.Quantity
		}
	}
	return freed
}

func (row *shelf) allotted() (units int64) {
	for _, a := range row.allotments {
		units += a.Remaining
	}
	return units
}

// leftOutOfFigure reports whether r is a new sale that the row's figure had already been lowered by.
// A pre-order never is, since it proves no unit on the shelf.
func (s *step) leftOutOfFigure(r *Reservation, key RowKey) bool {
	if !s.fact || s.cause != CauseReserved || r.PreOrder {
		return false
	}
	row := s.shelf(key)
	return row.LeftToSell && r.OrderTime.Before(row.CountedAt)
}

// addToFigure puts such a sale's units on the books: they were on the shelf all along.
func (s *step) addToFigure(r *Reservation, key RowKey, quantity int64) {
	row := s.edit(key)
	missing := min(quantity, row.Oversold)
	row.Oversold -= missing
	s.correct(key, "", quantity-missing, Owner{Order: r.OrderKey}, row.CountedAt)
}

// figureBetween reports whether the row goes by a figure that was taken after from, and no later than to.
func (r Row) figureBetween(from, to time.Time) bool {
	return r.LeftToSell && from.Before(r.CountedAt) && !to.Before(r.CountedAt)
}

// checkPlacing refuses a sale that may have been placed on either side of a figure.
func (c *Reserve) checkPlacing(s *step, r *Reservation) error {
	if !c.AcceptShortfall || c.PlacedBy.IsZero() || c.PreOrder {
		return nil
	}
	for _, a := range r.Allocations {
		if row := s.Row(a.RowKey); row.figureBetween(c.OrderTime, c.PlacedBy) {
			return &UnclearSaleError{Row: row}
		}
	}
	return nil
}

// Unreserved is an order that was cancelled before inventory heard of it.
type Unreserved struct {
	Demand    []sku.Item `json:"-"`
	Placed    time.Time  `json:"placed"`
	Cancelled time.Time  `json:"cancelled"`
}

// addToFigures puts its units on the books wherever a figure had left them out.
func (u *Unreserved) addToFigures(s *step, r *Reservation) {
	warehouses := s.Channels[r.Channel].Warehouses
	for _, item := range u.Demand {
		i := slices.IndexFunc(warehouses, func(w WarehouseID) bool { return s.Row(RowKey{w, item.SKU}).figureBetween(u.Placed, u.Cancelled) })
		if i >= 0 {
			s.addToFigure(r, RowKey{warehouses[i], item.SKU}, item.Quantity)
		}
	}
}
