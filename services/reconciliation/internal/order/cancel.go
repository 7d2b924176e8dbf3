package order

import (
	"cmp"
	"slices"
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
	line, left := s.lines[i], max(0, s.most[i]-cmp.Or(e.Quantity, s.most[i]))
	switch others := slices.ContainsFunc(s.lines[:i], Event.goods) || slices.ContainsFunc(s.lines[i+1:], Event.goods); {
	case left == 0 && !others && len(s.lines) >= s.lineCount:
		s.cancelled = e.Time
	case left == 0 || left < line.Quantity:
		line.Time, line.Quantity, line.Money.Amount = e.Time, left, line.share(left)
		s.amend(i, line)
	}
}

// goods reports whether the line is for something to ship, whoever ships it.
func (e Event) goods() bool { return e.Quantity > 0 && e.Item != (Item{}) }

// Cancellation reports whether the whole order is cancelled, and whether that was after its payments.
func (o *Order) Cancellation() (cancelled, afterPayments bool) {
	s := o.story()
	cancelled = !s.cancelled.IsZero()
	return cancelled, cancelled && !slices.ContainsFunc(s.payments, func(e Event) bool { return e.Time.After(s.cancelled) })
}
