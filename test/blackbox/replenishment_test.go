package blackbox

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/reporting"
)

// atNoon gives reporting a zone with the date of UTC, in which the day does not end during a test.
func atNoon(c *reporting.Config) { c.Timezone = fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12) }

func daysAgo(days int) *timestamppb.Timestamp {
	return timestamppb.New(time.Now().Add(-time.Duration(days) * 24 * time.Hour))
}

func adviceOf(t *testing.T, reports *node, request *reportingv1.ReportReplenishmentRequest) []*reportingv1.ReplenishmentRow {
	t.Helper()
	stream := must(reports.Reporting.ReportReplenishment(t.Context(), request))(t)
	return must(readReport(stream, (*reportingv1.ReportReplenishmentResponse).GetRows))(t)
}

func workings(rows []*reportingv1.ReplenishmentRow) (all []string) {
	for _, row := range rows {
		all = append(all, row.GetSku()+"@"+row.GetWarehouseId()+" "+row.GetWorking())
	}
	return all
}

// sellMugsFromAShipment has cn buy 300 mugs, and send east 100 that take 20 days. East has since sold 5 a day for 10 days.
func sellMugsFromAShipment(v *voyage) {
	t, s, order := v.t, v.shop, v.named("bought")
	ok(t, order.buy(lines{"MUG": 300}, func(r *tr.CreatePurchaseOrderRequest) { r.WarehouseId = "cn" }))
	must(order.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 300}))(t)

	ok(t, v.create(lines{"MUG": 100}))
	ok(t, v.load(func(r *tr.DispatchTransferRequest) { r.OccurredAt, r.DateConfirmed = daysAgo(31), true }))
	ok(t, v.depart(func(r *tr.DepartTransferRequest) { r.OccurredAt = daysAgo(30) }))
	ok(t, v.clear(func(r *tr.ClearCustomsRequest) { r.OccurredAt = daysAgo(12) }))
	must(v.CompleteTally(v.ctx, &tr.CompleteTallyRequest{RequestId: "tally", TransferId: v.id, Totals: totals(lines{"MUG": 100}, nil), OccurredAt: daysAgo(12)}))(t)
	ok(t, v.putAway(nil, func(r *tr.PutAwayRequest) { r.OccurredAt = daysAgo(11) }))

	for ago := 10; ago > 0; ago-- {
		id := fmt.Sprint("day-", ago)
		ok(t, s.reserve(id, lines{"MUG": 5}, confirmed))
		ok(t, s.ship(id, nil, func(r *inv.ShipReservationRequest) { r.OccurredAt = daysAgo(ago) }))
	}
}

