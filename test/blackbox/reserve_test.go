package blackbox

import (
	"fmt"
	"testing"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func (s *shop) onBoth(split bool) *shop {
	return s.on(&inv.Channel{Id: fmt.Sprint("split-", split), WarehouseIds: []string{"east", "west"}, AllowSplit: split})
}

func (s *shop) batch(requests ...*inv.ReserveRequest) (reasons []string) {
	s.t.Helper()
	for _, result := range must(s.BatchReserve(s.ctx, &inv.BatchReserveRequest{Requests: requests}))(s.t).GetResults() {
		reason := reasonOf(status.ErrorProto(result.GetError()))
		if result.GetResponse().GetReplayed() {
			reason = "replayed"
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

func TestTheLastUnitGoesToOneOrder(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	var channels []*shop
	for _, id := range []string{"amazon", "tiktok", "shopee", "shopify"} {
		channels = append(channels, s.on(&inv.Channel{Id: id}))
	}

	got := atOnce(10, func(i int) error { return channels[i%4].reserve(fmt.Sprint(i), lines{"MUG": 1}) })

	equal(t, "outcomes", got, map[string]int{"OK": 1, "INSUFFICIENT_STOCK": 9})
	s.wantStock("MUG", "1/1/0")
}

func TestAnOrderIsSplitOnlyWhereAllowed(t *testing.T) {
	s := newShop(t, stock{"MUG": 2, "MUG@west": 3})
	whole, split := s.onBoth(false), s.onBoth(true)
	whole.wantOffered("MUG", 3)
	split.wantOffered("MUG", 5)

	err := whole.reserve("1", lines{"MUG": 4})
	equal(t, "facts", client.Metadata(err), map[string]string{"sku": "MUG", "requested": "4", "available": "3"})
	s.wantStock("MUG", "2/0/2")
	s.wantStock("MUG@west", "3/0/3")

	ok(t, split.reserve("1", lines{"MUG": 4}))
	s.wantStock("MUG", "2/2/0")
	s.wantStock("MUG@west", "3/2/1")
}

func TestOneWarehouseIsPreferredToASplit(t *testing.T) {
	s := newShop(t, stock{"MUG": 2, "MUG@west": 9}).onBoth(true)

	ok(t, s.reserve("1", lines{"MUG": 4}))
	ok(t, s.reserve("2", lines{"MUG": 1}))

	s.wantStock("MUG", "2/1/1")
	s.wantStock("MUG@west", "9/4/5")
}

func TestAPinnedOrderStaysInItsWarehouse(t *testing.T) {
	s := newShop(t, stock{"MUG": 9, "MUG@west": 2})
	west := func(r *inv.ReserveRequest) { r.WarehouseId = "west" }

	wantInvalid(t, s.reserve("1", lines{"MUG": 1}, west), "warehouse_id")
	both := s.onBoth(true)
	wantReason(t, both.reserve("1", lines{"MUG": 3}, west), "INSUFFICIENT_STOCK")
	ok(t, both.reserve("1", lines{"MUG": 2}, west))
	wantReason(t, both.amend("1", 1, lines{"MUG": 3}), "INSUFFICIENT_STOCK")

	s.wantStock("MUG", "9/0/9")
}

func TestAPlatformsWarehouseIsNeverSoldFrom(t *testing.T) {
	s := newShop(t, nil)
	ok(t, errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "fba", Kind: inv.WarehouseKind_WAREHOUSE_KIND_PLATFORM, Country: "US"}})))
	ok(t, s.adjust("MUG@fba", 5))

	wantInvalid(t, errOf(s.SetChannel(s.ctx, &inv.SetChannelRequest{Channel: &inv.Channel{Id: "c", WarehouseIds: []string{"east", "fba"}}})), "channel.warehouse_ids")
	wantInvalid(t, s.reserve("1", lines{"MUG": 1}, acceptShortfall, func(r *inv.ReserveRequest) { r.WarehouseId = "fba" }), "warehouse_id")
}

func TestKitAndLoosePartShareOneStock(t *testing.T) {
	s := newShop(t, stock{"CABLE": 4, "PLUG": 9})
	s.list("KIT", parts{"CABLE": 2, "PLUG": 1})

	wantReason(t, s.reserve("1", lines{"*KIT": 1, "CABLE": 3}), "INSUFFICIENT_STOCK")
	s.wantStock("PLUG", "9/0/9")

	ok(t, s.reserve("1", lines{"*KIT": 1, "CABLE": 2}))
	s.wantStock("CABLE", "4/4/0")
	s.wantStock("PLUG", "9/1/8")
}

func TestARepeatIsComparedWithTheFirstLines(t *testing.T) {
	s := newShop(t, stock{"A": 9, "B": 9})
	ok(t, s.reserve("1", lines{"A": 2, "B": 1}))
	ok(t, s.amend("1", 1, lines{"A": 5}))

	respelled := must(s.Reserve(s.ctx, s.request("1", lines{" b": 1, "a": 1, "Ａ ": 1})))(t)
	equal(t, "replayed", respelled.GetReplayed(), true)
	wantReason(t, s.reserve("1", lines{"A": 5}), "ORDER_CONFLICT")
	s.wantState("1", "HELD")

	ok(t, s.reserve("1", lines{"A": 2, "B": 1}, confirmed))
	s.wantState("1", "CONFIRMED")
	s.wantStock("A", "9/5/4")
	equal(t, "history", s.history("1"), "RESERVED AMENDED CONFIRMED")
}

