package blackbox

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/reconciliation"
)

// These treat a voyage's id as that of a purchase order for east.

var mugCost = &commonv1.Money{Amount: 1250, Currency: "CNY"}

func (l lines) bought() (messages []*tr.PurchaseItem) {
	for _, sku := range l.sorted() {
		messages = append(messages, &tr.PurchaseItem{Sku: sku, Quantity: l[sku], UnitCost: mugCost})
	}
	return messages
}

func (v *voyage) buy(l lines, options ...func(*tr.CreatePurchaseOrderRequest)) error {
	return errOf(v.CreatePurchaseOrder(v.ctx, with(&tr.CreatePurchaseOrderRequest{
		RequestId: v.requestID(), PurchaseOrderId: v.id, Supplier: "东莞瓷业", WarehouseId: "east", Eta: nextMonth, Lines: l.bought(),
	}, options)))
}

func (v *voyage) takeDelivery(items ...*tr.ReceiptItem) (*tr.ReceivePurchaseOrderResponse, error) {
	return v.ReceivePurchaseOrder(v.ctx, &tr.ReceivePurchaseOrderRequest{RequestId: v.requestID(), PurchaseOrderId: v.id, Lines: items})
}

func (v *voyage) closePurchase() error {
	return errOf(v.ClosePurchaseOrder(v.ctx, &tr.ClosePurchaseOrderRequest{RequestId: v.requestID(), PurchaseOrderId: v.id}))
}

func (v *voyage) expectPurchase(eta time.Time) {
	must(v.AmendPurchaseOrder(v.ctx, &tr.AmendPurchaseOrderRequest{RequestId: v.requestID(), PurchaseOrderId: v.id, Eta: timestamppb.New(eta)}))(v.t)
}

func (v *voyage) purchase() *tr.GetPurchaseOrderResponse {
	return must(v.GetPurchaseOrder(v.ctx, &tr.GetPurchaseOrderRequest{PurchaseOrderId: v.id}))(v.t)
}

func (v *voyage) purchaseIDs(filter *tr.ListPurchaseOrdersRequest) string {
	var ids []string
	for _, order := range must(v.ListPurchaseOrders(v.ctx, filter))(v.t).GetPurchaseOrders() {
		ids = append(ids, strings.TrimSuffix(order.GetId(), "-"+v.shop.deployment.Name))
	}
	return strings.Join(ids, " ")
}

func (s *shop) wantSupply(name, want string) {
	s.t.Helper()
	row := s.stock(name)
	equal(s.t, name, fmt.Sprintf("%d physical, %d incoming, %d damaged", row.GetPhysical(), row.GetIncoming(), row.GetDamaged()), want)
}

