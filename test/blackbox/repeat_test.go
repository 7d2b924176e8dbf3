package blackbox

import (
	"testing"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func (s *shop) adjustOnce(id, sku string, delta int64) (*inv.AdjustStockResponse, error) {
	return s.AdjustStock(s.ctx, &inv.AdjustStockRequest{RequestId: id, WarehouseId: "east", Sku: sku, Delta: delta})
}

func (s *shop) shipOnce(id, order string, l lines) (*inv.ShipReservationResponse, error) {
	return s.ShipReservation(s.ctx, &inv.ShipReservationRequest{RequestId: id, ChannelId: s.channel, OrderId: order, Lines: l.partial()})
}

func (s *shop) void(id, order string) bool {
	target := &inv.VoidRequestRequest_Reservation{Reservation: &inv.ReservationKey{ChannelId: s.channel, OrderId: order}}
	return must(s.VoidRequest(s.ctx, &inv.VoidRequestRequest{RequestId: id, Target: target}))(s.t).GetApplied()
}

func TestARepeatGetsTheFirstResult(t *testing.T) {
	s := newShop(t, nil)
	adjusted := must(s.adjustOnce("r", "MUG", 9))(t)
	ok(t, s.reserve("x", lines{"MUG": 5}, confirmed))
	shipped := must(s.shipOnce("r", "x", lines{"MUG": 2}))(t)
	ok(t, s.ship("x", nil))

	adjusted.Replayed, shipped.Replayed = true, true
	equal(t, "adjustment", must(s.adjustOnce("r", " mug", 9))(t), adjusted)
	equal(t, "shipment", must(s.shipOnce("r", "x", lines{"mug": 1, "MUG": 1}))(t), shipped)
	s.wantStock("MUG", "4/0/4")
}

func TestARequestIDStandsForOneRequestOnOneTarget(t *testing.T) {
	s := newShop(t, nil)
	wantReason(t, errOf(s.adjustOnce("r", "MUG", -1)), "INSUFFICIENT_STOCK")
	ok(t, errOf(s.adjustOnce("r", "MUG", 5)))

	wantReason(t, errOf(s.adjustOnce("r", "MUG", 6)), "REQUEST_ID_REUSED")
	wantReason(t, s.count("MUG", 5, func(r *inv.CountStockRequest) { r.RequestId = "r" }), "REQUEST_ID_REUSED")
	ok(t, errOf(s.adjustOnce("r", "CUP", 6)))

	s.wantStock("MUG", "5/0/5")
}

func TestARepeatAfterPruningGetsTheCurrentState(t *testing.T) {
	s := newShop(t, nil)
	ok(t, errOf(s.adjustOnce("old", "MUG", 5)))
	db := s.database()
	db.exec("UPDATE requests SET create_time = now() - interval '31 days'")
	ok(t, errOf(s.adjustOnce("new", "MUG", 2)))

	s.replica() // prunes as it starts
	eventually(t, "the old result is pruned", func() bool { return db.count("SELECT count(result) FROM requests") == 1 })

	repeat := must(s.adjustOnce("old", "MUG", 5))(t)
	equal(t, "replayed", repeat.GetReplayed(), true)
	equal(t, "stock", figures(repeat.GetStock()), "7/0/7")
	wantReason(t, errOf(s.adjustOnce("old", "MUG", 6)), "REQUEST_ID_REUSED")
}

func TestVoidReportsARequestOrBarsIt(t *testing.T) {
	s := newShop(t, stock{"MUG": 9})
	equal(t, "before its order", s.void("lost", "x"), false)
	ok(t, s.reserve("x", lines{"MUG": 5}, confirmed))
	ok(t, errOf(s.shipOnce("landed", "x", lines{"MUG": 1})))
	target := &inv.VoidRequestRequest_Stock{Stock: &inv.StockKey{WarehouseId: "east", Sku: "cup"}}
	ok(t, errOf(s.VoidRequest(s.ctx, &inv.VoidRequestRequest{RequestId: "lost", Target: target})))

	equal(t, "landed", s.void("landed", "x"), true)
	equal(t, "lost, again", s.void("lost", "x"), false)
	wantReason(t, errOf(s.shipOnce("lost", "x", nil)), "REQUEST_VOIDED")
	wantReason(t, errOf(s.adjustOnce("lost", "CUP", 1)), "REQUEST_VOIDED")
	s.wantStock("MUG", "8/4/4")
}

func TestAWarehouseIsCreatedOnce(t *testing.T) {
	s := newShop(t, nil)
	east := must(s.GetWarehouse(s.ctx, &inv.GetWarehouseRequest{WarehouseId: "east"}))(t).GetWarehouse()
	head := s.head()

	s.open(nil)
	east.Country = "DE"

	wantReason(t, errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: east})), "ALREADY_EXISTS")
	equal(t, "head", s.head(), head)
}
