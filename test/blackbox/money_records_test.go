package blackbox

import (
	"fmt"
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func TestEachChannelHasItsOwnStatements(t *testing.T) {
	b := newBooks(t, stock{"MUG": 9})
	b.on(&inv.Channel{Id: "amazon"})
	b.sell("yen", "lacking", "late")
	b.ingest(b.event(refunded, "yen", amount(1000)), b.event(refunded, "lacking"))
	day := func(n int) string { return time.Now().UTC().Truncate(time.Hour).AddDate(0, 0, n).Format(time.RFC3339) }
	from, until := day(-1), day(1)
	store := func(channel, rows string) []string {
		path := file(t, "order,type,amount,currency\n"+rows)
		return []string{"statement", "import", path, "--from", from, "--until", until, "--channel", channel, "--address", b.address}
	}

	tallyport(t, store("amazn", "")...).failed(t, `"amazn" does not exist`)
	contains(t, tallyport(t, store("amazon", "A,refund,5,USD\n")...).succeeded(t), "over all statements: 1")
	contains(t, tallyport(t, store(b.channel, "yen,refund,1000,JPY\nlate,refund,14.99,USD\n")...).succeeded(t), "over all statements: 4")
	b.ingest(b.event(refunded, "late"))
	b.awaitFindings("STATEMENT_MISMATCH A, STATEMENT_MISMATCH lacking, STATEMENT_MISMATCH yen")

	contains(t, tallyport(t, store("amazon", "")...).succeeded(t), "over all statements: 2")
	contains(t, tallyport(t, store(b.channel, "yen,refund,10,USD\nlate,refund,14.99,USD\nlacking,refund,14.99,USD\n")...).succeeded(t), "over all statements: 0")
	report := fmt.Sprintf("settlement-id\tsettlement-start-date\tsettlement-end-date\tcurrency\ttransaction-type\torder-id\tamount-type\tamount\n"+
		"77\t%s\t%s\tEUR\n77\t\t\t\tRefund\tB\tItemPrice\t-5,50\n", day(-15), from)
	contains(t, tallyport(t, "statement", "import", file(t, report), "--channel", "amazon", "--address", b.address).succeeded(t), "over all statements: 1")
	stored := must(b.GetStatement(b.ctx, &rec.GetStatementRequest{StatementId: "77"}))(t).GetStatement()
	equal(t, "the report", fmt.Sprint(stored.GetChannelIds(), stored.GetRefundsOnly(), stored.GetLines()[0].GetAmount().GetAmount()), "[amazon] true 550")
}

func TestAnUnreadablePaymentIsAFindingUntilItIsCorrected(t *testing.T) {
	const mostFindings = 101
	b := newBooks(t, stock{"MUG": 9})
	ok(t, b.reserve("1", lines{"MUG": 1}, confirmed))
	bad := b.event(paid, "1", amount(0))
	b.ingest(b.event(created, "1"), bad, bad, b.event(created, ""))
	b.awaitFindings("PAYMENT_UNREADABLE 1")

	b.ingest(b.event(paid, "1", func(e *rec.OrderEvent) { e.EventId = bad.GetEventId() }))
	b.ingest(bad)
	b.awaitFindings("")

	flood := func() []*rec.Finding {
		var events []*rec.OrderEvent
		for n := range 150 {
			events = append(events, b.event(refunded, fmt.Sprint("flood-", n), amount(0)))
		}
		b.ingest(events...)
		return must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{State: rec.FindingState_FINDING_STATE_OPEN, PageSize: 1000}))(t).GetFindings()
	}
	first := flood()
	equal(t, "findings after two floods", []int{len(first), len(flood())}, []int{mostFindings, mostFindings})
	contains(t, first[mostFindings-1].GetSummary(), "more than 100")
	must(b.DismissFinding(b.ctx, &rec.DismissFindingRequest{FindingId: first[mostFindings-1].GetId(), Reason: "seen to"}))(t)
	equal(t, "findings after a flood that follows the dismissal", len(flood()), mostFindings)

	must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: "psp", Events: []*rec.OrderEvent{b.event(paid, "old", amount(0))}}))(t)
	db := openDatabase(t, b.deployment.DatabaseURL, "reconciliation")
	db.exec("UPDATE dead_letters SET time = now() - interval '31 days'")
	letters := db.count("SELECT count(*) FROM dead_letters")
	b.start(reconciliation.Outside{}) // prunes as it starts
	eventually(t, "only the letter with its own finding is pruned", func() bool { return db.count("SELECT count(*) FROM dead_letters") == letters-1 })
	contains(t, b.findings(rec.FindingState_FINDING_STATE_OPEN), "PAYMENT_UNREADABLE old")
}

func TestOnlyAClosedOrderIsPruned(t *testing.T) {
	b := newShop(t, stock{"MUG": 9}).books().withTransfers().start(reconciliation.Outside{})
	db := openDatabase(t, b.deployment.DatabaseURL, "reconciliation")
	b.sell("pre-order", "shipped", "not judged", "shipped and not judged")
	ok(t, b.ship("shipped", nil))
	ok(t, b.ship("shipped and not judged", nil))
	eventually(t, "two are closed", func() bool { return db.count("SELECT count(*) FROM orders WHERE NOT open") == 2 })
	db.exec("UPDATE orders SET update_time = now() - interval '181 days'")
	db.exec("UPDATE orders SET open = DEFAULT WHERE order_id LIKE '%not judged'") // as an upgrade leaves them
	prunesTo := func(orders int) {
		t.Helper()
		b.start(reconciliation.Outside{})
		eventually(t, "it prunes", func() bool { return db.count("SELECT count(*) FROM orders") == orders })
	}

	prunesTo(3)
	must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
	prunesTo(2)

	equal(t, "open orders kept", db.count("SELECT count(*) FROM orders WHERE order_id IN ('pre-order', 'not judged')"), 2)
	b.awaitFindings("")
}

func TestChannelSyncPrunesOnlyAClosedOrder(t *testing.T) {
	s := newShop(t, nil)
	s.hub(rig.Key)
	db := openDatabase(t, s.deployment.DatabaseURL, "channel_sync")
	db.exec(`INSERT INTO orders (channel_id, order_id, snapshot, update_time)
		SELECT 'shop', id, json_build_object('lines', json_build_array(json_build_object('listing', 'MUG', 'quantity', 2, 'shipped', shipped))), now() - age * interval '1 day'
		FROM (VALUES ('open', 1, 181), ('closed', 2, 181), ('recent', 2, 179)) AS aged (id, shipped, age)`)

	s.hub(rig.Key) // prunes as it starts

	eventually(t, "it prunes", func() bool { return db.count("SELECT count(*) FROM orders WHERE order_id = 'closed'") == 0 })
	equal(t, "orders kept", db.count("SELECT count(*) FROM orders"), 2)
}