func TestAPurchaseIsIncomingUntilItIsReceivedOrClosed(t *testing.T) {
	v := newVoyage(t, nil)
	s := v.shop
	wantReason(t, v.buy(lines{"MUG": 300}, func(r *tr.CreatePurchaseOrderRequest) { r.WarehouseId = "nowhere" }), "NOT_FOUND")
	wantInvalid(t, v.buy(lines{"MUG": 1}, func(r *tr.CreatePurchaseOrderRequest) { r.Lines[0].UnitCost = &commonv1.Money{Currency: "RMB"} }), "lines[0].unit_cost.currency")
	ok(t, v.as("create").buy(lines{"MUG": 300}))
	s.wantSupply("MUG", "0 physical, 300 incoming, 0 damaged")
	seen := v.purchase().GetPurchaseOrder().GetUpdateTime()

	// Ten deliveries come at once through two replicas, and each is reported twice.
	replicas := []*voyage{v, v.replica()}
	var replays atomic.Int32
	equal(t, "receipts", atOnce(20, func(i int) error {
		answer, err := replicas[i%2].as(fmt.Sprint("note-", i/2)).takeDelivery(&tr.ReceiptItem{Sku: "mug", Quantity: 29})
		if answer.GetReplayed() {
			replays.Add(1)
		}
		return err
	}), map[string]int{"OK": 20})
	equal(t, "replays", replays.Load(), 10)
	wantReason(t, errOf(v.as("note-1").takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 30})), "REQUEST_ID_REUSED")
	wantInvalid(t, errOf(v.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 1, Damaged: 2})), "lines[0].damaged")
	wantReason(t, errOf(v.AmendPurchaseOrder(v.ctx, &tr.AmendPurchaseOrderRequest{RequestId: "r", PurchaseOrderId: v.id, Supplier: "s", SeenUpdateTime: seen})), "STALE_VERSION")
	must(v.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 5}, &tr.ReceiptItem{Sku: "LID", Quantity: 7, Damaged: 1}))(t)
	s.wantSupply("MUG", "295 physical, 5 incoming, 0 damaged")
	s.wantSupply("LID", "6 physical, 0 incoming, 1 damaged")

	// A lot keeps its date, and a receipt that gives it another books none of its lines.
	tea := v.named("tea")
	ok(t, tea.buy(lines{"TEA": 10}))
	must(tea.takeDelivery(&tr.ReceiptItem{Sku: "TEA", Quantity: 6, Damaged: 1, Lot: "A", ExpiryDate: "2040-01-31"}))(t)
	lotB := &tr.ReceiptItem{Sku: "TEA", Quantity: 7, Lot: "B", ExpiryDate: "2040-06-30"}
	wantReason(t, errOf(tea.as("second").takeDelivery(lotB, &tr.ReceiptItem{Sku: "TEA", Quantity: 1, Lot: "a", ExpiryDate: "2041-01-31"})), "LOT_CONFLICT")
	s.wantSupply("TEA", "5 physical, 4 incoming, 1 damaged")
	equal(t, "steps", len(tea.purchase().GetTimeline()), 2)
	must(tea.as("second").takeDelivery(lotB))(t)
	var lots []string
	for _, l := range must(s.ListLots(s.ctx, &inv.ListLotsRequest{Sku: "TEA"}))(t).GetLots() {
		lots = append(lots, fmt.Sprint(l.GetLot(), " ", l.GetExpiryDate(), " ", l.GetQuantity()))
	}
	equal(t, "lots", lots, []string{"A 2040-01-31 5", "B 2040-06-30 7"})

	// A pre-order waits for a purchase, and is short once that is closed.
	vases := v.named("vases")
	ok(t, vases.buy(lines{"VASE": 5}))
	ok(t, s.reserve("early", lines{"VASE": 5}, confirmed, func(r *inv.ReserveRequest) { r.PreOrder = true }))
	must(vases.takeDelivery(&tr.ReceiptItem{Sku: "VASE", Quantity: 3}))(t)
	equal(t, "shortfall while two are on order", s.stock("VASE").GetShortfall(), 0)
	ok(t, vases.closePurchase())
	equal(t, "shortfall", s.stock("VASE").GetShortfall(), 2)

	// A transfer may have the same id and request id.
	ok(t, s.adjust("CUP@cn", 1))
	ok(t, v.as("create").create(lines{"CUP": 1}))

	ok(t, v.named("other").buy(lines{"CUP": 1}))
	before := must(v.ListPurchaseOrders(v.ctx, &tr.ListPurchaseOrdersRequest{}))(t).GetAsOfSequence()
	v.expectPurchase(time.Now().Add(-time.Hour))
	stream := must(v.WatchEvents(v.ctx, &tr.WatchEventsRequest{AfterSequence: before + 1}))(t)
	var flagged *tr.PurchaseOrderChanged
	for flagged == nil {
		flagged = must(stream.Recv())(t).GetEvent().GetPurchaseOrderChanged()
	}
	equal(t, "event", flagged.GetEntry().GetStep(), tr.PurchaseStep_PURCHASE_STEP_FLAG_STUCK)
	equal(t, "lines in the event", len(flagged.GetPurchaseOrder().GetLines()), 0)
	equal(t, "stuck", v.purchaseIDs(&tr.ListPurchaseOrdersRequest{StuckOnly: true}), "t")
	equal(t, "with cups", v.purchaseIDs(&tr.ListPurchaseOrdersRequest{Sku: "cup", Supplier: "东莞瓷业", WarehouseId: "east"}), "other")

	ok(t, v.closePurchase())
	s.wantSupply("MUG", "295 physical, 0 incoming, 0 damaged")
	equal(t, "open", v.purchaseIDs(&tr.ListPurchaseOrdersRequest{OpenOnly: true}), "other")
	equal(t, "stuck", v.purchaseIDs(&tr.ListPurchaseOrdersRequest{StuckOnly: true}), "")
	equal(t, "lines", v.purchase().GetPurchaseOrder().GetLines(), []*tr.PurchaseOrderLine{
		{Sku: "LID", Received: 7, Damaged: 1, Over: 7}, {Sku: "MUG", Ordered: 300, UnitCost: mugCost, Received: 295, Short: 5},
	})
	equal(t, "first receipt", v.purchase().GetTimeline()[1].GetLines(), []*tr.ReceiptLine{{Sku: "MUG", Quantity: 29, UnitCost: mugCost}})
	entries := must(s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{Sku: "MUG", NewestFirst: true}))(t).GetEntries()
	equal(t, "where the rest went", entries[0].GetTo().GetBucket(), inv.Bucket_BUCKET_OUTSIDE)
	wantReason(t, errOf(v.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 5})), "ILLEGAL_TRANSITION")
}