func TestAdviceIsTakenFromItsFileAndIsNotGivenAgain(t *testing.T) {
	v := newVoyage(t, nil)
	s, reports, all := v.shop, v.reporting(atNoon), &reportingv1.ReportReplenishmentRequest{}
	db := openDatabase(t, s.deployment.DatabaseURL, "reporting")
	sellMugsFromAShipment(v)
	must(v.SetLeadTime(v.ctx, &tr.SetLeadTimeRequest{LeadTime: &tr.LeadTime{WarehouseId: "cn", Supplier: "东莞瓷业", Days: 14}}))(t)
	must(s.mapping.SKUMapping.CreateProduct(s.ctx, &mapping.CreateProductRequest{Product: &mapping.Product{Sku: "MUG", Name: "Mug"}}))(t)

	// An order is a sale while it is open, and none once it is cancelled.
	ok(t, s.reserve("cancelled", lines{"MUG": 38}, confirmed))
	equal(t, "sold with an open order", adviceOf(t, reports, &reportingv1.ReportReplenishmentRequest{WarehouseId: "east", Sku: "mug"})[0].GetSold(), 88)
	ok(t, s.release("cancelled", nil))
	inTwoDays := time.Now().AddDate(0, 0, 2).UTC().Format(time.DateOnly)
	first := adviceOf(t, reports, all)
	equal(t, "advice", workings(first), []string{
		"MUG@cn Not in stock on a whole day of the last 180, so no rate of sale; 51 days (14 lead time, as set + 7 safety + 30 cover) need 0 here + 140 " +
			"for the warehouses and kits that it supplies, and it has 200 available - 200 to send on: buy 140 from 东莞瓷业 by " + inTwoDays + ".",
		"MUG@east Sold 50 in 10 days in stock (5.00 a day); 57 days (20 lead time, measured on 1 shipment + 7 safety + 30 cover) need 285, " +
			"and it has 50 available: it wants 235, so send the 200 that cn can spare today.",
	})
	equal(t, "name", first[0].GetName(), "Mug")
	eventually(t, "the view has the same advice", func() bool {
		adviceOf(t, reports, all)
		const same = `SELECT FROM reports.replenishment WHERE (warehouse_id, action, quantity, unit_cost, lead_time_basis) = ('cn', 'buy', 140, 12.5, 'set')`
		return db.try(same) == nil && db.count("SELECT count(*) FROM ("+same+") AS found") == 1
	})

	path := filepath.Join(t.TempDir(), "advice.xlsx")
	tallyport(t, "report", "replenishment", "--output", path, "--address", reports.address).succeeded(t)
	addresses := []string{"--address", v.address, "--inventory-address", s.node.address, "--sku-mapping-address", s.mapping.address}
	draft, order := v.named("draft"), v.named("order")
	contains(t, tallyport(t, append([]string{"transfer", "create", path, "--id", draft.id}, addresses...)...).succeeded(t), "DRAFT", "Units: 200")
	contains(t, tallyport(t, append([]string{"purchase", "create", path, "--id", order.id}, addresses...)...).succeeded(t), "Units: 140")
	placed := order.purchase().GetPurchaseOrder()
	equal(t, "order", fmt.Sprint(placed.GetSupplier(), ">", placed.GetWarehouseId(), "@", placed.GetLines()[0].GetUnitCost().GetAmount()), "东莞瓷业>cn@1250")

	equal(t, "advice that is left", workings(adviceOf(t, reports, &reportingv1.ReportReplenishmentRequest{DueOnly: true})), nil)
	taken := adviceOf(t, reports, all)
	contains(t, strings.Join(workings(taken), "\n"), "0 available + 140 incoming", "50 available + 200 incoming", "before the delivery of")
	equal(t, "east's delivery", taken[1].GetDeliveries()[0].GetTransferId(), draft.id)

	must(reports.Reporting.Rebuild(t.Context(), &reportingv1.RebuildRequest{}))(t)
	equal(t, "advice after a rebuild", adviceOf(t, reports, all), taken)

	// What happened in events that are pruned is found by listing again.
	reports.stop()
	ok(t, draft.cancel())
	must(v.AmendPurchaseOrder(v.ctx, &tr.AmendPurchaseOrderRequest{RequestId: "amend", PurchaseOrderId: order.id, Supplier: "Acme"}))(t)
	openDatabase(t, s.deployment.DatabaseURL, "transfer").exec("DELETE FROM events; UPDATE feed SET pruned_sequence = head_sequence")
	relisted := adviceOf(t, v.reporting(atNoon), all)
	equal(t, "cn's supplier and east's quantity", fmt.Sprint(relisted[0].GetSupplier(), relisted[1].GetQuantity()), "Acme200")
}

func TestReportingFollowsLotDatesAndRecipes(t *testing.T) {
	v := newVoyage(t, nil)
	s, reports := v.shop, v.reporting(atNoon)
	db := openDatabase(t, s.deployment.DatabaseURL, "reporting")
	wantDate := func(date string) {
		t.Helper()
		adviceOf(t, reports, &reportingv1.ReportReplenishmentRequest{})
		equal(t, "lots that expire on "+date, db.count("SELECT count(*) FROM reports.lots WHERE (sku, lot, expiry_date::text) = ('TEA', 'Lot a', $1)", date), 1)
	}
	ok(t, s.adjust("TEA", 5, func(r *inv.AdjustStockRequest) { r.Lot, r.ExpiryDate = "Lot a", "2090-01-31" }))
	ok(t, s.adjust("TEA", -5))
	wantDate("2090-01-31")
	must(s.CorrectLotExpiry(s.ctx, &inv.CorrectLotExpiryRequest{RequestId: "r", Sku: "TEA", Lot: "LOT A", ExpiryDate: "2091-01-31"}))(t)
	wantDate("2091-01-31")

	// Five kits sell today, which is taken for a week's sales. Their recipe then gains a part that was never stocked.
	ok(t, s.setKit("GIFT", parts{"SOAP": 2}))
	ok(t, s.adjust("SOAP", 10))
	must(s.AssembleKit(s.ctx, &inv.AssembleKitRequest{RequestId: "pack", WarehouseId: "east", Sku: "GIFT", Quantity: 5}))(t)
	ok(t, s.reserve("gifts", lines{"GIFT": 5}, confirmed))
	due := func(sku string) (all []string) {
		for _, row := range adviceOf(t, reports, &reportingv1.ReportReplenishmentRequest{Sku: sku, DueOnly: true, SafetyDays: new(int32(0))}) {
			all = append(all, fmt.Sprint(row.GetSku(), " ", row.GetAction(), " ", row.GetQuantity()))
		}
		return all
	}
	equal(t, "advice for the part", due("SOAP"), []string{"SOAP REPLENISHMENT_ACTION_BUY 86"})
	ok(t, s.setKit("GIFT", parts{"SOAP": 1, "BOW": 3}))
	equal(t, "advice", due(""), []string{"BOW REPLENISHMENT_ACTION_BUY 129", "GIFT REPLENISHMENT_ACTION_PACK 22", "SOAP REPLENISHMENT_ACTION_BUY 43"})
}
