package order

import "maps"

// IsOpen reports whether the order still holds stock, or has something left to carry out or report.
// Without its record, its next change would be taken for a new order.
func (o Order) IsOpen() bool {
	ordered, shipped := o.Ours()
	holdsStock := !o.Cancelled && !maps.Equal(ordered, shipped)
	return holdsStock || o.Waiting != "" || len(o.Unreported) > 0
}