func TestAPurchasesStepTakesEffectOnceWhateverIsLost(t *testing.T) {
	type fault func(pass func() error) error
	timedOut := status.Error(codes.Unavailable, "timed out")
	var next atomic.Pointer[fault]
	v := newShop(t, nil).voyage(nil)
	s := v.shop
	v = v.replicaBehind(startRelay(t, s.node.address, func(_ context.Context, method string, pass func() error) error {
		if method != "MoveStock" {
			return pass()
		}
		meddle := next.Swap(nil)
		if meddle == nil {
			return pass()
		}
		return (*meddle)(pass)
	}))
	loseAnswer := fault(func(pass func() error) error {
		_ = pass()
		return timedOut
	})
	var delayed func() error
	delay := fault(func(pass func() error) error {
		delayed = pass
		return timedOut
	})
	ten := &tr.ReceiptItem{Sku: "MUG", Quantity: 10}
	toNorth := func(r *tr.CreatePurchaseOrderRequest) { r.WarehouseId = "north" }

	// A copy of a move that was refused cannot land later, and the request can still succeed.
	north := v.named("north").as("create")
	next.Store(&delay)
	wantReason(t, north.buy(lines{"MUG": 5}, toNorth), "UNAVAILABLE")
	wantReason(t, north.buy(lines{"MUG": 5}, toNorth), "NOT_FOUND")
	must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "north", Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"}}))(t)
	wantReason(t, delayed(), "REQUEST_VOIDED")
	s.database().exec("DELETE FROM transfer.purchase_attempts") // as pruning does
	ok(t, north.buy(lines{"MUG": 5}, toNorth))
	s.wantSupply("MUG@north", "0 physical, 5 incoming, 0 damaged")

	// The next step finishes one whose answer was lost.
	ok(t, v.as("create").buy(lines{"MUG": 100}))
	next.Store(&loseAnswer)
	wantReason(t, errOf(v.as("first").takeDelivery(ten)), "UNAVAILABLE")
	must(v.as("second").takeDelivery(ten))(t)
	equal(t, "replayed", must(v.as("first").takeDelivery(ten))(t).GetReplayed(), true)
	s.wantSupply("MUG", "20 physical, 80 incoming, 0 damaged")

	// So does a sweep, when nobody asks again.
	next.Store(&delay)
	wantReason(t, errOf(v.as("third").takeDelivery(ten)), "UNAVAILABLE")
	eventually(t, "the receipt is booked", func() bool { return v.purchase().GetPurchaseOrder().GetLines()[0].GetReceived() == 30 })
	ok(t, delayed())
	s.wantSupply("MUG", "30 physical, 70 incoming, 0 damaged")

	// After a restore has lost the order, inventory knows its steps again.
	s.database().exec("TRUNCATE transfer.purchase_orders, transfer.purchase_timeline, transfer.purchase_attempts, transfer.requests")
	ok(t, v.as("create").buy(lines{"MUG": 100}))
	for _, request := range []string{"first", "second", "third"} {
		must(v.as(request).takeDelivery(ten))(t)
	}
	equal(t, "incoming", v.purchase().GetPurchaseOrder().GetLines()[0].GetIncoming(), 70)
	s.wantSupply("MUG", "30 physical, 70 incoming, 0 damaged")
}

