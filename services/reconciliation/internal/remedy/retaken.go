package remedy

import (
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// retaken is a finding if units that a partial shipment has refunded are reserved or shipped after
// all, as when the order is edited on a platform that still has its old lines.
func retaken(o *order.Order) (f finding.Finding, found bool) {
	if len(o.Losses) == 0 || o.Reservation == nil {
		return f, false
	}
	loss := o.Losses[len(o.Losses)-1]
	if len(loss.Lines) == 0 || loss.Refund == nil || !o.Reservation.UpdateTime.After(loss.Refund.Time) {
		return f, false
	}
	paysAgain := func(e order.Event) bool { return e.Type == order.Paid && e.Time.After(loss.Refund.Time) }
	if slices.ContainsFunc(o.Events, paysAgain) {
		return f, false
	}
	for _, lost := range loss.Units.Items() {
		back := min(lost.Quantity, o.Reservation.Demand[lost.SKU]-loss.Remaining[lost.SKU])
		if back > 0 {
			f = finding.Finding{Kind: finding.QuantityMismatch, Subject: o.Key.Subject(), OrderKey: o.Key}
			f.SKU = lost.SKU
			f.Summary = fmt.Sprintf("%d of %s were taken off the order to be refunded, and are reserved or shipped again", back, lost.SKU)
			return f, true
		}
	}
	return f, false
}
