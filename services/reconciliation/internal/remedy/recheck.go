package remedy

import (
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Recheck takes what inventory has for an order, unless the feed has brought news since it was asked.
type Recheck struct {
	Order finding.OrderKey
	// Seen is the update time of the reservation on record before inventory was asked.
	Seen time.Time
	// Found is nil if inventory has none.
	Found *order.Reservation
}

func (c Recheck) needs(n *Needs) { n.Orders, n.Waiting = append(n.Orders, c.Order), true }

func (c Recheck) apply(b *Book) error {
	if o := b.Orders[c.Order]; o.Reservation == nil || o.Reservation.UpdateTime.Equal(c.Seen) {
		o.Recheck(c.Found)
	}
	return nil
}
