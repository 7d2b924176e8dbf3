package blackbox

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/transfer"
)

// freightBill is a charge of 120.00 USD for the voyage's transfer.
func (v *voyage) freightBill(options ...func(*tr.AddChargeRequest)) (*tr.AddChargeResponse, error) {
	return v.AddCharge(v.ctx, with(&tr.AddChargeRequest{
		RequestId: v.requestID(), TransferId: v.id, Kind: tr.ChargeKind_CHARGE_KIND_FREIGHT, Amount: &commonv1.Money{Amount: 12000, Currency: "USD"},
	}, options))
}

func forThePurchase(r *tr.AddChargeRequest) { r.TransferId, r.PurchaseOrderId = "", r.GetTransferId() }

func (v *voyage) costRecords() []*tr.CostRecord {
	return must(v.ListCostRecords(v.ctx, &tr.ListCostRecordsRequest{PageSize: 1000}))(v.t).GetRecords()
}

// mugsAsPriced is what the journal, as it stands, says of each ledger entry that brought mugs to the shelf or took them back.
func (v *voyage) mugsAsPriced() (entries []string) {
	var line *tr.PurchasePrices_Line
	for _, record := range v.costRecords() {
		if record.GetPurchasePrices().GetPurchaseOrderId() == v.id {
			line = record.GetPurchasePrices().GetLines()[0]
		}
	}
	for _, e := range must(v.shop.ListLedgerEntries(v.ctx, &inv.ListLedgerEntriesRequest{Sku: "MUG"}))(v.t).GetEntries() {
		if e.GetTo().GetBucket() != inv.Bucket_BUCKET_FREE && e.GetFrom().GetBucket() != inv.Bucket_BUCKET_FREE {
			continue
		}
		price, isOther := line.GetReceiptPrices()[e.GetRequestId()]
		if !isOther {
			price = line.GetPrice()
		}
		entries = append(entries, fmt.Sprintf("%d at %d/%d × %s", e.GetQuantity(), price.GetUnitCost().GetAmount(), price.GetPricedPer(), price.GetExchangeRate()))
	}
	return entries
}

