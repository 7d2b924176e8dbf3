package blackbox

import (
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/reporting"
)

// accountant reads the reports of a voyage's shop.
type accountant struct {
	*voyage
	books *node
}

func newAccountant(t *testing.T) *accountant {
	v := newVoyage(t, nil)
	return &accountant{v, v.reporting()}
}

// monthsAgo is the start of a month, in UTC.
func monthsAgo(n int) time.Time {
	now := time.Now().UTC()
	return time.Date(now.Year(), now.Month()-time.Month(n), 1, 0, 0, 0, 0, time.UTC)
}

func inDollars(cents int64) *commonv1.Money { return &commonv1.Money{Amount: cents, Currency: "USD"} }

// allRows reads a report to its end.
func allRows[Message, Row any](t testing.TB, stream grpc.ServerStreamingClient[Message], rowsOf func(*Message) []Row) (rows []Row) {
	t.Helper()
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return rows
		}
		ok(t, err)
		rows = append(rows, rowsOf(message)...)
	}
}

func (a *accountant) stockRows(asOf *timestamppb.Timestamp) []*rep.StockRow {
	a.t.Helper()
	stream := must(a.books.Reporting.ReportStock(a.ctx, &rep.ReportStockRequest{AsOf: asOf}))(a.t)
	return allRows(a.t, stream, (*rep.ReportStockResponse).GetRows)
}

// movementsOf is the report for a month, or for the rest of time if that has not ended.
func (a *accountant) movementsOf(month time.Time) []*rep.MovementsRow {
	a.t.Helper()
	request := &rep.ReportMovementsRequest{FromTime: timestamppb.New(month)}
	if month.Before(monthsAgo(0)) {
		request.UntilTime = timestamppb.New(month.AddDate(0, 1, 0))
	}
	return allRows(a.t, must(a.books.Reporting.ReportMovements(a.ctx, request))(a.t), (*rep.ReportMovementsResponse).GetRows)
}

// summaryOf gives each warehouse's cost of sales and closing value in a month.
func (a *accountant) summaryOf(month time.Time) (lines []string) {
	a.t.Helper()
	for _, row := range a.movementsOf(month) {
		lines = append(lines, fmt.Sprintf("%s sold %d for %d, has %d for %d", row.GetWarehouseId(),
			-row.GetSold().GetUnits(), -row.GetSold().GetValue().GetAmount(), row.GetClosing().GetUnits(), row.GetClosing().GetValue().GetAmount()))
	}
	return lines
}

func (a *accountant) closeMonth(month time.Time) error {
	return errOf(a.books.Reporting.CloseMonth(a.ctx, &rep.CloseMonthRequest{Month: month.Format("2006-01")}))
}

func (v *voyage) receiveOn(at *timestamppb.Timestamp, replaces string, items ...*tr.ReceiptItem) error {
	return errOf(v.ReceivePurchaseOrder(v.ctx, &tr.ReceivePurchaseOrderRequest{
		RequestId: v.requestID(), PurchaseOrderId: v.id, Lines: items, OccurredAt: at, DateConfirmed: at != nil, Replaces: replaces,
	}))
}

// sailOn takes a new transfer to sea, at a time in the past.
func (v *voyage) sailOn(at *timestamppb.Timestamp, l lines, options ...func(*tr.CreateTransferRequest)) error {
	err := v.create(l, append(options, func(r *tr.CreateTransferRequest) { r.OccurredAt = at })...)
	if err != nil {
		return err
	}
	ok(v.t, v.load(func(r *tr.DispatchTransferRequest) { r.OccurredAt, r.DateConfirmed = at, true }))
	return v.depart(func(r *tr.DepartTransferRequest) { r.OccurredAt = at })
}

// landOn takes a transfer at sea to the shelf.
func (v *voyage) landOn(at *timestamppb.Timestamp, good, damaged lines) error {
	err := v.clear(func(r *tr.ClearCustomsRequest) { r.OccurredAt = at })
	if err != nil {
		return err
	}
	must(v.CompleteTally(v.ctx, &tr.CompleteTallyRequest{RequestId: v.requestID(), TransferId: v.id, OccurredAt: at, Totals: totals(good, damaged)}))(v.t)
	return v.putAway(nil, func(r *tr.PutAwayRequest) { r.OccurredAt = at })
}

