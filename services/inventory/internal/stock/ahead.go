package stock

import "slices"

// Incoming units can be on the shelf before their receipt is booked: a pre-order leaves with them, or a
// platform counts them. The books gain them then, and a correction beside the receipt takes them off
// again. Both entries are marked, so that a valuation can tell them from units that were found or lost.

// receive books incoming units that are put on a shelf, less those that have reached it already.
func (s *step) receive(e Entry) {
	key, start := RowKey{e.To.Warehouse, e.SKU}, s.nextEntry()
	gone := min(e.Quantity, s.Row(key).ShippedAhead)
	counted := s.arrive(e)
	if counted == 0 {
		s.correct(key, e.Lot, -gone, e.Owner, e.OccurredAt)
	}
	s.noteShippedAhead(key, -gone, start)
}

// nextEntry is the position that the step's next entry will have.
func (s *step) nextEntry() int { return len(s.changes.Entries) }

// noteShippedAhead changes how many units a row's next receipts will not put on its shelf. The
// entries from start on have booked those units.
func (s *step) noteShippedAhead(key RowKey, units int64, start int) {
	if units == 0 {
		return
	}
	row := s.edit(key)
	if units > 0 {
		units = min(units, max(0, row.expected()))
		s.markAhead(start, units, func(e *Entry) bool { return e.From.Bucket == Outside })
	} else {
		units = max(units, -row.ShippedAhead)
		s.markAhead(start, -units, func(e *Entry) bool { return e.To.Bucket == Outside })
	}
	row.ShippedAhead += units
}

// markAhead marks some units of the counts and corrections from start on, and splits an entry that has
// more. It takes the latest first, since a platform's count books the sellable units last.
func (s *step) markAhead(start int, units int64, matches func(*Entry) bool) {
	for i := s.nextEntry() - 1; i >= start && units > 0; i-- {
		e := &s.changes.Entries[i]
		if e.Cause.movesGoods() || !matches(e) {
			continue
		}
		rest := *e
		e.AheadOfReceipt, e.Quantity = true, min(e.Quantity, units)
		units -= e.Quantity
		rest.Quantity -= e.Quantity
		if rest.Quantity > 0 {
			s.changes.Entries = slices.Insert(s.changes.Entries, i+1, rest)
		}
	}
}

// boundShippedAhead keeps it to the goods that are still coming.
func (r *Row) boundShippedAhead() { r.ShippedAhead = min(r.ShippedAhead, r.Incoming-r.IncomingBlocked) }
