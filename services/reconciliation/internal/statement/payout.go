package statement

import (
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

const (
	// lag is how far a statement's time for a payout may be from the one on record.
	lag = 10 * time.Minute
	// Reach is how long after an order's last change a statement could still post a payout of it.
	Reach = lag + stamp.MaxSkew
)

// Payout is a refund or coupon on record.
type Payout struct {
	Coupon bool
	money.Money
	// Earliest and Latest bound when it can have been posted.
	Earliest, Latest time.Time
	// Unpaid means that it was booked and then failed, or was never asked for.
	Unpaid bool
}

// Record is what Tallyport knows of the money that went back to one order's buyer.
type Record struct {
	Order *order.Order
	// Coupon is zero unless one was booked, at CouponTime.
	Coupon     money.Money
	CouponTime time.Time
	Tickets    []remedy.Ticket
}

// Payouts has each refund and coupon once.
func (r Record) Payouts() (payouts []Payout) {
	reported, unreported := r.Order.EachRefund()
	for _, e := range reported {
		payouts = append(payouts, Payout{Money: e.Money, Earliest: e.Time.Add(-lag), Latest: e.Time.Add(lag)})
	}
	for _, loss := range unreported {
		refund, done := loss.Refund, time.Time{}
		for _, t := range r.Tickets {
			if t.ID == loss.Ticket {
				done = doneTime(t, remedy.PayRefund)
			}
		}
		payouts = append(payouts, Payout{
			Money: refund.Money, Earliest: refund.Time, Latest: stamp.Latest(refund.Time, done).Add(lag), Unpaid: refund.State == order.RefundFailed,
		})
	}
	if r.Coupon.Amount > 0 {
		var done time.Time
		for _, t := range r.Tickets {
			done = stamp.Latest(done, doneTime(t, remedy.GiveCoupon))
		}
		payouts = append(payouts, Payout{Coupon: true, Money: r.Coupon, Earliest: r.CouponTime, Latest: done.Add(lag), Unpaid: done.IsZero()})
	}
	return payouts
}

// doneTime is when a step was done or left to a person. After a failure, that can be days after its booking.
func doneTime(t remedy.Ticket, step remedy.Step) (done time.Time) {
	for _, e := range t.History {
		if e.Step == step && (e.Type == remedy.EntryStepDone || e.Type == remedy.EntryStepByHand) {
			done = e.Time
		}
	}
	return done
}
