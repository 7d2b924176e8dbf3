package order

import (
	"cmp"
	"slices"
	"time"
)

// cancel ends the order, unless the event names a line and other goods are left: that is an edit.
func (s *story) cancel(e Event) {
	if e.Line == "" && e.Item == (Item{}) {
		s.cancelled = cmp.Or(s.cancelled, e.Time)
		return
	}
	i := slices.IndexFunc(s.lines, func(line Event) bool {
		if e.Line != "" && line.Line != "" {
			return line.Line == e.Line
		}
		return e.Item != (Item{}) && line.Item == e.Item
	})
	if i < 0 || !s.cancelled.IsZero() {
		return
	}
	// Counted from the line at its largest, units that are reported twice are taken off once.
	left := max(0, s.most[i]-cmp.Or(e.Quantity, s.most[i]))
	switch others := slices.ContainsFunc(s.lines[:i], Event.goods) || slices.ContainsFunc(s.lines[i+1:], Event.goods); {
	case left == 0 && !others && len(s.lines) >= s.lineCount:
		s.cancelled = e.Time
	case left == 0 || left < s.lines[i].Quantity:
		s.takeOff(i, left, e.Time)
	}
}

// takeOff leaves only some of a line's units, and their share of the lines that go with it.
func (s *story) takeOff(i int, left int64, at time.Time) {
	line := s.lines[i]
	cancelled := fraction{line.Quantity - left, line.Quantity}
	if left == 0 {
		cancelled = fraction{1, 1}
	}
	var shares []int64
	var rounded int64
	if s.hasAttachments {
		goods := make([]fraction, len(s.lines))
		goods[i] = cancelled
		shares, rounded = newBill(s.lines).shares(goods)
	} else if !cancelled.divides(line.Money.Amount) {
		rounded = 1
	}
	s.rounded += rounded

	line.Time, line.Quantity = at, left
	line.Money.Amount -= cancelled.of(line.Money.Amount)
	s.amend(i, line)
	for k, share := range shares {
		other := s.lines[k]
		// One that its sender has only just amended allows for the cancellation already.
		isRestated := other.Type == Amended && at.Sub(other.Time) <= Lateness
		if k != i && share != 0 && !isRestated {
			other.Type, other.Time = Cancelled, at
			other.Money.Amount -= share
			s.amend(k, other)
		}
	}
}

// Cancellation reports whether the whole order is cancelled, and whether that was after its payments.
func (o *Order) Cancellation() (cancelled, afterPayments bool) {
	s := o.story()
	cancelled = !s.cancelled.IsZero()
	return cancelled, cancelled && !slices.ContainsFunc(s.payments, func(e Event) bool { return e.Time.After(s.cancelled) })
}