func (v *voyage) addCost(kind tr.ChargeKind, cents int64, options ...func(*tr.AddChargeRequest)) error {
	return errOf(v.AddCharge(v.ctx, with(&tr.AddChargeRequest{RequestId: v.requestID(), TransferId: v.id, Kind: kind, Amount: inDollars(cents)}, options)))
}

func TestLateBillsReachTheGoodsAndLeaveAClosedMonthAsItWas(t *testing.T) {
	a := newAccountant(t)
	month, next := monthsAgo(2), monthsAgo(1)
	day := func(n int) *timestamppb.Timestamp { return timestamppb.New(month.AddDate(0, 0, n)) }
	for i, cents := range []int64{400, 600} {
		order := a.named(fmt.Sprint("po", i))
		ok(t, order.buy(lines{"MUG": 100}, func(r *tr.CreatePurchaseOrderRequest) { r.WarehouseId, r.Lines[0].UnitCost = "cn", inDollars(cents) }))
		ok(t, order.receiveOn(day(i), "", &tr.ReceiptItem{Sku: "MUG", Quantity: 100}))
	}
	ok(t, a.sailOn(day(3), lines{"MUG": 80}))
	ok(t, a.landOn(day(20), lines{"MUG": 80}, nil))
	ok(t, a.shop.reserve("order-1", lines{"MUG": 30}, confirmed))
	ok(t, a.shop.ship("order-1", nil, func(r *inv.ShipReservationRequest) { r.OccurredAt = day(25) }))
	equal(t, "before the bills", a.summaryOf(month), []string{"cn sold 0 for 0, has 120 for 60000", "east sold 30 for 15000, has 50 for 25000"})

	ok(t, a.addCost(tr.ChargeKind_CHARGE_KIND_FREIGHT, 12000))
	ok(t, a.addCost(tr.ChargeKind_CHARGE_KIND_DUTY, 4000))

	asClosed := []string{"cn sold 0 for 0, has 120 for 60000", "east sold 30 for 21000, has 50 for 35000"}
	equal(t, "with the bills", a.summaryOf(month), asClosed)

	wantInvalid(t, a.closeMonth(monthsAgo(-1)), "month")
	ok(t, a.closeMonth(month))
	closings := must(a.ListCostRecords(a.ctx, &tr.ListCostRecordsRequest{ClosingsOnly: true}))(t).GetRecords()
	equal(t, "the closing has the time of its last entry", closings[0].GetClosing().GetLedgerTime() != nil, true)
	ok(t, a.addCost(tr.ChargeKind_CHARGE_KIND_INSURANCE, 8000))

	adjusted := []string{"cn sold 0 for 0, has 120 for 60000", "east sold 0 for 3000, has 50 for 40000"}
	equal(t, "the closed month", a.summaryOf(month), asClosed)
	equal(t, "the open month", a.summaryOf(next), adjusted)

	a.books.stop()
	a.shop.database().exec("DROP SCHEMA reporting, reports CASCADE")
	a.books = a.reporting()

	equal(t, "the closed month in a new database", a.summaryOf(month), asClosed)
	equal(t, "the open month in a new database", a.summaryOf(next), adjusted)

	other := a.reporting(func(c *reporting.Config) { c.Timezone = "Asia/Shanghai" })
	wantReason(t, errOf(other.Reporting.CloseMonth(a.ctx, &rep.CloseMonthRequest{Month: next.Format("2006-01")})), "SETTING_CONFLICT")
	other.stop()
	must(a.books.Reporting.ReopenMonth(a.ctx, &rep.ReopenMonthRequest{Month: month.Format("2006-01")}))(t)

	equal(t, "the reopened month", a.summaryOf(month)[1], "east sold 30 for 24000, has 50 for 40000")
	progress := must(a.books.Reporting.GetProgress(a.ctx, &rep.GetProgressRequest{}))(t)
	equal(t, "closed until", progress.GetHeading().GetClosedUntil().AsTime(), month)
	equal(t, "entries left to read", progress.GetLedgerHeadId()-progress.GetLedgerId(), 0)
}
