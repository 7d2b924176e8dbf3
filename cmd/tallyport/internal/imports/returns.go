package imports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Returns books the goods that have come back to a warehouse.
type Returns struct {
	File          string    `arg:"" help:"A file with the columns order, sku, quantity and condition."`
	Condition     Condition `enum:",good,damaged,inspect" default:"" placeholder:"WORD" help:"For rows that give none: good, damaged, or inspect to set them aside."`
	ReceivedAt    string    `placeholder:"TIME" help:"When the goods arrived for which the file gives no time of day, or now."`
	FromWarehouse `embed:""`
}

type returnsSummary struct {
	Booked      int `json:"booked"`
	Replayed    int `json:"replayed"`
	Refused     int `json:"refused"`
	SkippedRows int `json:"skippedRows"`
}

func (s returnsSummary) String() string {
	return fmt.Sprintf("Returned lines: %d booked, %d replayed, %d refused. Rows skipped: %d.", s.Booked, s.Replayed, s.Refused, s.SkippedRows)
}

type returnsRun struct {
	*Returns
	client     *client.Client
	receivedAt time.Time
	tally      tally
}

type returnedOrder = reportedOrder[*returnRow]

func (r *Returns) Run(ctx context.Context) error {
	c, err := r.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	base, err := r.open(ctx, c)
	if err != nil {
		return err
	}
	defer base.flush()
	run := &returnsRun{Returns: r, client: c}
	run.receivedAt, err = r.parsePast("--received-at", r.ReceivedAt)
	if err != nil {
		return err
	}
	file := &returnsFile{warehouseFile: base, condition: r.Condition}
	err = r.eachRow(r.File, returnLayouts, file.report, file.read)
	if err != nil {
		return err
	}
	orders, err := findOrders(ctx, c, base, file.rows)
	if err != nil {
		return err
	}
	err = workOn(ctx, file.report, "Returning", orders, run.takeBack)
	if err != nil {
		return err
	}
	counts := run.tally.counts
	err = r.summarise(file.report, returnsSummary{
		Booked: counts[booked], Replayed: counts[repeated], Refused: counts[refused], SkippedRows: file.skipped + len(file.rows) - rowsOf(orders),
	})
	return cmp.Or(err, run.tally.failure(file.report, "returns"))
}

// takeBack fails only if inventory did not answer.
func (r *returnsRun) takeBack(ctx context.Context, o *returnedOrder) error {
	receipts, err := receiptsOf(o.rows, o.reservation)
	if err != nil {
		o.remark(o.rows[0].place, "refused: %v", err)
		r.tally.add(refused)
		return nil
	}
	before, err := whenFree(func() (map[string]bool, error) { return r.bookedBefore(ctx, o) })
	if err != nil {
		return err
	}
	for _, next := range receipts {
		outcome := repeated
		err = nil
		switch {
		case before[next.requestID()]:
			remarkIfUnsure(o, next)
		case next.hasChanged(receipts, before):
			err = changedReturn(next)
		default:
			outcome, err = r.receive(ctx, o, next)
		}
		if isUnanswered(err) {
			return err
		}
		if err != nil {
			outcome = refused
			o.remark(next.row.place, "refused: %s", status.Convert(err).Message())
		}
		r.tally.add(outcome)
	}
	return nil
}

// bookedBefore returns the request ids of the order's returns.
func (r *returnsRun) bookedBefore(ctx context.Context, o *returnedOrder) (map[string]bool, error) {
	ids := map[string]bool{}
	if !slices.ContainsFunc(o.reservation.GetAllocations(), func(a *inventoryv1.Allocation) bool { return a.GetReturned()+a.GetReturnedUnrecorded() > 0 }) {
		return ids, nil
	}
	read := map[string]bool{}
	for _, row := range o.rows {
		if read[row.warehouse] {
			continue
		}
		read[row.warehouse] = true
		request := &inventoryv1.ListLedgerEntriesRequest{ChannelId: o.reservation.GetChannelId(), OrderId: row.order, WarehouseId: row.warehouse}
		for entry, err := range operator.Ledger(ctx, r.client, request) {
			if err != nil {
				return nil, err
			}
			ids[entry.GetRequestId()] = true
		}
	}
	return ids, nil
}

