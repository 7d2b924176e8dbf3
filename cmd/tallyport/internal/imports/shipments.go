package imports

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Shipments books the parcels that a warehouse has sent.
type Shipments struct {
	File          string `arg:"" help:"A pick list that has been filled in, or a file with the columns order and tracking number."`
	ShippedAt     string `placeholder:"TIME" help:"When the parcels left for which the file gives no time of day, or now."`
	Excess        Excess `enum:",deduct,ignore" default:"" placeholder:"ACTION" help:"For units beyond what an order has: deduct them (a replacement, a gift) or ignore them (a new label, packaging)."`
	Statuses      `embed:""`
	FromWarehouse `embed:""`
}

type shipmentsSummary struct {
	Shipped int `json:"shipped"`
	// Completed parcels had been deducted, and got their tracking number or their lots.
	Completed     int `json:"completed"`
	Replayed      int `json:"replayed"`
	Refused       int `json:"refused"`
	UnshippedRows int `json:"unshippedRows"`
	SkippedRows   int `json:"skippedRows"`
}

func (s shipmentsSummary) String() string {
	return fmt.Sprintf("Parcels: %d shipped, %d deducted before and now completed, %d replayed, %d refused. Rows not shipped yet: %d. Rows skipped: %d.",
		s.Shipped, s.Completed, s.Replayed, s.Refused, s.UnshippedRows, s.SkippedRows)
}

type shipmentsRun struct {
	*Shipments
	inventory inventoryv1.InventoryServiceClient
	shippedAt time.Time
	tally     tally
}

type shippedOrder = reportedOrder[*shipmentRow]

func (s *Shipments) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	base, err := s.open(ctx, c)
	if err != nil {
		return err
	}
	defer base.flush()
	run := &shipmentsRun{Shipments: s, inventory: c.Inventory}
	run.shippedAt, err = s.parsePast("--shipped-at", s.ShippedAt)
	if err != nil {
		return err
	}
	file := &shipmentsFile{warehouseFile: base, statuses: s.reader(shipmentWords)}
	err = s.eachRow(s.File, shipmentLayouts, file.report, file.read)
	if err != nil {
		return err
	}
	orders, err := findOrders(ctx, c, base, file.rows)
	if err != nil {
		return err
	}
	err = workOn(ctx, file.report, "Shipping", orders, run.shipOrder)
	if err != nil {
		return err
	}
	counts := run.tally.counts
	err = s.summarise(file.report, shipmentsSummary{
		Shipped: counts[booked], Completed: counts[completed], Replayed: counts[repeated], Refused: counts[refused],
		UnshippedRows: file.unshipped, SkippedRows: len(file.rows) - rowsOf(orders),
	})
	return cmp.Or(err, run.tally.failure(file.report, "parcels"))
}

// shipOrder fails only if inventory did not answer.
func (r *shipmentsRun) shipOrder(ctx context.Context, o *shippedOrder) error {
	earlier := map[string]sku.Totals{}
	for _, p := range parcelsOf(o.rows) {
		if earlier[p.warehouse] == nil {
			earlier[p.warehouse] = sku.Totals{}
		}
		outcome, err := r.shipParcel(ctx, o, p, earlier[p.warehouse])
		if isUnanswered(err) {
			return err
		}
		if err != nil {
			o.remark(p.place, "refused: %s", shipmentRefusal(err))
		}
		r.tally.add(outcome)
	}
	return nil
}

func shipmentRefusal(err error) string {
	why := status.Convert(err).Message()
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED {
		return why + ": give the file a column ship time with the time of day, or pass --shipped-at"
	}
	return why
}

// shipParcel books a parcel, and adds its units to earlier.
func (r *shipmentsRun) shipParcel(ctx context.Context, o *shippedOrder, p *parcel, earlier sku.Totals) (result, error) {
	first, err := planParcel(p, o.reservation, earlier, r.Excess)
	if err != nil {
		return refused, err
	}
	defer func() {
		for master, quantity := range totalsOf(first.contents) {
			earlier[master] += quantity
		}
	}()
	if first.known {
		return repeated, nil
	}
	before, fresh := o.reservation, true
	if r.DryRun {
		o.reservation = first.rehearse(p, before)
		o.remark(p.place, "is to have %d units deducted from %s, for the parcel %q%s with %v", first.deducts, p.warehouse, p.tracking, p.when, first.contents)
	} else {
		fresh, err = r.send(ctx, o, p, first, earlier)
	}
	switch {
	case err != nil:
		return refused, err
	case !fresh || proto.Equal(o.reservation, before):
		return repeated, nil
	case unitsShipped(o.reservation) > unitsShipped(before):
		remarkIfIrregular(o, p, before)
		return booked, nil
	case first.absorbed > 0:
		o.remark(p.place, "had %d units reported with no tracking number, which are taken to be this parcel; the rest of it stays open", first.absorbed)
	}
	return completed, nil
}

func unitsShipped(r *inventoryv1.Reservation) (units int64) {
	for _, a := range r.GetAllocations() {
		units += a.GetShipped()
	}
	return units
}

// remarkIfIrregular points out a parcel that should not have left, while it may still be stopped.
func remarkIfIrregular(o *shippedOrder, p *parcel, before *inventoryv1.Reservation) {
	state := before.GetState()
	switch {
	case before.GetFrozen():
		o.remark(p.place, "has shipped although it was frozen")
	case state != inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED && state != inventoryv1.ReservationState_RESERVATION_STATE_SHIPPED:
		o.remark(p.place, "has shipped although it was %s", orderStatus(before))
	case unitsShipped(o.reservation)-unitsShipped(before) > unitsHeld(before):
		o.remark(p.place, "has shipped more than it held")
	}
}

func unitsHeld(r *inventoryv1.Reservation) (units int64) {
	for _, a := range r.GetAllocations() {
		units += a.GetReserved()
	}
	return units
}
