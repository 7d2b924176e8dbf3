package blackbox

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func inDays(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }

func ofLot(lot, expiry string) func(*inv.AdjustStockRequest) {
	return func(r *inv.AdjustStockRequest) { r.Lot, r.ExpiryDate = lot, expiry }
}

// lotsOfCream is each lot as sellable/blocked.
func (s *shop) lotsOfCream() string {
	var lots []string
	request := &inv.ListLotsRequest{Sku: "cream", PageSize: 1}
	for more := true; more; more = request.GetPageToken() != "" {
		listed := must(s.ListLots(s.ctx, request))(s.t)
		for _, l := range listed.GetLots() {
			lots = append(lots, fmt.Sprintf("%s@%s %d/%d", l.GetLot(), l.GetWarehouseId(), l.GetQuantity(), l.GetBlocked()))
		}
		request.PageToken = listed.GetNextPageToken()
	}
	return strings.Join(lots, ", ")
}

// shipmentsOfCream is what the ledger says of a lot's orders. A ? marks an assumption.
func (s *shop) shipmentsOfCream(lot string) string {
	var got []string
	for _, e := range must(s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{Sku: "CREAM", Lot: lot}))(s.t).GetEntries() {
		mark := map[bool]string{true: "?"}[e.GetLotAssumed()]
		if e.GetTo().GetBucket() == inv.Bucket_BUCKET_SHIPPED {
			got = append(got, fmt.Sprintf("%s+%d%s", e.GetOrder().GetOrderId(), e.GetQuantity(), mark))
		} else if e.GetFrom().GetBucket() == inv.Bucket_BUCKET_SHIPPED {
			got = append(got, fmt.Sprintf("%s-%d%s", e.GetOrder().GetOrderId(), e.GetQuantity(), mark))
		}
	}
	return strings.Join(got, " ")
}

func TestARecallFindsEveryUnitOfALot(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.adjust("CREAM", 6, ofLot("批次a", inDays(100))))
	ok(t, s.adjust("CREAM", 6, ofLot("B", inDays(200))))
	ok(t, s.adjust("CREAM@west", 2, ofLot(" 批次Ａ", "")))
	wantReason(t, s.adjust("CREAM@west", 1, ofLot("B", inDays(201))), "LOT_CONFLICT")
	beforeShipping := timestamppb.Now()
	for _, order := range []string{"one", "two"} {
		ok(t, s.reserve(order, lines{"CREAM": 2}, confirmed))
		ok(t, s.ship(order, nil))
	}
	ok(t, s.ship("two", lines{"CREAM": 2}, cumulative, func(r *inv.ShipReservationRequest) { r.Lines[0].Lot = "b" }))
	ok(t, s.count("CREAM", 11, func(r *inv.CountStockRequest) {
		r.CountedAt, r.Lots = beforeShipping, []*inv.CountStockRequest_CountedLot{{Lot: "批次a", Counted: 6}, {Lot: "B", Counted: 5}}
	}))
	ok(t, s.reserve("open", lines{"CREAM": 5}, confirmed))

	recall := &inv.BlockLotRequest{RequestId: "recall", Sku: "cream", Lot: "批次A", Reason: "微生物超标"}
	equal(t, "warehouses reached", len(must(s.BlockLot(s.ctx, recall))(t).GetLots()), 2)
	equal(t, "lots", s.lotsOfCream(), "B@east 3/0, 批次a@east 0/4, 批次a@west 0/2")
	equal(t, "shortfall", s.stock("CREAM").GetShortfall(), 2)
	s.wantOffered("CREAM", 0)
	equal(t, "orders", s.shipmentsOfCream("批次A"), "one+2? two+2? two-2?")

	ok(t, s.takeBack("one", nil, nil, func(r *inv.ReturnReservationRequest) { r.AwaitInspection = true }))
	equal(t, "blocked", s.stock("CREAM").GetBlocked(), 6)
	ok(t, errOf(s.RegradeStock(s.ctx, &inv.RegradeStockRequest{
		RequestId: "scrap", WarehouseId: "east", Sku: "CREAM", Quantity: 3, From: inv.Grade_GRADE_BLOCKED, To: inv.Grade_GRADE_SCRAPPED,
	})))
	ok(t, errOf(s.UnblockLot(s.ctx, &inv.UnblockLotRequest{RequestId: "cleared", Sku: "CREAM", Lot: "批次a"})))
	equal(t, "a late repeat", must(s.BlockLot(s.ctx, recall))(t).GetReplayed(), true)
	equal(t, "lots", s.lotsOfCream(), "B@east 3/0, 批次a@east 3/0, 批次a@west 2/0")
	s.wantBalanced()

	s.database().exec("UPDATE lot_stock SET physical = physical + 1 WHERE warehouse_id = 'west'")
	audit := must(s.Audit(s.ctx, &inv.AuditRequest{}))(t)
	equal(t, "differences", audit.GetDifferenceCount(), 2) // from the ledger, and from its row
	equal(t, "the lot that differs", audit.GetDifferences()[1].GetLot(), "批次a")
	s.database().exec("UPDATE lot_stock SET physical = physical - 1 WHERE warehouse_id = 'west'")
}

