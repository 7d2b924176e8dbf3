package blackbox

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/console"
)

// freezes has "owner:reason" for each of an order's.
func (s *shop) freezes(order string) (found []string) {
	for _, f := range s.reservation(order).GetFreezes() {
		found = append(found, f.GetOwner()+":"+f.GetReason())
	}
	return found
}

func (s *shop) awaitFrozen(order string) {
	s.t.Helper()
	eventually(s.t, order+" is frozen", func() bool { return s.reservation(order).GetFrozen() })
}

// consoleOf is somebody at a console that reaches only the given services.
func consoleOf(t *testing.T, services client.Addresses) staff {
	var address string
	services.Default = keptAddress(t)
	startNode(t, anyPort, services, opener(console.Open, console.Config{Listen: anyPort, Listening: func(url string) { address = url }}))
	return newStaff(t, address, new(http.Transport))
}

// await returns a page once it shows a text.
func (s staff) await(path, text string) (r reply) {
	s.t.Helper()
	eventually(s.t, path+" shows "+text, func() bool {
		r = s.send(http.MethodGet, path, nil)
		return strings.Contains(r.body, text)
	})
	return r
}

func TestAFraudReviewOutlastsTheShortfallsFreeze(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.sell("x")
	ok(t, b.count("MUG", 0))
	b.awaitActions("x", "freeze")
	must(b.FreezeReservation(b.ctx, &inv.FreezeReservationRequest{RequestId: "f", ChannelId: b.channel, OrderId: "x", Owner: "risk", Reason: "<fraud> review"}))(t)
	unfreeze := func(owner string) *inv.UnfreezeReservationResponse {
		return must(b.UnfreezeReservation(b.ctx, &inv.UnfreezeReservationRequest{RequestId: rand.Text(), ChannelId: b.channel, OrderId: "x", Owner: owner}))(t)
	}

	equal(t, "still frozen after a call with no owner", unfreeze("").GetStillFrozen(), true)
	page := consoleOf(t, client.Addresses{Inventory: b.node.address}).await("/orders/order?id=x&channel="+b.channel, `id="freezes"`)
	contains(t, page.body, "<td>Shortfall<td>", "<td>risk<td>&lt;fraud&gt; review<td>")

	ok(t, b.adjust("MUG", 1))
	b.awaitActions("x", "freeze, unfreeze")
	equal(t, "freezes", b.freezes("x"), []string{"risk:<fraud> review"})
	wantReason(t, b.ship("x", nil), "RESERVATION_FROZEN")

	equal(t, "still frozen after the last", unfreeze("risk").GetStillFrozen(), false)
	ok(t, b.ship("x", nil))
}

func TestAnOlderCartGivesWayAndGoesOnExpiring(t *testing.T) {
	b := newBooks(t, stock{"MUG": 2})
	ok(t, b.reserve("cart", lines{"MUG": 1}))
	b.sell("paid")

	ok(t, b.count("MUG", 1))
	b.awaitFrozen("cart")
	b.database().exec("UPDATE reservations SET expire_time = now() WHERE order_id = 'cart'")

	b.awaitState("cart", "EXPIRED")
	equal(t, "freezes", b.freezes("cart"), nil)
	b.awaitCompensation("cart", "ENDED")
	equal(t, "tickets of the paid order", len(b.tickets("paid")), 0)
	ok(t, b.ship("paid", nil))
	wantReason(t, b.confirm("cart"), "RESERVATION_ENDED")
}

func TestOneMissingPenTakesAOnePenOrderHoweverOld(t *testing.T) {
	const others = 150 // more than a first page
	b := newBooks(t, stock{"PEN": 502 + 2*others, "TV": 20})
	dear := b.on(&inv.Channel{Id: "dear", Priority: 9})
	ok(t, b.reserve("one-pen", lines{"PEN": 1}, confirmed))
	batch := new(inv.BatchReserveRequest)
	for n := range others {
		batch.Requests = append(batch.Requests, b.request(fmt.Sprint(n), lines{"PEN": 2}, confirmed))
	}
	must(b.BatchReserve(b.ctx, batch))(t)
	ok(t, b.reserve("bulk", lines{"PEN": 500, "TV": 20}, confirmed))
	ok(t, dear.reserve("newest", lines{"PEN": 1}, confirmed))

	ok(t, b.count("PEN", 501+2*others))

	b.awaitFrozen("one-pen")
	equal(t, "frozen pens", b.stock("PEN").GetFrozen(), 1)
}
