package stock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Tracking is how a parcel travels. Either field may be empty.
type Tracking struct {
	Carrier string `json:"carrier,omitzero"`
	Number  string `json:"number,omitzero"`
}

func (t Tracking) String() string { return strings.TrimSpace(t.Carrier + " " + t.Number) }

// bookAndTrack books a parcel, and then brings the order's list of shipments up to date.
func (c Ship) bookAndTrack(s *step, before *Reservation) error {
	err := c.book(s, before)
	if err != nil || c.Tracking == (Tracking{}) && len(before.Shipments) == 0 {
		return err
	}
	after := s.reservation
	if after == nil {
		after = before
	}
	list := newShipmentList(before.Shipments)
	list.followCorrections(after)
	if c.Tracking != (Tracking{}) {
		c.track(s, list, before, after)
		s.labelDeductions(c.Tracking)
	}
	shipments := list.bounded()
	if slices.EqualFunc(shipments, before.Shipments, Shipment.equal) {
		return nil
	}
	if s.reservation == nil || s.quiet {
		s.change(after, CauseTracked)
		s.quiet = false
	}
	s.reservation.Shipments = shipments
	return nil
}

// labelDeductions keeps the number in the ledger, however many parcels the order has. The step's other
// entries and its event go without, since other warehouses can read them.
func (s *step) labelDeductions(tracking Tracking) {
	entries := s.changes.Entries[s.savedEntries:]
	for i := range entries {
		if entries[i].To.Bucket == Shipped {
			entries[i].Reason = cmp.Or(entries[i].Reason, tracking.String())
		}
	}
}

// track lists the report's units under its tracking number.
func (c Ship) track(s *step, list *shipmentList, before, after *Reservation) {
	parcel := Shipment{Tracking: c.Tracking, Time: s.Now}
	if !c.OccurredAt.IsZero() && c.OccurredAt.Before(s.Now) {
		parcel.Time = c.OccurredAt
	}
	var listed bool
	covered := c.covered(s, list, before, after)
	for _, p := range covered {
		if p.quantity > 0 {
			parcel.Warehouse, listed = p.Warehouse, true
			list.add(parcel, sku.Item{SKU: p.SKU, Quantity: p.quantity})
		}
	}
	if !listed && len(covered) > 0 {
		list.note(parcel, covered)
	}
}

// covered returns the rows that a report speaks of, each with the units that its parcel had. An
// increment had what it deducted. A total had all of itself that no other shipment has.
func (c Ship) covered(s *step, list *shipmentList, before, after *Reservation) (covered []portion) {
	isTotal := c.Cumulative || after.total(shipped) == before.total(shipped)
	reported := c.reportedTotals(s, after)
	for i, a := range after.Allocations {
		units := a.Shipped - before.allocation(i).Shipped
		total := reported.take(a)
		if !s.ownWarehouse(a.Warehouse) || units <= 0 && (!isTotal || total == 0) {
			continue
		}
		if isTotal && list.complete {
			units = total - list.units[a.RowKey]
		}
		covered = append(covered, portion{a.RowKey, max(0, units)})
	}
	return covered
}

// reportedTotals is what a report says has shipped, by row, or by SKU where it names no warehouse.
type reportedTotals map[RowKey]int64

func (c Ship) reportedTotals(s *step, r *Reservation) reportedTotals {
	reader := r.kitReader()
	if reader != nil { // a kit may have left packed, and be reported by its listing
		reader.shipped = r.figure(shipped)
		reader.figures = []figure{reader.shipped}
	}
	portions, _ := s.portions(r, reader.read(c.Lines), "lines") // book has checked them
	if len(c.Lines) == 0 {
		portions = slices.DeleteFunc(r.everything(shipped), func(p portion) bool {
			return len(c.From) > 0 && !slices.Contains(c.From, p.Warehouse)
		})
	}
	totals := reportedTotals{}
	for _, p := range portions {
		totals[p.RowKey] += p.quantity
	}
	return totals
}

// take returns how many of an allocation's shipped units the report speaks of, and counts them off.
func (t reportedTotals) take(a Allocation) int64 {
	anywhere := RowKey{SKU: a.SKU}
	named := min(t[a.RowKey], a.Shipped)
	unnamed := min(t[anywhere], a.Shipped-named)
	t[anywhere] -= unnamed
	return named + unnamed
}

// SeenBy returns the reservation without the shipments of warehouses outside a scope. A tracking
// number leads to the buyer's address.
func (r *Reservation) SeenBy(scope access.Scope) *Reservation {
	if r == nil || len(r.Shipments) == 0 || !scope.Limits(access.ByWarehouse) {
		return r
	}
	seen := *r
	seen.Shipments = slices.DeleteFunc(slices.Clone(r.Shipments), func(s Shipment) bool {
		return !scope.Allows(access.ByWarehouse, string(s.Warehouse))
	})
	return &seen
}