// openUnder starts a transfer service on the voyage's database with another reporting currency, and closes it again.
func (v *voyage) openUnder(currency string) error {
	srv := must(server.Listen(v.ctx, server.Config{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0"}, slog.New(slog.DiscardHandler)))(v.t)
	defer srv.Close()
	return srv.Open(v.ctx, client.Addresses{Default: v.shop.node.address}, v.withoutTemporal(currency))
}

// withoutTemporal opens a transfer service on the voyage's database, which looks for Temporal where nothing answers.
func (v *voyage) withoutTemporal(currency string) server.Opener {
	return opener(transfer.Open, transfer.Config{
		DatabaseURL: v.shop.deployment.DatabaseURL,
		Temporal:    durable.Config{Address: keptAddress(v.t), Namespace: "default"},
		Money:       money.Reporting{ReportingCurrency: currency},
	})
}

func TestTheJournalHasThePriceOfEachLedgerEntryBeforeItIsBooked(t *testing.T) {
	var booked atomic.Pointer[func()]
	v := newShop(t, nil).voyage(nil)
	v = v.replicaBehind(startRelay(t, v.shop.node.address, func(_ context.Context, method string, pass func() error) error {
		err := pass()
		look := booked.Load()
		if method == "MoveStock" && look != nil {
			(*look)()
		}
		return err
	}))
	amend := func(r *tr.AmendPurchaseOrderRequest) error {
		r.RequestId, r.PurchaseOrderId = v.requestID(), v.id
		return errOf(v.AmendPurchaseOrder(v.ctx, r))
	}
	tenMugsFor := func(fen int64) []*tr.PurchaseItem {
		return []*tr.PurchaseItem{{Sku: "MUG", Quantity: 100, UnitCost: &commonv1.Money{Amount: fen, Currency: "CNY"}, PricedPer: 10}}
	}

	ok(t, v.buy(nil, func(r *tr.CreatePurchaseOrderRequest) { r.Lines = tenMugsFor(35) }))
	must(v.as("first").takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 30}))(t)
	ok(t, amend(&tr.AmendPurchaseOrderRequest{Lines: tenMugsFor(45)}))
	must(v.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 50}))(t)
	ok(t, v.closePurchase())
	ok(t, v.openUnder("EUR"))

	// Inventory has booked the correction, and the order has yet to commit.
	meanwhile := make(chan []string, 1)
	booked.Store(new(func() { meanwhile <- v.mugsAsPriced() }))
	must(v.ReceivePurchaseOrder(v.ctx, &tr.ReceivePurchaseOrderRequest{
		RequestId: "fix", PurchaseOrderId: v.id, Replaces: "first", Lines: []*tr.ReceiptItem{{Sku: "MUG", Quantity: 28}},
	}))(t)
	booked.Store(nil)
	equal(t, "prices", <-meanwhile, []string{"30 at 35/10 × ", "50 at 45/10 × ", "2 at 35/10 × "})

	wantInvalid(t, amend(&tr.AmendPurchaseOrderRequest{ExchangeRate: "0,14"}), "exchange_rate")
	ok(t, amend(&tr.AmendPurchaseOrderRequest{ExchangeRate: "0.140"}))
	equal(t, "prices", v.mugsAsPriced(), []string{"30 at 35/10 × 0.14", "50 at 45/10 × 0.14", "2 at 35/10 × 0.14"})
	equal(t, "rate", v.purchase().GetPurchaseOrder().GetExchangeRate(), "0.14")
	contains(t, fmt.Sprint(v.openUnder("EUR")), "--reporting-currency is EUR", "recorded under USD")

	ok(t, amend(&tr.AmendPurchaseOrderRequest{Lines: tenMugsFor(55), RepriceReceived: true}))
	equal(t, "prices", v.mugsAsPriced(), []string{"30 at 55/10 × 0.14", "50 at 55/10 × 0.14", "2 at 55/10 × 0.14"})
	equal(t, "first receipt", v.purchase().GetTimeline()[1].GetLines(), []*tr.ReceiptLine{
		{Sku: "MUG", Quantity: 30, UnitCost: &commonv1.Money{Amount: 55, Currency: "CNY"}, PricedPer: 10},
	})
}

func TestEachFactAboutCostIsRecordedOnce(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10, "LID": 10})
	ok(t, v.as("create").create(lines{"MUG": 4, "LID": 2}))
	ok(t, v.buy(lines{"MUG": 5}))
	wantChargesTakenOnce(t, v)
	wantChargesMeasured(t, v)
	wantFirstOpeningCostToStand(t, v)
	wantClosingsInTurn(t, v)
	wantLeadTimesKept(t, v)

	var kinds []string
	for i, record := range v.costRecords() {
		equal(t, "sequence", record.GetSequence(), int64(i+1))
		fact := record.ProtoReflect().WhichOneof(record.ProtoReflect().Descriptor().Oneofs().ByName("fact"))
		kinds = append(kinds, string(fact.Name()))
	}
	equal(t, "journal", strings.Join(kinds, " "), "purchase_prices charge charge charge charge charge opening_cost opening_cost closing closing")
}