func TestReconciliationKnowsWhatIsOnOrder(t *testing.T) {
	b := newShop(t, nil).books().withTransfers()
	b = b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
	b.policy(b.promptly())
	tomorrow := timestamppb.New(time.Now().Add(24 * time.Hour).Truncate(time.Second))
	ok(t, b.voyage.buy(lines{"MUG": 4}, func(r *tr.CreatePurchaseOrderRequest) { r.Eta = tomorrow }))
	mismatches := func() []*rec.Finding {
		must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
		return must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{Kind: rec.FindingKind_FINDING_KIND_TRANSIT_MISMATCH}))(t).GetFindings()
	}
	equal(t, "mismatches", len(mismatches()), 0)

	b.ingest(b.event(created, "patient"), b.event(paid, "patient"))
	ok(t, b.reserve("patient", lines{"MUG": 1}, confirmed, acceptShortfall))
	waiting := b.awaitCompensation("patient", "FROZEN").GetCompensation()
	equal(t, "plan", waiting.GetPlan(), rec.Plan_PLAN_LATE_SHIPMENT)
	equal(t, "expected", waiting.GetExpectedTime(), tomorrow)
	b.awaitActions("patient", "freeze")
	must(b.voyage.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 1}))(t)
	b.awaitActions("patient", "freeze, unfreeze")

	b.database().exec("TRUNCATE transfer.purchase_orders CASCADE")
	found := mismatches()
	equal(t, "mismatches", len(found), 1)
	equal(t, "evidence", found[0].GetEvidence(), map[string]string{"MUG in BUCKET_ON_ORDER": "inventory has +3"})
}

func TestNoBuyerIsToldToWaitForARecalledLot(t *testing.T) {
	b := newShop(t, stock{"CREAM": 1}).books().withTransfers()
	b = b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
	b.policy(b.promptly())
	inHours := func(n time.Duration) *timestamppb.Timestamp {
		return timestamppb.New(time.Now().Add(n * time.Hour).Truncate(time.Second))
	}
	ok(t, b.adjust("CREAM@cn", 5, ofLot("A", inDays(100))))
	v := b.voyage.sail(lines{"C1/CREAM": 5})
	must(v.UpdateEta(v.ctx, &tr.UpdateEtaRequest{RequestId: "soon", TransferId: v.id, Eta: inHours(24)}))(t)
	later := inHours(72)
	ok(t, v.buy(lines{"CREAM": 4}, func(r *tr.CreatePurchaseOrderRequest) { r.Eta = later }))
	ok(t, b.blockCream("A"))
	b.ingest(b.event(created, "patient"), b.event(paid, "patient"))

	ok(t, b.reserve("patient", lines{"CREAM": 2}, confirmed, acceptShortfall))

	equal(t, "expected", b.awaitCompensation("patient", "FROZEN").GetCompensation().GetExpectedTime(), later)
}
