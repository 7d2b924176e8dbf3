package blackbox

import (
	"fmt"
	"testing"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestAKitsListingSellsPackedKitsFirstAndThenComponents(t *testing.T) {
	s := newShop(t, stock{"SET": 25})
	ok(t, s.setKit("SET", parts{"CUP": 2, "LID": 1}))
	ok(t, s.setKit("BOX", parts{"SET": 2, "CARD": 1}))
	s.list("set", parts{"SET": 1})
	s.list("box", parts{"BOX": 1})
	s.wantOffered("*set", 25)

	ok(t, s.adjust("CUP", 10))
	ok(t, s.adjust("LID", 9))
	ok(t, s.adjust("CARD", 99))
	s.wantOffered("*set", 30)
	s.wantOffered("*box", 15)
	wantReason(t, s.reserve("too many", lines{"*set": 29, "*box": 1}), "INSUFFICIENT_STOCK")

	ok(t, s.reserve("o", lines{"*set": 25, "*box": 1}, confirmed))
	s.wantStock("SET", "25/25/0")
	s.wantStock("CUP", "10/4/6")
	ok(t, s.ship("o", lines{"*set": 20}, cumulative))
	s.wantStock("SET", "5/5/0")
	s.wantBalanced()
	ok(t, s.takeBack("o", lines{"*set": 1}, nil))
	s.wantOffered("*set", 4)

	line := []*mapping.ResolveRequest_Line{{ListingSku: "box", Quantity: 1}}
	resolved := must(s.mapping.SKUMapping.Resolve(s.ctx, &mapping.ResolveRequest{ChannelId: s.channel, Lines: line}))(t)
	equal(t, "items", resolved.GetItems(), parts{"CARD": 1, "CUP": 4, "LID": 2}.items())
}

func TestTheAuditFindsComponentsThatAreHeldAfterTheirKitHasLeft(t *testing.T) {
	s := newShop(t, stock{"SET": 1, "CUP": 2})
	ok(t, s.setKit("SET", parts{"CUP": 2}))
	s.list("set", parts{"SET": 1})
	ok(t, s.reserve("o", lines{"*set": 2}, confirmed))
	ok(t, s.ship("o", lines{"*set": 1}))
	const change = `UPDATE reservations SET lines = jsonb_set(lines::jsonb, '{0,quantity}', '%d')::json`

	s.database().exec(fmt.Sprintf(change, 1))
	differences := must(s.Audit(s.ctx, &inv.AuditRequest{}))(t).GetDifferences()
	s.database().exec(fmt.Sprintf(change, 2))

	equal(t, "differences", len(differences), 1)
	equal(t, "SKU", differences[0].GetSku(), "CUP")
}

func TestAMarketplaceShowsAndSellsPackedKits(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopify, "east")
	ok(t, m.setKit("SET", parts{"CUP": 2, "LID": 1}))
	m.offer("set", parts{"SET": 1}, 0)
	m.goLive()

	m.put("SET", 25)
	m.awaitShown(stock{"set": 25})
	m.buy(lines{"set": 2}, isPaid)
	m.awaitStock("SET", "25/2/23")
}

func TestAnOrderThatIsShortOfAPackedKitIsRefundedForIt(t *testing.T) {
	b := newBooks(t, stock{"SET": 2, "CUP": 2, "LID": 1})
	ok(t, b.setKit("SET", parts{"CUP": 2, "LID": 1}))
	b.list("set", parts{"SET": 1})
	policy := b.promptly()
	policy.PartialShipment = true
	b.policy(policy)
	sets := func(e *rec.OrderEvent) { e.Item = &rec.OrderEvent_ListingSku{ListingSku: "set"} }
	ok(t, b.reserve("o", lines{"*set": 3}, confirmed))
	b.ingest(b.event(created, "o", sets, quantity(3), amount(3000)), b.event(paid, "o", amount(3000)))

	ok(t, b.count("SET", 1))

	b.awaitActions("o", "freeze, remove 1 x set, unfreeze, refund 10.00 USD, coupon 3.00 USD")
	b.wantStock("SET", "1/1/0")
	b.wantStock("CUP", "2/2/0")
	b.awaitFindings("")
	equal(t, "findings", b.findings(rec.FindingState_FINDING_STATE_UNSPECIFIED), "SHORTFALL")
}
