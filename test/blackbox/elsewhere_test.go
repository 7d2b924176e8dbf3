package blackbox

import (
	"testing"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func pinnedTo(warehouse string) func(*inv.ReserveRequest) {
	return func(r *inv.ReserveRequest) { r.WarehouseId = warehouse }
}

func TestAnOrderShippedFromAnotherWarehouseShipsOnce(t *testing.T) {
	s := newShop(t, stock{"MUG": 10, "MUG@west": 10})
	ok(t, s.reserve("x", lines{"MUG": 2}, confirmed, pinnedTo("east")))
	wantReason(t, s.reserve("x", lines{"MUG": 2}, confirmed, pinnedTo("west")), "ORDER_CONFLICT")

	ok(t, s.ship("x", lines{"MUG@west": 2}, alreadyShipped))
	ok(t, s.ship("x", nil))

	s.wantStock("MUG", "10/0/10")
	s.wantStock("MUG@west", "8/0/8")
	s.wantState("x", "SHIPPED")
	equal(t, "history", s.history("x"), "RESERVED SHIPPED_IRREGULARLY")
}

func TestAWarehousesTotalMovesAParcelForCountsOfAnyTime(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.count("MUG", 10, takenAt(hoursAgo(9))))
	ok(t, s.count("MUG@west", 10, takenAt(hoursAgo(9))))
	ok(t, s.reserve("x", lines{"MUG": 2}, confirmed))

	ok(t, s.ship("x", lines{"MUG": 2}, cumulative, alreadyShipped, leftAt(hoursAgo(5))))
	ok(t, s.ship("x", lines{"MUG@west": 2}, cumulative, alreadyShipped))

	for _, at := range []struct {
		taken      func(*inv.CountStockRequest)
		east, west int64
	}{{takenAt(hoursAgo(6)), 10, 10}, {takenAt(hoursAgo(4)), 10, 8}} {
		ok(t, s.count("MUG", at.east, at.taken))
		ok(t, s.count("MUG@west", at.west, at.taken))
		s.wantStock("MUG", "10/0/10")
		s.wantStock("MUG@west", "8/0/8")
	}
}

func TestTheAuditFindsAnOrderThatHoldsWhatItHasShipped(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	s.list("pair", parts{"MUG": 2})
	ok(t, s.reserve("x", lines{"*pair": 2, "MUG": 1}, confirmed))
	ok(t, s.ship("x", lines{"MUG": 1}))
	s.wantBalanced()

	s.database().exec(`UPDATE reservations SET allocations = allocations::jsonb || '{"warehouse": "west", "sku": "MUG", "shipped": 3}'`)

	contains(t, s.run("audit").stdout, "MUG in east: order shop/x holds 4, but has 1 left to ship")
	ok(t, s.release("x", lines{"MUG": 3}))
}
