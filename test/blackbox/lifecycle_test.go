package blackbox

import (
	"testing"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestAnUnpaidHoldExpiresAcrossARestart(t *testing.T) {
	s := newShop(t, stock{"MUG": 6})
	ok(t, s.reserve("x", lines{"MUG": 2}))
	s.node.stop()
	s.database().exec("UPDATE reservations SET expire_time = now()")

	s.replica() // two replicas sweep, and only one may expire it
	s = s.replica()
	s.awaitState("x", "EXPIRED")

	s.wantStock("MUG", "6/0/6")
	equal(t, "history", s.history("x"), "RESERVED EXPIRED")
	ok(t, s.reserve("y", lines{"MUG": 6}))
}

func TestALatePaymentReservesAgainIfItCan(t *testing.T) {
	s := newShop(t, stock{"MUG": 2})
	s.expired("x", lines{"MUG": 2})
	wantReason(t, s.reserve("x", lines{"MUG": 2}), "RESERVATION_ENDED")

	ok(t, s.reserve("x", lines{"MUG": 2}, confirmed))

	s.wantState("x", "CONFIRMED")
	equal(t, "allocations", s.reservation("x").GetAllocations(), []*inv.Allocation{{WarehouseId: "east", Sku: "MUG", Reserved: 2}})
}

func TestALatePaymentThatFindsNoStockIsRefusedOnceAndForAll(t *testing.T) {
	s := newShop(t, stock{"MUG": 2})
	replicas := []*shop{s, s.replica()}
	s.expired("x", lines{"MUG": 2})
	ok(t, s.reserve("y", lines{"MUG": 2}))

	equal(t, "outcomes", atOnce(8, func(i int) error { return replicas[i%2].confirm("x") }), map[string]int{"RESERVATION_ENDED": 8})
	s.wantStock("MUG", "2/2/0")

	ok(t, s.adjust("MUG", 10))
	wantReason(t, s.confirm("x"), "RESERVATION_ENDED")
	wantReason(t, s.reserve("x", lines{"MUG": 2}, confirmed, acceptShortfall), "RESERVATION_ENDED")
	s.wantState("x", "RELEASED")
	equal(t, "history", s.history("x"), "RESERVED EXPIRED CONFIRMED_TOO_LATE")
}

func TestALatePaymentAsksOnlyForWhatWasStillWanted(t *testing.T) {
	s := newShop(t, stock{"MUG": 9})
	s.expired("less", lines{"MUG": 5})
	s.expired("cancelled", lines{"MUG": 1})
	ok(t, s.release("less", lines{"MUG": 2}))
	ok(t, s.release("cancelled", nil))

	ok(t, s.confirm("less"))
	wantReason(t, s.confirm("cancelled"), "RESERVATION_ENDED")

	s.wantStock("MUG", "9/3/6")
}

func TestACancellationThatOvertakesItsOrderRefusesIt(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	ok(t, s.reserve("y", lines{"MUG": 1}))

	ok(t, s.release("x", nil))

	wantReason(t, s.reserve("x", lines{"MUG": 1}), "RESERVATION_ENDED")
	wantReason(t, s.release("z", lines{"MUG": 1}), "NOT_FOUND")
	s.wantStock("MUG", "5/1/4")
}

func TestAnOrderShipsInParts(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	ok(t, s.reserve("x", lines{"MUG": 6}))
	wantReason(t, s.ship("x", nil), "RESERVATION_NOT_CONFIRMED")
	ok(t, s.confirm("x"))

	ok(t, s.ship("x", lines{"MUG": 2}))
	s.wantStock("MUG", "8/4/4")
	ok(t, s.ship("x", lines{"MUG": 1}))
	s.wantStock("MUG", "7/3/4")
	wantReason(t, s.ship("x", lines{"MUG": 4}), "QUANTITY_EXCEEDED")
	wantReason(t, s.release("x", lines{"MUG": 4}), "QUANTITY_EXCEEDED")
	ok(t, s.release("x", nil))

	s.wantStock("MUG", "7/0/7")
	s.wantState("x", "SHIPPED")
	equal(t, "allocations", s.reservation("x").GetAllocations(), []*inv.Allocation{{WarehouseId: "east", Sku: "MUG", Shipped: 3, Released: 3}})
}

func TestTwoReportersDeductOneParcelOnce(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	ok(t, s.reserve("x", lines{"MUG": 6}, confirmed))

	ok(t, s.ship("x", lines{"MUG": 2}))
	for _, total := range []int64{2, 5, 3, 5} {
		ok(t, s.ship("x", lines{"MUG": total}, cumulative))
	}

	s.wantStock("MUG", "5/1/4")
	equal(t, "history", s.history("x"), "RESERVED SHIPPED SHIPPED")
}

func TestAShipmentOfASplitOrderNamesItsWarehouse(t *testing.T) {
	s := newShop(t, stock{"MUG": 2, "MUG@west": 3}).onBoth(true)
	ok(t, s.reserve("x", lines{"MUG": 5}, confirmed))

	wantInvalid(t, s.ship("x", lines{"MUG": 1}), "lines")
	wantReason(t, s.ship("x", lines{"MUG@east": 3}), "QUANTITY_EXCEEDED")
	ok(t, s.ship("x", lines{"MUG@west": 1}))
	s.wantStock("MUG@west", "2/2/0")
	ok(t, s.ship("x", lines{"MUG": 4}))

	s.wantState("x", "SHIPPED")
}

func TestReturnsComeBackGoodOrDamaged(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	ok(t, s.reserve("x", lines{"MUG": 4}, confirmed))
	ok(t, s.ship("x", nil))

	ok(t, s.takeBack("x", lines{"MUG": 2}, lines{"MUG": 1}))
	wantReason(t, s.takeBack("x", lines{"MUG": 2}, nil), "QUANTITY_EXCEEDED")
	wantReason(t, s.takeBack("x", lines{"MUG": 1}, lines{"MUG": 1}), "QUANTITY_EXCEEDED")
	s.wantStock("MUG", "8/0/8")
	equal(t, "damaged", s.stock("MUG").GetDamaged(), 1)

	ok(t, s.takeBack("x", nil, nil, func(r *inv.ReturnReservationRequest) { r.WarehouseId = "west" }))
	s.wantStock("MUG@west", "1/0/1")
}

func TestAnAmendmentTakesAndFreesTheDifference(t *testing.T) {
	s := newShop(t, stock{"A": 5, "B": 5})
	ok(t, s.reserve("x", lines{"A": 4}, confirmed))
	ok(t, s.ship("x", lines{"A": 1}))

	wantReason(t, s.amend("x", 7, lines{"A": 2, "B": 6}), "INSUFFICIENT_STOCK")
	wantReason(t, s.amend("x", 7, lines{"B": 1}), "QUANTITY_EXCEEDED")
	s.wantStock("A", "4/3/1")

	ok(t, s.amend("x", 7, lines{"A": 2, "B": 3}))
	ok(t, s.amend("x", 7, lines{"A": 2, "B": 3}))
	wantReason(t, s.amend("x", 7, lines{"A": 3}), "ORDER_CONFLICT")
	wantReason(t, s.amend("x", 6, lines{"A": 3}), "STALE_VERSION")
	s.wantStock("A", "4/1/3")
	s.wantStock("B", "5/3/2")

	ok(t, s.amend("x", 8, lines{"A": 1}))
	s.wantState("x", "SHIPPED")
}

func TestAnAmendmentDoesNotSplitAnOrderThatMayNotBe(t *testing.T) {
	s := newShop(t, stock{"A": 5, "B@west": 5}).onBoth(false)
	ok(t, s.reserve("x", lines{"A": 1}))

	wantReason(t, s.amend("x", 1, lines{"A": 1, "B": 1}), "INSUFFICIENT_STOCK")
	ok(t, s.amend("x", 1, lines{"B": 1}))

	s.wantStock("B@west", "5/1/4")
}

func TestAFrozenReservationKeepsItsUnits(t *testing.T) {
	s := newShop(t, stock{"MUG": 9})
	ok(t, s.reserve("paid", lines{"MUG": 1}, confirmed))
	ok(t, s.reserve("unpaid", lines{"MUG": 2}))
	ok(t, s.freeze("paid"))
	ok(t, s.freeze("unpaid"))
	s.database().exec("UPDATE reservations SET expire_time = now() WHERE state = 'held'")
	s.expired("a later deadline", lines{"MUG": 1})

	wantReason(t, s.ship("paid", nil), "RESERVATION_FROZEN")
	s.wantStock("MUG", "9/3/6")

	ok(t, s.unfreeze("paid"))
	ok(t, s.unfreeze("unpaid"))
	ok(t, s.ship("paid", nil))
	s.awaitState("unpaid", "EXPIRED")
	wantReason(t, s.freeze("paid"), "RESERVATION_ENDED")
}

func TestASaleKeepsItsStockUntilItEnds(t *testing.T) {
	others := newShop(t, stock{"MUG": 100})
	sale := others.on(&inv.Channel{Id: "tiktok"})
	ok(t, sale.allot("live", "MUG", 30))
	ok(t, sale.allot("live", "MUG", 30))
	wantReason(t, sale.allot("live", "MUG", 31), "ALREADY_EXISTS")
	wantReason(t, sale.allot("another", "MUG", 1), "ALREADY_EXISTS")
	wantReason(t, others.allot("greedy", "MUG", 71), "INSUFFICIENT_STOCK")

	ok(t, sale.reserve("1", lines{"MUG": 12}))
	ok(t, sale.reserve("2", lines{"MUG": 20}))
	others.wantOffered("MUG", 68)
	ok(t, sale.release("2", nil))
	others.wantOffered("MUG", 70)
	sale.wantOffered("MUG", 88)
	wantReason(t, others.reserve("1", lines{"MUG": 71}), "INSUFFICIENT_STOCK")

	others.database().exec("UPDATE allotments SET expire_time = now()")
	eventually(t, "the sale has ended", func() bool { return others.offered("MUG", false) == 88 })
	ended := must(sale.ListAllotments(sale.ctx, &inv.ListAllotmentsRequest{State: inv.AllotmentState_ALLOTMENT_STATE_ENDED}))(t)
	equal(t, "sold", ended.GetAllotments()[0].GetSold(), 12)
	ok(t, sale.release("1", nil))
	others.wantStock("MUG", "100/0/100")
}

func TestASaleDrawsOnItsAllotmentBeforeThePreferredWarehouse(t *testing.T) {
	s := newShop(t, stock{"MUG": 9, "MUG@west": 9}).onBoth(false)
	ok(t, s.allot("live", "MUG@west", 4))

	ok(t, s.reserve("1", lines{"MUG": 3}))
	ok(t, s.endAllotment("live", "MUG@west"))

	s.wantStock("MUG", "9/0/9")
	s.wantStock("MUG@west", "9/3/6")
}
