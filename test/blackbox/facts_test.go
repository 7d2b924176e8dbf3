package blackbox

import (
	"testing"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

var testsBegan = time.Now()

func hoursAgo(hours time.Duration) *timestamppb.Timestamp {
	return timestamppb.New(testsBegan.Add(-hours * time.Hour))
}

func takenAt(at *timestamppb.Timestamp) func(*inv.CountStockRequest) {
	return func(r *inv.CountStockRequest) { r.CountedAt = at }
}

func leftAt(at *timestamppb.Timestamp) func(*inv.ShipReservationRequest) {
	return func(r *inv.ShipReservationRequest) { r.OccurredAt = at }
}

func (s *shop) shortfalls() (sizes []int64) {
	for _, event := range must(s.events(0))(s.t) {
		if change := event.GetShortfallChanged(); change != nil {
			sizes = append(sizes, change.GetStock().GetShortfall())
		}
	}
	return sizes
}

func TestAnOldCountIsRefusedByVersionAndRolledForwardByTime(t *testing.T) {
	s := newShop(t, stock{"MUG": 8})
	version, taken := s.stock("MUG").GetVersion(), timestamppb.Now()
	ok(t, s.reserve("x", lines{"MUG": 3}, confirmed))
	ok(t, s.ship("x", nil))

	wantReason(t, s.count("MUG", 8, func(r *inv.CountStockRequest) { r.ExpectedVersion = &version }), "STALE_COUNT")
	s.wantStock("MUG", "5/0/5")
	ok(t, s.count("MUG", 8, takenAt(taken)))
	s.wantStock("MUG", "5/0/5")

	ok(t, s.count("MUG", 7, takenAt(taken)))
	wantReason(t, s.count("MUG", 9, takenAt(hoursAgo(1))), "STALE_COUNT")
	s.wantStock("MUG", "4/0/4")
}

func TestACountIsNotRolledForwardByOtherWarehouses(t *testing.T) {
	s := newShop(t, stock{"MUG": 1, "MUG@west": 50})

	ok(t, s.count("MUG", 4, takenAt(hoursAgo(1))))

	s.wantStock("MUG", "5/0/5")
}

func TestAMovementThatTheLastCountSawLeavesPhysicalAlone(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.count("MUG", 10, takenAt(hoursAgo(9))))
	ok(t, s.reserve("x", lines{"MUG": 5}, confirmed))
	ok(t, s.count("MUG", 7, takenAt(hoursAgo(5))))

	ok(t, s.ship("x", lines{"MUG": 3}, leftAt(hoursAgo(6))))
	s.wantStock("MUG", "7/2/5")
	ok(t, s.takeBack("x", lines{"MUG": 1}, nil, func(r *inv.ReturnReservationRequest) { r.OccurredAt = hoursAgo(6) }))
	ok(t, s.adjust("MUG", -99, func(r *inv.AdjustStockRequest) { r.OccurredAt = hoursAgo(6) }))
	s.wantStock("MUG", "7/2/5")

	ok(t, s.ship("x", lines{"MUG": 2}, leftAt(hoursAgo(3))))
	s.wantStock("MUG", "5/0/5")
	ok(t, s.count("MUG", 7, takenAt(hoursAgo(4))))
	s.wantStock("MUG", "5/0/5")
}

func TestABatchOfCountsFailsOneByOne(t *testing.T) {
	s := newShop(t, nil)
	count := func(id, warehouse string, counted *int64, at *timestamppb.Timestamp) *inv.CountStockRequest {
		return &inv.CountStockRequest{RequestId: id, WarehouseId: warehouse, Sku: "MUG", Counted: counted, CountedAt: at}
	}
	five := new(int64(5))

	var got []string
	for _, result := range must(s.BatchCountStock(s.ctx, &inv.BatchCountStockRequest{Requests: []*inv.CountStockRequest{
		count("1", "east", five, hoursAgo(1)), count("2", "east", nil, nil), count("3", "north", five, nil), count("4", "east", five, hoursAgo(2)),
	}}))(t).GetResults() {
		got = append(got, reasonOf(status.ErrorProto(result.GetError())))
	}

	equal(t, "results", got, []string{"OK", "INVALID_ARGUMENT", "NOT_FOUND", "STALE_COUNT"})
	s.wantStock("MUG", "5/0/5")
}

