package connection

import "fmt"

// Readiness is how far a connection has come in learning what being live would change.
type Readiness struct {
	// Scanned means that SKU mapping has been read since the settings last changed.
	Scanned  bool
	OrdersIn bool
	// Fetching means that the platform's listings are on their way for the first time. A fetch that fails is not waited for.
	Fetching bool
	// Pending is the number of listings that are still to be worked out or read.
	Pending int64
}

// PreviewWaitsFor says what a preview still lacks, which is nothing once it is complete.
func (s Settings) PreviewWaitsFor(r Readiness) string {
	switch {
	case s.Mode == Paused:
		return "a dry run, since a paused connection reads nothing"
	case !r.Scanned:
		return "the listings in SKU mapping"
	case !r.OrdersIn && s.Scope().Readable:
		return "the channel's open orders"
	case r.Fetching && s.Scope().Readable:
		return "the platform's listings"
	case r.Pending > 0:
		return fmt.Sprintf("the figures of %d of its listings", r.Pending)
	default:
		return ""
	}
}
