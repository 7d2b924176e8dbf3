package blackbox

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func (s *shop) assemble(name string, quantity int64, options ...func(*inv.AssembleKitRequest)) error {
	warehouse, sku := place(name)
	return errOf(s.AssembleKit(s.ctx, with(&inv.AssembleKitRequest{RequestId: rand.Text(), WarehouseId: warehouse, Sku: sku, Quantity: quantity}, options)))
}

func (s *shop) blockCream(lot string) error {
	return errOf(s.BlockLot(s.ctx, &inv.BlockLotRequest{RequestId: rand.Text(), Sku: "CREAM", Lot: lot}))
}

func TestKitsAreUnpackedOnlyIntoWhatTheyHold(t *testing.T) {
	s := newShop(t, stock{"CUP": 60, "LID": 30})
	wantReason(t, s.assemble("SET", 1), "NOT_FOUND")
	ok(t, s.setKit("SET", parts{"CUP": 9}))
	ok(t, s.setKit("SET", parts{"CUP": 2, "LID": 1})) // before there were any
	first := &inv.AssembleKitRequest{RequestId: "first", WarehouseId: "east", Sku: "set", Quantity: 27}
	must(s.AssembleKit(s.ctx, first))(t)
	wantReason(t, s.assemble("SET", 4), "INSUFFICIENT_STOCK")
	s.run("stock", "assemble", "--warehouse", "east", "--sku", "SET", "--quantity=-2").succeeded(t)
	s.wantStock("SET", "25/0/25")
	s.wantStock("CUP", "10/0/10")

	ok(t, s.setKit("SET", parts{"CUP": 2, "STRAW": 1}))
	wantReason(t, s.assemble("SET", -1), "INVALID_ARGUMENT")
	s.run("stock", "assemble", "--warehouse", "east", "--sku", "SET", "--quantity=-1", "--component", "CUP=2", "--component", "LID=1").succeeded(t)
	s.wantStock("LID", "6/0/6")
	s.wantStock("STRAW", "0/0/0")

	s.mapping.stop()
	repeat := must(s.AssembleKit(s.ctx, first))(t)
	equal(t, "replayed", repeat.GetReplayed(), true)
	equal(t, "first result", figures(repeat.GetStock()), "27/0/27")
	wantReason(t, s.assemble("SET", 1), "UNAVAILABLE")
}

func TestARecallReachesPackedKitsAndTheirOrders(t *testing.T) {
	s := newShop(t, stock{"TOWEL": 9, "CARD": 9})
	ok(t, s.setKit("GIFT", parts{"CREAM": 1, "TOWEL": 1}))
	ok(t, s.setKit("HAMPER", parts{"GIFT": 1, "CARD": 1}))
	s.list("gift", parts{"GIFT": 1})
	s.list("hamper", parts{"HAMPER": 1})
	ok(t, s.adjust("CREAM", 4, ofLot("a", inDays(100))))
	ok(t, s.adjust("CREAM", 2, ofLot("B", "")))
	ok(t, s.assemble("GIFT", 6))
	ok(t, s.assemble("HAMPER", 2))
	for _, listing := range []string{"gift", "hamper"} {
		ok(t, s.reserve(listing, lines{"*" + listing: 1}, confirmed))
		ok(t, s.ship(listing, nil))
	}

	ok(t, s.blockCream("A"))
	equal(t, "orders", s.shipmentsOfCream("A"), "gift+1? hamper+1?")
	equal(t, "orders of the other lot", s.shipmentsOfCream("B"), "")
	s.wantStock("HAMPER", "0/0/0")
	s.wantOffered("*gift", 2)
	ok(t, errOf(s.UnblockLot(s.ctx, &inv.UnblockLotRequest{RequestId: "cleared", Sku: "CREAM", Lot: "A"})))
	s.wantOffered("*gift", 3)

	ok(t, s.adjust("CREAM@west", 1, ofLot("B", inDays(200))))
	ok(t, errOf(s.SetWarehouse(s.ctx, &inv.SetWarehouseRequest{Warehouse: &inv.Warehouse{Id: "east", MinShelfLifeDays: 1}}))) // which starts a search
	becomes(t, "the gifts' dates", func() string {
		var dates []string
		for _, l := range must(s.ListLots(s.ctx, &inv.ListLotsRequest{Sku: "GIFT"}))(t).GetLots() {
			dates = append(dates, l.GetContents()[0].GetLot()+" "+l.GetExpiryDate())
		}
		return strings.Join(dates, ", ")
	}, fmt.Sprintf("a %s, B %s", inDays(100), inDays(200)))

	ok(t, s.setKit("GIFT", parts{"SOAP": 1}))
	ok(t, s.assemble("HAMPER", -1))
	ok(t, s.assemble("GIFT", -4))
	equal(t, "lots", s.lotsOfCream(), "a@east 2/0, B@east 2/0, B@west 1/0")

	ok(t, s.setKit("DUO", parts{"CREAM": 2}))
	ok(t, s.adjust("DUO", 1, ofLot("bought", inDays(-2))))
	ok(t, s.assemble("DUO", -1, func(r *inv.AssembleKitRequest) { r.Lot = "BOUGHT" }))
	equal(t, "lots", s.lotsOfCream(), "a@east 2/0, B@east 2/0, bought@east 0/2, B@west 1/0")
}

func TestABlockReachesKitsThatArePackedWhileItWaits(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.setKit("GIFT", parts{"CREAM": 1}))
	ok(t, s.adjust("CREAM", 1, ofLot("A", "")))
	other, db := s.replica(), s.database()

	// The packing stops with its rows locked, and the block has looked for kits before it waits for those.
	release := db.hold("SELECT FROM lots FOR UPDATE")
	var calls errgroup.Group
	calls.Go(func() error {
		return s.assemble("GIFT", 1, func(r *inv.AssembleKitRequest) {
			r.ComponentLots = []*inv.AssembleKitRequest_ComponentLot{{Sku: "CREAM", Lot: "A"}}
		})
	})
	db.awaitBlocked(1)
	calls.Go(func() error { return other.blockCream("A") })
	db.awaitBlocked(2)
	release()

	ok(t, calls.Wait())
	equal(t, "blocked gifts", s.stock("GIFT").GetBlocked(), 1)
}
