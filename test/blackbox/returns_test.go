package blackbox

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// sendBack sets a return on the platform, and asks for it to be fetched now.
func (m *market) sendBack(order string, r simulator.Return) {
	r.ID = order
	m.SetReturn(order, r)
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(m.t)
}

// awaitGrades takes sellable/set aside/damaged.
func (m *market) awaitGrades(sku, want string) {
	m.t.Helper()
	becomes(m.t, "grades of "+sku, func() string {
		s := m.stock(sku + "@" + m.warehouse)
		return fmt.Sprintf("%d/%d/%d", s.GetPhysical(), s.GetSetAside(), s.GetDamaged())
	}, want)
}

// returnsOf has an order's returned lines, and what it waits for.
func (m *market) returnsOf(order string) string {
	var words []string
	for _, o := range must(m.syncer.ListOrders(m.ctx, &chn.ListOrdersRequest{ChannelId: m.channel, OrderId: order}))(m.t).GetOrders() {
		for _, r := range o.GetReturns() {
			for _, line := range r.GetLines() {
				words = append(words, fmt.Sprint(line.GetQuantity(), " ", line.GetListingSku()))
			}
		}
		words = append(words, o.GetWaitingFor())
	}
	return strings.Trim(strings.Join(words, ", "), ", ")
}

func TestReturnsAndRefundsAreFollowedOnEveryPlatform(t *testing.T) {
	all := newShop(t, nil).books().start(reconciliation.Outside{}) // with no order system, each refund is left to a person
	all.policy(&rec.Policy{Refund: rec.Mode_MODE_AUTOMATIC, GracePeriod: durationpb.New(0)})
	all.hubWith(all.address, rig.Key).onEveryMarket(func(t *testing.T, m *market) {
		b := &books{shop: m.shop, ReconciliationServiceClient: all.ReconciliationServiceClient}
		m.stockUp("MUG", 5)
		m.stockUp("CUP", 4)
		m.stockUp("POT", 1)
		old := m.buy(lines{"pair": 1}, isPaid, (*simulator.Order).Ship, func(o *simulator.Order) { o.Created = time.Now().Add(-50 * 24 * time.Hour) })
		m.goLive(cutOver(time.Hour))
		sold, oversold := m.buy(lines{"MUG": 2}, isPaid, (*simulator.Order).Ship), m.buy(lines{"POT": 1}, isPaid)
		m.awaitGrades("MUG", "3/0/0")
		m.awaitStock("POT", "1/1/0")

		m.sendBack(old, simulator.Return{SKU: "pair", Quantity: 1, Stage: simulator.Received})
		m.sendBack(sold, simulator.Return{SKU: "MUG", Quantity: 2, Stage: simulator.Received})
		m.awaitGrades("MUG", "3/2/0")
		becomes(t, "the old order", func() string { return m.returnsOf(old) }, `1 pair, a mapping of the listing "pair"`)
		m.offer("pair", parts{"CUP": 2}, 2)
		m.awaitGrades("CUP", "4/2/0")

		writes := len(m.written("MUG"))
		m.sendBack(sold, simulator.Return{SKU: "MUG", Quantity: 2, Stage: simulator.Restocked, Refunded: true})
		becomes(t, "payment", func() string { return strings.Fields(b.payment(sold))[0] }, "REFUNDED")
		if m.Kind == simulator.Shopify {
			m.awaitGrades("MUG", "5/0/0")
			equal(t, "the restock was written back", slices.Contains(m.written("MUG")[writes:], 3), false)
		}
		ok(t, m.takeBack(sold, lines{"MUG": 1}, lines{"MUG": 1}))
		ok(t, m.takeBack(old, lines{"CUP": 2}, nil))
		m.awaitGrades("MUG", "4/0/1")
		m.awaitGrades("CUP", "6/0/0")
		m.awaitShown(stock{"MUG": 4, "pair": 3})
		equal(t, "returns", m.returnsOf(sold), "2 MUG")

		if m.Kind == simulator.Shopify {
			undoAShipment(m, oversold)
			return
		}
		ok(t, m.count("POT@"+m.warehouse, 0))
		becomes(t, "findings", b.findingsOn, "REFUND_MISSING "+oversold)
		m.Change(oversold, isCancelled)
		becomes(t, "findings", b.findingsOn, "")
		equal(t, "payment", b.payment(oversold), "REFUNDED 1499 1499/1499/0")
	})
	all.wantBalanced()
}

func undoAShipment(m *market, order string) {
	m.Change(order, (*simulator.Order).Ship)
	m.awaitStock("POT", "0/0/0")
	m.Change(order, func(o *simulator.Order) { o.CancelParcel(0) })
	m.awaitStock("POT", "1/1/0")
	m.Change(order, (*simulator.Order).Ship)
	m.awaitStock("POT", "0/0/0")
}

func TestALateReturnIsTakenFromWhatCountsHaveFound(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	ok(t, s.reserve("1", lines{"MUG": 6}, confirmed))
	ok(t, s.ship("1", nil))
	arrived := func(at time.Time, inspect bool) func(*inv.ReturnReservationRequest) {
		return func(r *inv.ReturnReservationRequest) { r.OccurredAt, r.AwaitInspection = timestamppb.New(at), inspect }
	}
	morning, noon := time.Now(), time.Now().Add(time.Microsecond)
	ok(t, s.count("MUG", 7)) // it has 2 good ones, and 1 of the 4 that await inspection

	ok(t, s.takeBack("1", lines{"MUG": 2}, nil, arrived(morning, false)))
	ok(t, s.takeBack("1", lines{"MUG": 2}, nil, arrived(noon, true)))
	ok(t, s.takeBack("1", lines{"MUG": 2}, nil, arrived(noon, true)))

	s.wantStock("MUG", "6/0/6")
	s.wantBalanced()
}
