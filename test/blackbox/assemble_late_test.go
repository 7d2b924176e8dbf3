package blackbox

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestLateKittingTakesWhatTheShelfHadThen(t *testing.T) {
	s := newShop(t, stock{"CARD": 2, "SET": 1, "CUP": 2})
	ok(t, s.setKit("GIFT", parts{"CREAM": 1}))
	ok(t, s.setKit("SET", parts{"CUP": 2}))
	ok(t, s.setKit("BOX", parts{"SET": 1, "CARD": 1}))
	ok(t, s.adjust("CREAM", 2, ofLot("A", inDays(100))))
	ok(t, s.adjust("CREAM", 5, ofLot("B", inDays(200))))
	done := timestamppb.New(time.Now())
	late := func(r *inv.AssembleKitRequest) { r.OccurredAt = done }
	ok(t, s.count("CREAM", 5))
	ok(t, s.count("SET", 0))

	wantReason(t, s.assemble("GIFT", 2, late), "INVALID_ARGUMENT")
	ok(t, s.assemble("GIFT", 2, late, func(r *inv.AssembleKitRequest) {
		r.ComponentLots = []*inv.AssembleKitRequest_ComponentLot{{Sku: "CREAM", Lot: "A"}}
	}))
	equal(t, "lots", s.lotsOfCream(), "B@east 5/0")

	ok(t, s.assemble("BOX", 1, late))
	s.wantStock("CUP", "2/0/2")
	ok(t, s.assemble("BOX", 1, late))
	s.wantStock("CUP", "0/0/0")

	ok(t, s.adjust("CREAM", 3, ofLot("C", inDays(50))))
	lost := timestamppb.New(time.Now())
	must(s.CountStock(s.ctx, &inv.CountStockRequest{RequestId: "emptied", WarehouseId: "east", Sku: "CREAM", Lot: "C", Counted: new(int64)}))(t)
	for range 2 {
		ok(t, s.adjust("CREAM", -2, func(r *inv.AdjustStockRequest) { r.OccurredAt = lost }))
	}
	equal(t, "lots after two late losses", s.lotsOfCream(), "B@east 4/0")
}
