package order

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/stamp"
)

// refunds is the refunds that events have reported, matched with those that Tallyport has booked.
type refunds struct {
	reported []Event
	// covered is how much of each booked refund has been reported, by its key.
	covered map[string]int64
	// unbooked is what has been reported beside those, and unbookedEvents in how many events.
	unbooked       int64
	unbookedEvents int
}

// matchRefunds lets each reported amount count for one booked refund at most.
func (s *story) matchRefunds() {
	s.refunds.unbooked, s.refunds.unbookedEvents = sum(s.refunds.reported), len(s.refunds.reported)
	if len(s.Losses) == 0 {
		return
	}
	s.refunds.covered = map[string]int64{}
	free := slices.Clone(s.refunds.reported)
	for _, match := range []func(Refund, []Event) int64{takeNamed, s.takeAlike, s.takeParts} {
		for _, r := range s.Refunds() {
			if s.refunds.covered[r.Key] == 0 {
				s.refunds.covered[r.Key] = match(r, free)
				s.refunds.unbooked -= s.refunds.covered[r.Key]
			}
		}
	}
	s.refunds.unbookedEvents = len(slices.DeleteFunc(free, func(e Event) bool { return e.Money.Amount == 0 }))
}

// take uses up as much as a limit of the events at some positions.
func take(free []Event, positions []int, limit int64) (taken int64) {
	for _, i := range positions {
		part := min(free[i].Money.Amount, limit-taken)
		free[i].Money.Amount -= part
		taken += part
	}
	return taken
}

// takeNamed takes the events that give the refund's key or reference.
func takeNamed(r Refund, free []Event) int64 {
	var named []int
	for i, e := range free {
		if e.Refund != "" && (e.Refund == r.Key || e.Refund == r.Reference) {
			named = append(named, i)
		}
	}
	return take(free, named, r.Money.Amount)
}

// couldReport returns the positions of the events that came after a booking, and name no other
// refund than one that a person may have paid in its place.
func (s *story) couldReport(r Refund) (positions []int) {
	var total int64
	for i, e := range s.refunds.reported {
		total += e.Money.Amount
		isLater := total > r.Earlier && e.Time.After(r.Time.Add(-Lateness))
		if isLater && e.Money.Currency == r.Money.Currency && (e.Refund == "" || r.State.isUnpaid()) {
			positions = append(positions, i)
		}
	}
	return positions
}

// takeAlike takes an event of the same amount.
func (s *story) takeAlike(r Refund, free []Event) int64 {
	for _, i := range s.couldReport(r) {
		if free[i].Money == r.Money {
			return take(free, []int{i}, r.Money.Amount)
		}
	}
	return 0
}

// takeParts takes other amounts for a refund that was left unpaid, unless they may be for something
// else that has been taken off the order since.
func (s *story) takeParts(r Refund, free []Event) int64 {
	positions := s.couldReport(r)
	var total int64
	for _, i := range positions {
		total += free[i].Money.Amount
	}
	changedSince := !stamp.Latest(s.amended, s.cancelled).Before(r.Time)
	leavesTooLittle := sum(s.payments)-sum(s.refunds.reported) < r.Money.Amount
	if r.State.isUnpaid() && (total == r.Money.Amount || !changedSince || leavesTooLittle) {
		return take(free, positions, r.Money.Amount)
	}
	return 0
}

// unreported is the part of a booked refund that no event has reported.
func (s *story) unreported(r Refund) int64 { return r.Money.Amount - s.refunds.covered[r.Key] }

// unpaid is the part of a booked refund that has not gone back to the buyer. Events count before
// the order system's answer.
func (s *story) unpaid(r Refund) int64 {
	if r.State == RefundPaid && s.refunds.covered[r.Key] == 0 {
		return 0
	}
	return s.unreported(r)
}

// refunded is what has gone back to the buyer, or is booked to.
func (s *story) refunded() int64 { return s.refunds.unbooked + booked(s.Losses) }

// kept is the buyer's money that is neither refunded nor booked to be.
func (s *story) kept() int64 { return sum(s.payments) - s.refunded() }

func booked(losses []Loss) (amount int64) {
	for _, loss := range losses {
		if loss.Refund != nil {
			amount += loss.Refund.Money.Amount
		}
	}
	return amount
}
