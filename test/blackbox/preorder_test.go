package blackbox

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func preOrder(r *inv.ReserveRequest) { r.PreOrder = true }

// moveBought moves a purchase order's mugs, which are for east.
func (s *shop) moveBought(from, to inv.Bucket, quantity int64) {
	s.t.Helper()
	ok(s.t, errOf(s.MoveStock(s.ctx, &inv.MoveStockRequest{RequestId: rand.Text(), PurchaseOrderId: "po", Moves: []*inv.Move{{
		From: &inv.Place{WarehouseId: "east", Bucket: from}, To: &inv.Place{WarehouseId: "east", Bucket: to},
		Items: []*inv.Move_Item{{Sku: "MUG", Quantity: quantity}},
	}}})))
}

func (s *shop) buyMugs(n int64) {
	s.moveBought(inv.Bucket_BUCKET_OUTSIDE, inv.Bucket_BUCKET_ON_ORDER, n)
}
func (s *shop) receiveMugs(n int64) {
	s.moveBought(inv.Bucket_BUCKET_ON_ORDER, inv.Bucket_BUCKET_FREE, n)
}
func (s *shop) cancelMugs(n int64) {
	s.moveBought(inv.Bucket_BUCKET_ON_ORDER, inv.Bucket_BUCKET_OUTSIDE, n)
}

func (s *shop) wantMugs(want string) {
	s.t.Helper()
	mugs := s.stock("MUG")
	equal(s.t, "mugs", fmt.Sprintf("%s, %d pre-ordered, %d short", figures(mugs), mugs.GetPreOrdered(), mugs.GetShortfall()), want)
}

// waits is how many units each order waits for.
func (s *shop) waits(orders ...string) string {
	var units []string
	for _, order := range orders {
		units = append(units, fmt.Sprint(s.reservation(order).GetAllocations()[0].GetWaiting()))
	}
	return strings.Join(units, " ")
}

func TestPreOrdersShipInTurnAsTheirGoodsComeIn(t *testing.T) {
	d := newDepot(t, stock{"MUG": 2})
	s := d.shop
	ok(t, s.reserve("shelf", lines{"MUG": 2}, confirmed))
	s.buyMugs(10)
	wantReason(t, s.reserve("late", lines{"MUG": 1}), "INSUFFICIENT_STOCK") // so the gate knows that it is sold out
	for _, order := range []string{"a", "b", "c"} {
		ok(t, s.reserve(order, lines{"MUG": 3}, confirmed, preOrder))
	}
	ok(t, s.reserve("a", lines{"MUG": 3}, confirmed, preOrder))
	s.wantMugs("2/2/0, 9 pre-ordered, 0 short")
	s.wantOffered("MUG", 0)
	offer := must(s.GetAvailability(s.ctx, &inv.GetAvailabilityRequest{ChannelId: s.channel, Skus: []string{"MUG"}, PreOrder: true}))(t)
	equal(t, "room for pre-orders", offer.GetAvailabilities()[0].GetAvailable(), 1)
	d.create("t", "A", shipping("a"))
	d.want(d.pickUp("t", "A", 1), "AWAITING_GOODS")
	ok(t, s.freeze("c"))
	s.wantBalanced()
	db := s.database()
	db.exec("UPDATE waits SET units = units + 1")
	damage := must(s.Audit(s.ctx, &inv.AuditRequest{}))(t).GetDifferences()
	equal(t, "differences in a damaged queue", len(damage), 1)
	db.exec("UPDATE waits SET units = units - 1")

	s.receiveMugs(4)
	equal(t, "waits", s.waits("a", "b", "c"), "0 2 3")
	wantReason(t, s.ship("b", nil), "AWAITING_GOODS")
	d.want(d.pickUp("t", "A", 1), "PICKED_UP A v1")

	ok(t, s.release("shelf", nil))
	becomes(t, "b's events", func() string { return s.history("b") }, "RESERVED GOODS_ARRIVED GOODS_ARRIVED")
	ok(t, s.ship("b", nil))

	s.cancelMugs(5)
	s.wantMugs("0/2/0, 1 pre-ordered, 2 short")
}

func TestRacingPreOrdersNeverTakeMoreThanIsComing(t *testing.T) {
	s := newShop(t, stock{"MUG": 8})
	ok(t, s.reserve("shelf", lines{"MUG": 8}))
	replicas := []*shop{s, s.replica()}
	s.buyMugs(20)

	answers := atOnce(50, func(i int) error { return replicas[i%2].reserve(fmt.Sprint(i), lines{"MUG": 1}, confirmed, preOrder) })
	equal(t, "answers", answers, map[string]int{"OK": 20, "INSUFFICIENT_STOCK": 30})

	// What an order frees is left to the sweep, which these shipments race.
	ok(t, s.release("shelf", nil))
	answers = atOnce(50, func(i int) error { return replicas[i%2].ship(fmt.Sprint(i), nil) })
	equal(t, "shipments", answers, map[string]int{"OK": 8, "AWAITING_GOODS": 12, "NOT_FOUND": 30})
	s.wantMugs("0/0/0, 12 pre-ordered, 0 short")
}

func TestLostGoodsAreMadeGoodByTheYoungestPreOrder(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.buyMugs(3)
	for _, order := range []string{"first", "a", "b", "c"} { // the first has the shelf's mug
		b.ingest(b.event(created, order), b.event(paid, order))
		ok(t, b.reserve(order, lines{"MUG": 1}, confirmed, preOrder))
	}

	b.cancelMugs(2)
	b.awaitActions("b", "freeze")
	b.awaitActions("c", "freeze")
	b.awaitFindings("SHORTFALL")
	b.buyMugs(1)
	b.awaitActions("b", "freeze, unfreeze")
	ok(t, b.approve("c"))

	b.awaitActions("c", "freeze, cancel, refund 14.99 USD")
	b.declare(time.Hour)
	b.awaitFindings("")
	equal(t, "tickets of the others", len(b.tickets("first"))+len(b.tickets("a")), 0)
	b.wantMugs("1/1/0, 2 pre-ordered, 0 short")
}

func TestPreOrdersComeFromMarketplacesAndFiles(t *testing.T) {
	m := newHub(t, nil).market(simulator.Amazon, "east")
	m.buyMugs(20)
	m.offer("mug", parts{"MUG": 1}, 9)
	m.buy(lines{"mug": 1}, func(o *simulator.Order) { o.PreOrder = true })
	m.goLive()
	m.awaitOrders()
	m.wantMugs("0/0/0, 1 pre-ordered, 0 short")

	m.importOrders("Order ID,Order Status,Normal or Pre-order,Seller SKU,Quantity\n1,To ship,Pre-order,mug,2\n2,To ship,Normal,mug,1\n").succeeded(t)
	m.importOrders("订单号,商品编码,数量,是否预售\n3,MUG,3,是\n").succeeded(t)
	m.importOrders("order,sku,quantity\n4,MUG,4\n", "--pre-order").succeeded(t)
	m.importOrders("order,sku,quantity,pre-order\n5,MUG,1,perhaps\n").failed(t, `pre-order "perhaps"`)
	m.wantMugs("0/1/0, 10 pre-ordered, 1 short")
}
