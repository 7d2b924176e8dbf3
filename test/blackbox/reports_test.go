package blackbox

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// worded gives a line for each of a report's rows, or the reason why it was refused.
func worded[Response, Row any](rowsOf func(*Response) []Row, word func(Row) string) func(grpc.ServerStreamingClient[Response], error) []string {
	return func(stream grpc.ServerStreamingClient[Response], err error) (lines []string) {
		if err != nil {
			return []string{reasonOf(err)}
		}
		rows, err := readReport(stream, rowsOf)
		if err != nil {
			return []string{reasonOf(err)}
		}
		for _, row := range rows {
			lines = append(lines, word(row))
		}
		return lines
	}
}

func unitsAndCents(f *rep.Figure) string {
	return fmt.Sprintf("%d=%d", f.GetUnits(), f.GetValue().GetAmount())
}

func TestEachReportTellsItsPartOfOneStory(t *testing.T) {
	v := newVoyage(t, nil)
	shop, ctx := v.shop, t.Context()
	reports := connect(t, v.reporting().address).Reporting
	began := timestamppb.New(time.Now().Add(-time.Hour))
	dollars := func(cents int64) *commonv1.Money { return &commonv1.Money{Amount: cents, Currency: "USD"} }
	stock := worded((*rep.ReportStockResponse).GetRows, func(r *rep.StockRow) string {
		return fmt.Sprintf("%s %d=%d, in transit %s", r.WarehouseId, r.Physical, r.Value.GetAmount(), unitsAndCents(r.InTransit))
	})
	movements := worded((*rep.ReportMovementsResponse).GetRows, func(r *rep.MovementsRow) string {
		return fmt.Sprint(r.WarehouseId, []string{unitsAndCents(r.Bought), unitsAndCents(r.Charges), unitsAndCents(r.Transferred), unitsAndCents(r.Sold), unitsAndCents(r.Closing)})
	})
	sales := worded((*rep.ReportSalesResponse).GetRows, func(r *rep.SalesRow) string { return r.ChannelId + " " + unitsAndCents(r.Sold) })
	ageing := worded((*rep.ReportAgeingResponse).GetRows, func(r *rep.AgeingRow) string {
		return fmt.Sprintf("%s %s [%s] %s", r.WarehouseId, r.Band, r.Lot, unitsAndCents(r.Stock))
	})
	landed := worded((*rep.ReportLandedCostResponse).GetRows, func(r *rep.LandedCostRow) string {
		return fmt.Sprintf("[%s] %s with %d charges is %s at [%s]", r.Sku, unitsAndCents(r.Goods), len(r.Shares), unitsAndCents(r.Landed), r.LandedUnitCost)
	})
	charge := func(kind tr.ChargeKind, cents int64) {
		must(v.AddCharge(ctx, &tr.AddChargeRequest{RequestId: rand.Text(), TransferId: v.id, Kind: kind, Amount: dollars(cents)}))(t)
	}

	for lot, cents := range map[string]int64{"A": 400, "B": 600} {
		order := v.named(lot)
		ok(t, order.buy(nil, func(r *tr.CreatePurchaseOrderRequest) {
			r.WarehouseId, r.Lines = "cn", []*tr.PurchaseItem{{Sku: "POT", Quantity: 100, UnitCost: dollars(cents)}}
		}))
		must(order.takeDelivery(&tr.ReceiptItem{Sku: "POT", Quantity: 100, Lot: lot, ExpiryDate: map[string]string{"A": "2099-01-31"}[lot]}))(t)
	}
	ok(t, v.create(lines{"POT": 80}))
	equal(t, "a draft", landed(reports.ReportLandedCost(ctx, &rep.ReportLandedCostRequest{TransferId: v.id})), nil)
	charge(tr.ChargeKind_CHARGE_KIND_FREIGHT, 12000)
	equal(t, "a draft's charge", landed(reports.ReportLandedCost(ctx, new(rep.ReportLandedCostRequest))), []string{"[] 0=0 with 1 charges is 0=12000 at []"})
	ok(t, v.load())
	atSea := timestamppb.Now()
	ok(t, v.depart())
	ok(t, v.clear())
	ok(t, v.tally(totals(lines{"POT": 80}, nil)...))
	ok(t, v.putAway(nil))
	ok(t, shop.reserve("1", lines{"POT": 30}, confirmed))
	ok(t, shop.ship("1", nil))
	charge(tr.ChargeKind_CHARGE_KIND_DUTY, 4000)

	equal(t, "stock", stock(reports.ReportStock(ctx, new(rep.ReportStockRequest))), []string{"cn 120=60000, in transit 0=0", "east 50=35000, in transit 0=0"})
	equal(t, "stock at sea", stock(reports.ReportStock(ctx, &rep.ReportStockRequest{WarehouseId: "east", AsOf: atSea})), []string{"east 0=0, in transit 80=56000"})
	equal(t, "movements", movements(reports.ReportMovements(ctx, &rep.ReportMovementsRequest{FromTime: began})),
		[]string{"cn[200=100000 0=0 -80=-40000 0=0 120=60000]", "east[0=0 0=16000 80=40000 -30=-21000 50=35000]"})
	equal(t, "sales", sales(reports.ReportSales(ctx, &rep.ReportSalesRequest{FromTime: began})), []string{"shop 30=21000"})
	equal(t, "ageing", ageing(reports.ReportAgeing(ctx, new(rep.ReportAgeingRequest))), []string{
		"cn 0-30 [] 120=60000", "cn over 365 [A] 20=10000", "cn no date [B] 100=50000", "east 0-30 [] 50=35000", "east over 365 [A] 50=35000",
	})
	equal(t, "the transfer", landed(reports.ReportLandedCost(ctx, &rep.ReportLandedCostRequest{TransferId: v.id})),
		[]string{"[POT] 80=40000 with 2 charges is 80=56000 at [7.00]"})
	equal(t, "an order with no charge", landed(reports.ReportLandedCost(ctx, &rep.ReportLandedCostRequest{PurchaseOrderId: v.named("A").id})),
		[]string{"[POT] 100=40000 with 0 charges is 100=40000 at [4.00]"})
	wantLedgerToBeInventorys(t, shop, reports, began)

	notFound := []string{"NOT_FOUND"}
	equal(t, "an empty warehouse", stock(reports.ReportStock(ctx, &rep.ReportStockRequest{WarehouseId: "west"})), nil)
	equal(t, "no such warehouse", stock(reports.ReportStock(ctx, &rep.ReportStockRequest{WarehouseId: "wets"})), notFound)
	equal(t, "no such channel", sales(reports.ReportSales(ctx, &rep.ReportSalesRequest{ChannelId: "sohp"})), notFound)
	equal(t, "no such transfer", landed(reports.ReportLandedCost(ctx, &rep.ReportLandedCostRequest{TransferId: "none"})), notFound)
	equal(t, "no such order", landed(reports.ReportLandedCost(ctx, &rep.ReportLandedCostRequest{PurchaseOrderId: v.id})), notFound)
}

func wantLedgerToBeInventorys(t *testing.T, s *shop, reports rep.ReportingServiceClient, from *timestamppb.Timestamp) {
	t.Helper()
	want, got := map[int64]*inv.LedgerEntry{}, map[int64]*inv.LedgerEntry{}
	for entry, err := range client.All(func(token string) (*inv.ListLedgerEntriesResponse, error) {
		return s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{PageToken: token})
	}, (*inv.ListLedgerEntriesResponse).GetEntries) {
		ok(t, err)
		want[entry.GetId()] = entry
	}
	stream := must(reports.ReportLedger(s.ctx, &rep.ReportLedgerRequest{FromTime: from}))(t)
	for _, entry := range must(readReport(stream, (*rep.ReportLedgerResponse).GetRows))(t) {
		got[entry.GetId()] = entry
	}
	equal(t, "the ledger", got, want)
}
