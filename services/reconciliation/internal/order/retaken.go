package order

import (
	"slices"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// retaken raises units that a partial shipment has refunded, and that are reserved or shipped after
// all, as when the order is edited on a platform that still has its old lines.
func (j *judge) retaken() {
	if len(j.Losses) == 0 || j.Reservation == nil {
		return
	}
	loss := j.Losses[len(j.Losses)-1]
	if len(loss.Lines) == 0 || loss.Refund == nil || !j.Reservation.UpdateTime.After(loss.Refund.Time) {
		return
	}
	paysAgain := func(e Event) bool { return e.Type == Paid && e.Time.After(loss.Refund.Time) }
	if slices.ContainsFunc(j.Events, paysAgain) {
		return
	}
	for _, lost := range loss.Units.Items() {
		back := min(lost.Quantity, j.Reservation.Demand[lost.SKU]-loss.Remaining[lost.SKU])
		if back > 0 {
			mismatch := j.raise(finding.QuantityMismatch, "%d of %s were taken off the order to be refunded, and are reserved or shipped again", back, lost.SKU)
			mismatch.SKU = lost.SKU
			return
		}
	}
}