func TestShrinkageIsCuredBeforeAnythingIsSold(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	ok(t, s.reserve("x", lines{"MUG": 9}, confirmed))
	wantReason(t, s.adjust("MUG", -4), "INSUFFICIENT_STOCK")

	ok(t, s.count("MUG", 6))
	s.wantStock("MUG", "6/9/0")
	wantReason(t, s.reserve("y", lines{"MUG": 1}), "INSUFFICIENT_STOCK")
	wantReason(t, s.ship("x", nil), "INSUFFICIENT_STOCK")
	equal(t, "rows short", len(must(s.ListStock(s.ctx, &inv.ListStockRequest{ShortfallOnly: true}))(t).GetStocks()), 1)

	ok(t, s.adjust("MUG", 1))
	ok(t, s.adjust("MUG", 3))
	s.wantStock("MUG", "10/9/1")
	equal(t, "shortfall events", s.shortfalls(), []int64{3, 2, 0})
}

func TestWhatAMarketplaceSoldIsRecorded(t *testing.T) {
	s := newShop(t, stock{"MUG": 2})
	s.expired("late", lines{"MUG": 1})

	ok(t, s.reserve("x", lines{"MUG": 3}, acceptShortfall))
	ok(t, s.amend("x", 1, lines{"MUG": 5}, func(r *inv.AmendReservationRequest) { r.AcceptShortfall = true }))
	ok(t, errOf(s.ConfirmReservation(s.ctx, &inv.ConfirmReservationRequest{ChannelId: "shop", OrderId: "late", AcceptShortfall: true})))
	ok(t, s.release("x", lines{"MUG": 2}))

	s.wantStock("MUG", "2/4/0")
	equal(t, "shortfall events", s.shortfalls(), []int64{1, 3, 4, 2})
}

func TestAShortfallConsumesUnsoldAllotmentsFirst(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	sale := s.on(&inv.Channel{Id: "tiktok"})
	ok(t, sale.allot("live", "MUG", 8))
	ok(t, sale.reserve("drawn", lines{"MUG": 2}))

	ok(t, s.reserve("x", lines{"MUG": 5}, acceptShortfall))
	sale.wantOffered("MUG", 3)
	equal(t, "shortfall events", s.shortfalls(), nil)

	ok(t, s.count("MUG", 6))
	ok(t, sale.release("drawn", nil))
	s.wantStock("MUG", "6/6/0")
	sale.wantOffered("MUG", 1)
	equal(t, "shortfall events", s.shortfalls(), []int64{1, 0})
}

func TestAParcelThatHasLeftIsRecordedInAnyState(t *testing.T) {
	s := newShop(t, nil)
	for _, c := range []struct {
		name    string
		prepare func(s *shop, order string, l lines) error
		want    string
	}{
		{"HELD", func(s *shop, order string, l lines) error { return s.reserve(order, l) }, "SHIPPED"},
		{"FROZEN", func(s *shop, order string, l lines) error {
			ok(s.t, s.reserve(order, l, confirmed))
			return s.freeze(order)
		}, "SHIPPED"},
		{"EXPIRED", func(s *shop, order string, l lines) error { s.expired(order, l); return nil }, "SHIPPED"},
		{"RELEASED", func(s *shop, order string, l lines) error { ok(s.t, s.reserve(order, l)); return s.release(order, nil) }, "RELEASED"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := s.in(t)
			ok(t, s.adjust(c.name, 5))
			ok(t, c.prepare(s, c.name, lines{c.name: 2}))
			if s.ship(c.name, nil) == nil {
				t.Fatal("an ordinary shipment was accepted")
			}

			ok(t, s.ship(c.name, nil, alreadyShipped))
			ok(t, s.ship(c.name, nil, alreadyShipped))

			s.wantStock(c.name, "3/0/3")
			s.wantState(c.name, c.want)
			contains(t, s.history(c.name), "SHIPPED_IRREGULARLY")
		})
	}
}

func TestAParcelThatTookAnothersUnitsMakesAShortfall(t *testing.T) {
	s := newShop(t, stock{"MUG": 2})
	ok(t, s.release("x", nil))
	ok(t, s.reserve("y", lines{"MUG": 2}))

	wantInvalid(t, s.ship("x", nil, alreadyShipped), "lines")
	ok(t, s.ship("x", lines{"MUG": 3}, alreadyShipped))

	s.wantStock("MUG", "0/2/0")
	equal(t, "shortfall events", s.shortfalls(), []int64{2})
}