func wantChargesTakenOnce(t *testing.T, v *voyage) {
	before, ordered := v.story().GetTransfer(), v.purchase().GetPurchaseOrder()
	cutOff := startNode(t, anyPort, client.Addresses{Default: v.shop.node.address}, v.withoutTemporal("USD"))
	bill := v.at(cutOff.address).as("bill")
	var replays atomic.Int32
	equal(t, "answers", atOnce(6, func(int) error {
		answer, err := bill.freightBill()
		if answer.GetReplayed() {
			replays.Add(1)
		}
		return err
	}), map[string]int{"OK": 6})
	cutOff.stop()
	equal(t, "replays", replays.Load(), 5)
	wantReason(t, errOf(v.as("bill").freightBill(func(r *tr.AddChargeRequest) { r.Amount.Amount++ })), "REQUEST_ID_REUSED")
	wantReason(t, errOf(v.as("create").freightBill()), "REQUEST_ID_REUSED")
	wantReason(t, errOf(v.named("none").freightBill()), "NOT_FOUND")
	wantReason(t, errOf(v.named("none").freightBill(forThePurchase)), "NOT_FOUND")
	wantReason(t, errOf(v.ListCharges(v.ctx, &tr.ListChargesRequest{TransferId: "none"})), "NOT_FOUND")
	wantInvalid(t, errOf(v.freightBill(func(r *tr.AddChargeRequest) { r.PurchaseOrderId = v.id })), "transfer_id")
	wantInvalid(t, errOf(v.freightBill(func(r *tr.AddChargeRequest) { r.Amount.Currency = "RMB" })), "amount.currency")

	// The order has the transfer's id, and its charge is another.
	equal(t, "replayed", must(v.as("bill").freightBill(forThePurchase))(t).GetReplayed(), false)
	for range 2 {
		must(v.VoidCharge(v.ctx, &tr.VoidChargeRequest{TransferId: v.id, ChargeId: "bill"}))(t)
	}
	wantReason(t, errOf(v.VoidCharge(v.ctx, &tr.VoidChargeRequest{TransferId: v.id, ChargeId: "create"})), "NOT_FOUND")
	equal(t, "a late repeat is voided", must(v.as("bill").freightBill())(t).GetCharge().GetVoided(), true)

	first := must(v.ListCharges(v.ctx, &tr.ListChargesRequest{PageSize: 1}))(t)
	second := must(v.ListCharges(v.ctx, &tr.ListChargesRequest{PageToken: first.GetNextPageToken()}))(t)
	equal(t, "first", first.GetCharges()[0].GetTransferId(), v.id)
	equal(t, "the order's", must(v.ListCharges(v.ctx, &tr.ListChargesRequest{PurchaseOrderId: v.id}))(t).GetCharges(), second.GetCharges())
	equal(t, "timeline", v.timeline(), []string{"CREATE", "ADD_CHARGE", "VOID_CHARGE"})
	equal(t, "the order's timeline", v.purchase().GetTimeline()[1].GetStep(), tr.PurchaseStep_PURCHASE_STEP_ADD_CHARGE)
	equal(t, "transfer", v.story().GetTransfer(), before)
	equal(t, "order", v.purchase().GetPurchaseOrder(), ordered)
}

func wantChargesMeasured(t *testing.T, v *voyage) {
	setMug := func(grams int64) {
		must(v.shop.mapping.SKUMapping.SetProduct(v.ctx, &skumappingv1.SetProductRequest{Product: &skumappingv1.Product{
			Sku: "MUG", WeightGrams: grams, Size: &skumappingv1.Size{LengthMm: 10, WidthMm: 20, HeightMm: 30},
		}}))(t)
	}
	by := func(spread tr.Spread, measures ...*tr.Measure) func(*tr.AddChargeRequest) {
		return func(r *tr.AddChargeRequest) { r.Spread, r.Measures = spread, measures }
	}
	lid := &tr.Measure{Sku: "LID", Size: 40}
	setMug(350)
	contains(t, fmt.Sprint(errOf(v.freightBill(by(tr.Spread_SPREAD_WEIGHT)))), "no weight is known for LID:")
	weighed := must(v.as("air").freightBill(by(tr.Spread_SPREAD_WEIGHT, lid)))(t).GetCharge()
	equal(t, "weights", weighed.GetMeasures(), []*tr.Measure{lid, {Sku: "MUG", Size: 350}})
	setMug(999)
	equal(t, "repeat", must(v.as("air").freightBill(by(tr.Spread_SPREAD_WEIGHT, lid)))(t).GetCharge(), weighed)
	equal(t, "volumes", must(v.freightBill(forThePurchase, by(tr.Spread_SPREAD_VOLUME)))(t).GetCharge().GetMeasures(), []*tr.Measure{{Sku: "MUG", Size: 6000}})

	ok(t, v.cancel())
	wantReason(t, errOf(v.freightBill()), "ILLEGAL_TRANSITION")
}