func TestAHoldHasTheDeadlineItAskedFor(t *testing.T) {
	s := newShop(t, stock{"A": 9})
	ok(t, s.reserve("default", lines{"A": 1}))
	ok(t, s.reserve("ttl", lines{"A": 1}, ttl(time.Hour)))
	ok(t, s.reserve("never", lines{"A": 1}, func(r *inv.ReserveRequest) { r.Expiry = &inv.ReserveRequest_NoExpiry{NoExpiry: true} }))
	ok(t, s.reserve("paid", lines{"A": 1}, confirmed, ttl(time.Millisecond)))

	for order, want := range map[string]time.Duration{"default": 30 * time.Minute, "ttl": time.Hour} {
		r := s.reservation(order)
		equal(t, order, r.GetExpireTime().AsTime().Sub(r.GetCreateTime().AsTime()), want)
	}
	equal(t, "never", s.reservation("never").GetExpireTime(), nil)
	equal(t, "paid", s.reservation("paid").GetExpireTime(), nil)
}

func TestABatchIsDecidedInOrderAndEachAlone(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	elsewhere := s.request("x", lines{"MUG": 1})
	elsewhere.ChannelId = "nowhere"

	got := s.batch(
		s.request("z", lines{"MUG": 3}),
		s.request("y", lines{"MUG": 3}),
		s.request("", lines{"MUG": 1}),
		s.request("nul", lines{"M\x00G": 1}),
		s.request("many", manyLines(5001)),
		elsewhere,
		s.request("w", lines{"*unknown": 1}),
		s.request("z", lines{"MUG": 3}),
		s.request("z", lines{"MUG": 1}),
		s.request("y", lines{"MUG": 2}))

	equal(t, "results", got, []string{
		"OK", "INSUFFICIENT_STOCK", "INVALID_ARGUMENT", "INVALID_ARGUMENT", "INVALID_ARGUMENT",
		"NOT_FOUND", "LISTING_NOT_MAPPED", "replayed", "ORDER_CONFLICT", "OK",
	})
	s.wantStock("MUG", "5/5/0")
}

func TestACommandThatTheDatabaseRejectsFailsAlone(t *testing.T) {
	s := newShop(t, stock{"MUG": 9})
	s.database().exec("ALTER TABLE reservations ADD CHECK (order_id <> 'poison')")
	one := lines{"MUG": 1}

	got := s.batch(s.request("1", one), s.request("2", one), s.request("poison", one), s.request("3", one))

	equal(t, "results", got, []string{"OK", "OK", "INTERNAL", "OK"})
	equal(t, "message", status.Convert(s.reserve("poison", one)).Message(), "internal error")
	s.wantStock("MUG", "9/3/6")
}

func manyLines(n int) lines {
	l := lines{}
	for i := range n {
		l[fmt.Sprint("SKU-", i)] = 1
	}
	return l
}

func TestTheLargestOrderLivesAWholeLife(t *testing.T) {
	s := newShopAlone(t)

	ok(t, s.reserve("1", manyLines(5000), confirmed, acceptShortfall))
	ok(t, s.ship("1", manyLines(5000), alreadyShipped))
	ok(t, s.takeBack("1", nil, nil))

	s.wantStock("SKU-4999", "1/0/1")
}

func TestAvailabilityIsLessTheSafetyBufferButOrdersAreNot(t *testing.T) {
	s := newShop(t, stock{"CUP": 10})
	s.list("PAIR", parts{"CUP": 2})
	set := must(s.SetChannel(s.ctx, &inv.SetChannelRequest{
		Channel: &inv.Channel{Id: "shop", SafetyBuffer: 2}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"safety_buffer"}},
	}))(t)
	equal(t, "channel", set.GetChannel(), &inv.Channel{Id: "shop", WarehouseIds: []string{"east"}, SafetyBuffer: 2, Etag: "2"})

	s.wantOffered("CUP", 8)
	s.wantOffered("*PAIR", 3)
	s.wantOffered("*unknown", 0)
	ok(t, s.reserve("1", lines{"CUP": 9}))
	s.wantOffered("CUP", 0)
}

func TestAnotherReplicaObeysAChannelEditAtOnce(t *testing.T) {
	s := newShop(t, stock{"MUG": 9, "MUG@west": 9})
	other := s.replica()
	ok(t, other.reserve("1", lines{"MUG": 1}))

	s.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"west"}})
	ok(t, other.reserve("2", lines{"MUG": 2}, acceptShortfall))

	s.wantStock("MUG", "9/1/8")
	s.wantStock("MUG@west", "9/2/7")
}

func TestTrafficIsSummedOverReplicas(t *testing.T) {
	s := newShop(t, stock{"MUG": 2})
	other := s.replica()
	for i, replica := range []*shop{s, other, s, other} {
		wantReason(t, replica.reserve(fmt.Sprint(i), lines{"MUG": 1}), []string{"OK", "INSUFFICIENT_STOCK"}[i/2])
	}
	ok(t, other.reserve("0", lines{"MUG": 1}))
	wantReason(t, other.reserve("0", lines{"MUG": 2}), "ORDER_CONFLICT")
	other.node.stop()

	var got [4]int64
	for _, minute := range must(s.GetTrafficStats(s.ctx, &inv.GetTrafficStatsRequest{ChannelId: "shop"}))(t).GetStats() {
		got = [4]int64{got[0] + minute.GetAccepted(), got[1] + minute.GetSoldOut(), got[2] + minute.GetReplayed(), got[3] + minute.GetRefused()}
		if mean := minute.GetMeanLatency().AsDuration(); mean <= 0 || minute.GetP99Latency().AsDuration() < mean {
			t.Errorf("implausible latencies: %v", minute)
		}
	}
	equal(t, "accepted, sold out, replayed, refused", got, [4]int64{2, 2, 1, 1})
}
