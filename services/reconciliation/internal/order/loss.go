package order

import (
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Loss is what one compensation takes from an order.
type Loss struct {
	Ticket int64 `json:"ticket"`
	// Units are released, and Remaining are the units of stock that the buyer gets all the same:
	// those that have shipped, and those that the order still holds. With neither, all of its stock is gone.
	Units     sku.Totals `json:"units,omitzero"`
	Remaining sku.Totals `json:"remaining,omitzero"`
	// Lines are what Units make up, where only some lines are taken off the order.
	Lines []Line `json:"lines,omitzero"`
	// Unpaid means that the order was only held when it was released.
	Unpaid bool `json:"unpaid,omitzero"`

	// RefundedBefore is what others had refunded when it was recorded, which Lose fills in.
	RefundedBefore int64 `json:"refunded_before,omitzero"`

	State  LossState `json:"state,omitzero"`
	Refund *Refund   `json:"refund,omitzero"`
	// HasCoupon means that a coupon was booked for it.
	HasCoupon bool `json:"has_coupon,omitzero"`
}

func (l Loss) isOpen() bool     { return l.State == LossOpen }
func (l Loss) isReplaced() bool { return l.State == LossReplaced }
func (l Loss) isEntered() bool  { return l.Refund != nil && l.Refund.Entered }

// isAbandoned reports whether its compensation has ended without booking a refund.
func (l Loss) isAbandoned() bool { return l.State == LossClosed && l.Refund == nil }

// endsOrder reports whether it takes all that had not shipped.
func (l Loss) endsOrder() bool { return len(l.Lines) == 0 }

// Line is a quantity of an item.
type Line struct {
	Item
	Quantity int64 `json:"quantity"`
}

// String reads like "2 x MUG".
func (l Line) String() string { return fmt.Sprintf("%d x %s%s", l.Quantity, l.SKU, l.Listing) }

// LossState is whether a compensation is still seeing to a loss.
type LossState string

const (
	LossOpen LossState = ""
	// LossClosed means that the compensation has ended, and will refund no more.
	LossClosed LossState = "closed"
	// LossReplaced means that the buyer gets other goods, for which the seller keeps the money.
	LossReplaced LossState = "replaced"
)

// RefundState is what has become of a refund that Tallyport has booked.
type RefundState string

const (
	RefundBooked RefundState = "booked"
	RefundPaid   RefundState = "paid"
	// RefundFailed means that the order system refused it, or never answered.
	RefundFailed RefundState = "failed"
	// RefundByHand means that a person is to pay it, under a reference that Tallyport does not learn.
	RefundByHand RefundState = "by_hand"
)

// isUnpaid reports whether the refund waits for a person.
func (s RefundState) isUnpaid() bool { return s == RefundFailed || s == RefundByHand }

// Refund is money that Tallyport has set aside to go back to the buyer.
type Refund struct {
	Key       string      `json:"key"`
	Reference string      `json:"reference,omitzero"`
	Money     money.Money `json:"money"`
	// State is as the order system answered. Order.RefundState also goes by the events.
	State RefundState `json:"state"`
	// Entered means that a person gave the amount, which then settles what the loss is worth.
	Entered bool `json:"entered,omitzero"`
	// Time is when it was booked, and Earlier what had been refunded by then.
	Time    time.Time `json:"time,omitzero"`
	Earlier int64     `json:"earlier,omitzero"`
}

// LossOf returns what a ticket's compensation has taken, or nil.
func (o *Order) LossOf(ticket int64) *Loss {
	i := slices.IndexFunc(o.Losses, func(l Loss) bool { return l.Ticket == ticket })
	if i < 0 {
		return nil
	}
	return &o.Losses[i]
}

func (o *Order) lastLoss() *Loss {
	if len(o.Losses) == 0 {
		return nil
	}
	return &o.Losses[len(o.Losses)-1]
}

// Lose records a loss, in place of any earlier record of the same ticket.
func (o *Order) Lose(loss Loss) {
	loss.RefundedBefore = o.story().refunds.unbooked
	if recorded := o.LossOf(loss.Ticket); recorded != nil {
		loss.RefundedBefore = recorded.RefundedBefore
	}
	o.Forget(loss.Ticket)
	o.Losses = append(o.Losses, loss)
}

// Forget drops a loss that did not happen, or that is for someone else to refund.
func (o *Order) Forget(ticket int64) {
	o.Losses = slices.DeleteFunc(o.Losses, func(l Loss) bool { return l.Ticket == ticket })
}

// Refunds returns those that Tallyport has booked, oldest first.
func (o *Order) Refunds() (refunds []Refund) {
	for _, loss := range o.Losses {
		if loss.Refund != nil {
			refunds = append(refunds, *loss.Refund)
		}
	}
	return refunds
}

// Book sets a refund aside for a recorded loss. From then on it counts against what else can be refunded.
func (o *Order) Book(ticket int64, refund Refund) {
	refund.State, refund.Earlier = RefundBooked, sum(o.story().refunds.reported)
	o.LossOf(ticket).Refund = &refund
}

// RefundState is paid once an event has reported the refund, whatever the order system answered.
func (o *Order) RefundState(refund Refund) RefundState {
	if o.story().unreported(refund) == 0 {
		return RefundPaid
	}
	return refund.State
}