func wantFirstOpeningCostToStand(t *testing.T, v *voyage) {
	costing := func(warehouse string, amount int64, currency string) []*tr.OpeningCost {
		return []*tr.OpeningCost{{WarehouseId: warehouse, Sku: "MUG", Price: &commonv1.Price{UnitCost: &commonv1.Money{Amount: amount, Currency: currency}}}}
	}
	set := func(r *tr.RecordOpeningCostsRequest) *tr.RecordOpeningCostsResponse {
		return must(v.RecordOpeningCosts(v.ctx, r))(t)
	}
	wantReason(t, errOf(v.RecordOpeningCosts(v.ctx, &tr.RecordOpeningCostsRequest{Costs: costing("nowhere", 1, "USD")})), "NOT_FOUND")
	wantInvalid(t, errOf(v.RecordOpeningCosts(v.ctx, &tr.RecordOpeningCostsRequest{Costs: costing("cn", 1, "CNY")})), "costs[0].price.exchange_rate")
	equal(t, "tried", set(&tr.RecordOpeningCostsRequest{Costs: costing("cn", 1, "USD"), ValidateOnly: true}).GetSetCount(), 1)

	var stored atomic.Int32
	equal(t, "answers", atOnce(4, func(int) error {
		answer, err := v.RecordOpeningCosts(v.ctx, &tr.RecordOpeningCostsRequest{Costs: costing("cn", 400, "USD")})
		stored.Add(answer.GetSetCount())
		return err
	}), map[string]int{"OK": 4})
	equal(t, "stored", stored.Load(), 1)
	equal(t, "kept", set(&tr.RecordOpeningCostsRequest{Costs: costing("cn", 500, "USD")}).GetKept(), costing("cn", 400, "USD"))
	equal(t, "corrected", set(&tr.RecordOpeningCostsRequest{Costs: costing("cn", 500, "USD"), Replace: true}).GetSetCount(), 1)
}

func wantClosingsInTurn(t *testing.T, v *voyage) {
	closing := &tr.RecordClosingRequest{Closing: &tr.Closing{ClosedUntil: nextMonth, TimeZone: "UTC", LedgerId: 7, CostSequence: 1}}
	closed := must(v.RecordClosing(v.ctx, closing))(t).GetRecord()
	equal(t, "repeat", must(v.RecordClosing(v.ctx, closing))(t).GetRecord(), closed)
	reopened := must(v.RecordClosing(v.ctx, &tr.RecordClosingRequest{Closing: &tr.Closing{TimeZone: "UTC"}, AfterSequence: closed.GetSequence()}))(t).GetRecord()
	wantReason(t, errOf(v.RecordClosing(v.ctx, closing)), "STALE_VERSION")
	equal(t, "closings", must(v.ListCostRecords(v.ctx, &tr.ListCostRecordsRequest{ClosingsOnly: true}))(t), &tr.ListCostRecordsResponse{
		Records: []*tr.CostRecord{closed, reopened}, HeadSequence: reopened.GetSequence(), ReportingCurrency: "USD",
	})
}

func wantLeadTimesKept(t *testing.T, v *voyage) {
	set := func(l *tr.LeadTime) error {
		answer, err := v.SetLeadTime(v.ctx, &tr.SetLeadTimeRequest{LeadTime: l})
		l.Etag = answer.GetLeadTime().GetEtag()
		return err
	}
	bySea, fromKiln := &tr.LeadTime{WarehouseId: "east", OriginWarehouseId: "cn", Days: 35}, &tr.LeadTime{WarehouseId: "cn", Supplier: "东莞瓷业", Days: 20}
	wantReason(t, set(&tr.LeadTime{WarehouseId: "east", OriginWarehouseId: "nowhere", Days: 1}), "NOT_FOUND")
	wantInvalid(t, set(&tr.LeadTime{WarehouseId: "east", Supplier: " ", Days: 1}), "lead_time.origin_warehouse_id")
	ok(t, set(&tr.LeadTime{WarehouseId: "east", OriginWarehouseId: "cn", Days: 30}))
	ok(t, set(bySea))
	ok(t, set(fromKiln))
	first := must(v.ListLeadTimes(v.ctx, &tr.ListLeadTimesRequest{PageSize: 1}))(t)
	second := must(v.ListLeadTimes(v.ctx, &tr.ListLeadTimesRequest{PageToken: first.GetNextPageToken()}))(t)
	equal(t, "lead times", append(first.GetLeadTimes(), second.GetLeadTimes()...), []*tr.LeadTime{fromKiln, bySea})
	for range 2 {
		must(v.DeleteLeadTime(v.ctx, &tr.DeleteLeadTimeRequest{WarehouseId: "cn", Supplier: "东莞瓷业"}))(t)
	}
	equal(t, "left", must(v.ListLeadTimes(v.ctx, &tr.ListLeadTimesRequest{}))(t).GetLeadTimes(), []*tr.LeadTime{bySea})
}

