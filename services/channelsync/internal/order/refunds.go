package order

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
)

// Amazon, Shopee and TikTok Shop take the buyer's money and pay it back by themselves, and their
// orders do not say so. What they have refunded follows from what was cancelled, and from the returns.

// refunded is all that has gone back to the buyer.
func (s Snapshot) refunded() int64 {
	var forReturns int64
	for _, r := range s.Returns {
		if r.Currency == "" || r.Currency == s.Currency {
			forReturns += r.Refund
		}
	}
	// A total that fell with no units cancelled is the platform's other way to tell of such a refund.
	forReturns = max(0, forReturns-s.Reduced)
	return s.Refunded + min(forReturns, max(0, s.Received-s.Refunded))
}

// net takes the money of a newer snapshot, whose lines s has already. before is what they replaced.
func (s *Snapshot) net(before, newer Snapshot) {
	total, cancelled := newer.Total, before.priceOfCancelled(*s)
	if total == before.Received { // it still says what was paid, whatever has been cancelled since
		total = max(0, total-before.Refunded-cancelled)
	}
	received := max(before.Received, total+before.Refunded)
	refunded := received - total
	if cancelled == 0 {
		s.Reduced += refunded - before.Refunded
	}
	s.Total, s.Received, s.Refunded = total, received, refunded
}

// isNetOf reports whether units have been cancelled and refunded that another snapshot of the same second still has.
func (s Snapshot) isNetOf(other Snapshot) bool {
	hasMore := func(theirs Line) bool {
		ours := s.line(theirs.Listing)
		return ours != nil && theirs.Quantity > ours.Quantity
	}
	return other.Nets && s.Refunded > 0 && other.Updated.Equal(s.Updated) && slices.ContainsFunc(other.Lines, hasMore)
}

// priceOfCancelled is what the buyer paid for the units that a later state of the order lacks.
func (s Snapshot) priceOfCancelled(later Snapshot) int64 {
	return s.priceOf(func(line Line) int64 { return line.Quantity - later.line(line.Listing).Quantity })
}

// priceOf is what the buyer paid for some units of each line. A voucher lowers every line alike.
func (s Snapshot) priceOf(units func(Line) int64) int64 {
	var some, all int64
	for _, line := range s.Lines {
		price := line.Amount
		if s.Itemised {
			price = line.Charged.Total()
		}
		all += price
		some += money.Share(price, max(0, units(line)), line.Quantity)
	}
	return money.Share(some, min(s.Total, all), all)
}

// refundCancellation has the platform pay back a cancelled order: all of it, unless only a part had
// shipped. With nothing left to ship, a cancellation is of a parcel that was lost or never delivered.
func (s *Snapshot) refundCancellation() {
	if !s.Cancelled || !s.PlatformRefunds {
		return
	}
	hasShipped := slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Shipped > 0 })
	hasOpen := slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Shipped < l.Quantity })
	var kept int64
	if hasShipped && hasOpen {
		kept = s.Total - s.priceOf(func(l Line) int64 { return l.Quantity - l.Shipped })
	}
	s.Refunded = max(s.Refunded, s.Received-kept)
}

// RefundedByPlatform is for an order of such a platform that was stored before these refunds were reported.
func (s Snapshot) RefundedByPlatform() Snapshot {
	if s.Cancelled && s.Received > s.Refunded {
		s.PlatformRefunds = true
		s.refundCancellation()
	}
	return s
}

// DateRefunds gives a platform's own refunds the time at which they became known. The platform states
// none, and reconciliation matches a refund only with one that it had booked before.
func (s Snapshot) DateRefunds(events []Event, now time.Time) {
	for i, event := range events {
		if event.Type == Refunded && s.PlatformRefunds && event.Time.Before(now) {
			events[i].Time = now
		}
	}
}
