package stock

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// An order's event has its lines, its allocations, and a stock row for each. These are the most
// bytes that each takes there beside its ids, whatever its figures become.
const (
	lineBytes       = 16
	partBytes       = 12
	allocationBytes = 40
	rowBytes        = 96
	// waitingBytes are a pre-order's further figures, in an allocation and its row.
	waitingBytes = 40
	// maxOrderBytes leaves room in gRPC's 4 MiB for all the freezes and shipments that an order can have.
	maxOrderBytes = 4_000_000
)

// eventBytes is the most that an event of the order can have until its lines or warehouses change.
func (r *Reservation) eventBytes() (bytes int) {
	for _, line := range r.Lines {
		bytes += lineBytes + len(line.SKU) + len(line.Listing)
		for _, part := range line.Recipe {
			bytes += partBytes + len(part.SKU)
		}
	}
	for _, kits := range r.PackedKits() {
		for _, k := range kits {
			bytes += lineBytes + len(k.SKU)
			for _, part := range slices.Concat(k.Recipe, k.Inner) {
				bytes += partBytes + len(part.SKU)
			}
		}
	}
	for i := range r.Allocations {
		ids := len(r.Allocations[i].Warehouse) + len(r.Allocations[i].SKU)
		bytes += allocationBytes + rowBytes + 2*ids
	}
	if r.PreOrder {
		bytes += waitingBytes * len(r.Allocations)
	}
	return bytes
}

// checkSize refuses a step that makes an order too large for its events to reach every consumer
// whole. What has been sold or paid for is recorded all the same, and reaches them abridged.
func (s *step) checkSize() error {
	r := s.reservation
	chosen := s.cause == CauseReserved || s.cause == CauseAmended || s.cause == CauseRelocated
	if r == nil || s.fact || !chosen {
		return nil
	}
	bytes := r.eventBytes()
	if bytes <= maxOrderBytes {
		return nil
	}
	before := s.Reservations[r.OrderKey]
	if before != nil && bytes <= before.eventBytes() {
		return nil
	}
	return apierr.Invalid("lines", "would give order %s events of up to %d bytes, with kits expanded and %d pairs of warehouse and SKU, and the limit is %d: split the order",
		r.OrderKey, bytes, len(r.Allocations), maxOrderBytes)
}