func TestACountDoesNotSellWhatWasSetAside(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	ok(t, s.adjust("CREAM", 10, ofLot("A", "")))
	for _, master := range []string{"MUG", "CREAM"} {
		regrade := func(quantity int64, from, to inv.Grade) {
			ok(t, errOf(s.RegradeStock(s.ctx, &inv.RegradeStockRequest{RequestId: rand.Text(), WarehouseId: "east", Sku: master, Quantity: quantity, From: from, To: to})))
		}
		regrade(4, inv.Grade_GRADE_SELLABLE, inv.Grade_GRADE_BLOCKED)
		night := timestamppb.Now()
		regrade(1, inv.Grade_GRADE_BLOCKED, inv.Grade_GRADE_SELLABLE)

		ok(t, s.count(master, 10, func(r *inv.CountStockRequest) {
			r.CountedAt = night
			if master == "CREAM" {
				r.Lots = []*inv.CountStockRequest_CountedLot{{Lot: "A", Counted: 10}}
			}
		}))

		s.wantStock(master, "7/0/7")
	}
	s.wantBalanced()
}

func TestALotLeavesPhysicalByItself(t *testing.T) {
	s := newShop(t, nil)
	accept := func(days int32) {
		ok(t, errOf(s.SetWarehouse(s.ctx, &inv.SetWarehouseRequest{Warehouse: &inv.Warehouse{Id: "east", MinShelfLifeDays: days}})))
	}
	ok(t, s.adjust("CREAM", 4, ofLot("", inDays(20))))
	ok(t, s.adjust("CREAM", 1, ofLot("OLD", inDays(-2))))
	ok(t, s.reserve("order", lines{"CREAM": 3}, confirmed))

	accept(30)
	becomes(t, "lots", s.lotsOfCream, inDays(20)+"@east 0/4, OLD@east 0/1")
	equal(t, "shortfall", s.stock("CREAM").GetShortfall(), 3)
	wantReason(t, s.ship("order", nil), "INSUFFICIENT_STOCK")

	accept(10)
	becomes(t, "lots", s.lotsOfCream, inDays(20)+"@east 4/0, OLD@east 0/1")
}

func TestNoUnitOfALotEscapesABlockThatItRaces(t *testing.T) {
	s := newShop(t, nil)
	replicas := []*shop{s, s.replica()}
	answers := atOnce(41, func(i int) error {
		at := replicas[i%2]
		if i == 20 {
			return errOf(at.BlockLot(s.ctx, &inv.BlockLotRequest{RequestId: rand.Text(), Sku: "CREAM", Lot: "L"}))
		}
		return at.adjust([]string{"CREAM", "CREAM@west"}[i/20%2], 1, ofLot("L", inDays(100)))
	})
	equal(t, "answers", answers, map[string]int{"OK": 41})
	equal(t, "lots", s.lotsOfCream(), "L@east 0/21, L@west 0/19")
}