// wantCostsKeptFromOthers runs in an installation that has the warehouses east and west.
func wantCostsKeptFromOthers(t *testing.T, g *guarded) {
	as := func(role access.Role, warehouse string) *voyage {
		scope := access.Scope{access.ByWarehouse: {warehouse}}
		return &voyage{TransferServiceClient: g.as(role, scope).Transfer, t: t, ctx: t.Context(), id: "dear"}
	}
	office, otherOffice, staff := as(access.Operator, "east"), as(access.Operator, "west"), as(access.Warehouse, "east")
	before := must(office.ListPurchaseOrders(t.Context(), &tr.ListPurchaseOrdersRequest{}))(t).GetAsOfSequence()
	ok(t, office.buy(lines{"URN": 5}, func(r *tr.CreatePurchaseOrderRequest) { r.ExchangeRate, r.Lines[0].PricedPer = "0.14", 10 }))
	must(staff.takeDelivery(&tr.ReceiptItem{Sku: "URN", Quantity: 5}))(t)
	must(office.AmendPurchaseOrder(t.Context(), &tr.AmendPurchaseOrderRequest{RequestId: "rate", PurchaseOrderId: "dear", ExchangeRate: "0.15", Reason: "secret"}))(t)
	must(office.freightBill(forThePurchase, func(r *tr.AddChargeRequest) { r.Note = "secret" }))(t)
	contains(t, protojson.Format(office.purchase()), "unitCost", "pricedPer", "exchangeRate", "secret")

	seen := []proto.Message{staff.purchase()}
	stream := must(staff.WatchEvents(t.Context(), &tr.WatchEventsRequest{AfterSequence: before}))(t)
	for charged := false; !charged; {
		event := must(stream.Recv())(t).GetEvent()
		seen = append(seen, event)
		charged = event.GetPurchaseOrderChanged().GetEntry().GetStep() == tr.PurchaseStep_PURCHASE_STEP_ADD_CHARGE
	}
	for _, message := range seen {
		for _, sign := range []string{"unitCost", "pricedPer", "exchangeRate", "secret", "USD"} {
			equal(t, "a warehouse sees "+sign, strings.Contains(protojson.Format(message), sign), false)
		}
	}

	ofOrder := &tr.ListChargesRequest{PurchaseOrderId: "dear"}
	equal(t, "charges", len(must(office.ListCharges(t.Context(), ofOrder))(t).GetCharges()), 1)
	wantReason(t, errOf(staff.ListCharges(t.Context(), ofOrder)), "PERMISSION_DENIED")
	wantOutside(t, errOf(otherOffice.ListCharges(t.Context(), ofOrder)), access.ByWarehouse)
	wantOutside(t, errOf(otherOffice.ListCharges(t.Context(), &tr.ListChargesRequest{})), access.ByWarehouse)
	wantOutside(t, errOf(office.ListCostRecords(t.Context(), &tr.ListCostRecordsRequest{})), access.ByWarehouse)
	must(office.SetLeadTime(t.Context(), &tr.SetLeadTimeRequest{LeadTime: &tr.LeadTime{WarehouseId: "east", Supplier: "s", Days: 9}}))(t)
	equal(t, "another's lead times", len(must(otherOffice.ListLeadTimes(t.Context(), &tr.ListLeadTimesRequest{}))(t).GetLeadTimes()), 0)
}