// remarkIfUnsure points out a row that is taken for a repeat, but could be a second return.
func remarkIfUnsure(o *returnedOrder, next receipt) {
	if next.row.returnKey() == "" && unitsOut(o.reservation, next, "") >= next.quantity {
		o.remark(next.row.place, "has had this row booked; if more of %s came back, give the file a column return id or received at", next.master)
	}
}

func changedReturn(next receipt) error {
	return fmt.Errorf("its return of %s was booked with another condition, lot or quantity: to change a condition, run `tallyport stock regrade` and delete the row; "+
		"if this is a further return, give it a return id of its own", next.master)
}

// unitsOut is how many of a receipt's SKU no warehouse has reported back, of those that left one or, with none named, any.
func unitsOut(r *inventoryv1.Reservation, of receipt, warehouse string) (units int64) {
	for _, a := range r.GetAllocations() {
		if a.GetSku() == string(of.master) && (warehouse == "" || warehouse == a.GetWarehouseId()) {
			units += a.GetShipped() - a.GetReturned() + a.GetReturnedUnconfirmed()
		}
	}
	return units
}

func (r *returnsRun) receive(ctx context.Context, o *returnedOrder, next receipt) (result, error) {
	if !hasInAnyForm(o.reservation, next.master) {
		return refused, fmt.Errorf("it has no %s: if that is a kit whose parts shipped loose, name its listing in a column listing, or give each part a row", next.master)
	}
	out := unitsOut(o.reservation, next, "")
	if next.quantity > out && len(sale.Kits(o.reservation)) == 0 { // inventory takes a kit for its components
		return refused, fmt.Errorf("%d of %s cannot come back, since %d are out: if its shipment is missing, import that first", next.quantity, next.master, out)
	}
	at, err := r.arrival(ctx, o.reservation, next)
	if err != nil {
		return refused, err
	}
	if r.DryRun {
		o.remark(next.row.place, "is to have %s back in %s%s, as %s", next.content, next.row.warehouse, next.row.when, next.row.condition)
		return booked, nil
	}
	// Of a split order, a warehouse takes back its own part first.
	line := next.line("")
	if unitsOut(o.reservation, next, next.row.warehouse) >= next.quantity {
		line = next.line(next.row.warehouse)
	}
	request := &inventoryv1.ReturnReservationRequest{
		RequestId: next.requestID(), ChannelId: o.reservation.GetChannelId(), OrderId: next.row.order, WarehouseId: next.row.warehouse,
		Lines: []*inventoryv1.PartialLine{line}, AwaitInspection: next.row.condition == awaitingInspection, OccurredAt: stamp.Proto(at), Reason: next.row.reason,
	}
	if next.row.condition == damaged {
		request.Lines, request.DamagedLines = nil, request.GetLines()
	}
	answer, err := whenFree(func() (*inventoryv1.ReturnReservationResponse, error) {
		return r.client.Inventory.ReturnReservation(ctx, request)
	})
	if err != nil || answer.GetReplayed() {
		return repeated, err
	}
	o.reservation = answer.GetReservation()
	return booked, nil
}

// arrival says when the goods came in; zero is now. If the last count may or may not have had them,
// good units are refused. Those that await inspection are dated so that its gain, if it had any, is taken for them.
func (r *returnsRun) arrival(ctx context.Context, reservation *inventoryv1.Reservation, next receipt) (time.Time, error) {
	s := next.row.when.span(reservation.GetCreateTime().AsTime()).narrowed(r.receivedAt)
	if s.after.IsZero() || next.row.condition == damaged { // a count has no damaged units
		return s.by, nil
	}
	got, err := whenFree(func() (*inventoryv1.GetStockResponse, error) {
		return r.client.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: next.row.warehouse, Sku: string(next.master)})
	})
	counted := stamp.Time(got.GetStock().GetCountedAt())
	isUnclear := counted.After(s.after) && (s.by.IsZero() || counted.Before(s.by))
	if isUnclear && next.row.condition == awaitingInspection {
		return counted, nil
	}
	if isUnclear {
		return s.by, errors.New(string(next.master) + " was counted at " + counted.Format(time.RFC3339) + ", and it is not known whether the goods were back by then: " +
			"give the file a column received at with the time of day, or pass --received-at")
	}
	return s.by, err
}
