package remedy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

func TestACompensationsLife(t *testing.T) {
	const (
		frozen    = "freeze_stock, freeze_order"
		letGo     = frozen + ", unfreeze_stock, unfreeze_order"
		cancelled = frozen + ", release_stock 3, cancel_order"
		paidOut   = cancelled + ", refund 30.00 USD, coupon 3.00 USD"
		inPart    = frozen + ", release_stock 1, remove_lines, unfreeze_stock, unfreeze_order, refund 10.00 USD"
		day       = 24 * time.Hour
	)
	paid, west := pay(3000), []Hold{{Pool{RowKey: finding.RowKey{Warehouse: "west", SKU: "MUG"}}, 3}}
	grows := func(d *desk) {
		d.goods.Holds = []Hold{{mugs, 4}}
		dueIn(99 * day)(d)
	}
	paysLate := func(d *desk) {
		d.must(Observe{Order: theOrder, Reservation: order.Reservation{State: order.Released, TooLate: true, UpdateTime: d.now}})
	}
	unpaid := func(d *desk) { d.goods.Unpaid = true }
	type story = []move

	for name, c := range map[string]struct {
		story story
		// want is the compensation's state and the ticket's.
		want, calls string
		// says is in the summary, or in the refusal of the last decision.
		says          string
		refundMissing bool
	}{
		"waits for approval": {story: story{paid, fallShort}, want: "frozen needs_approval", calls: frozen,
			says: "approval will release 3 x MUG in east, cancel the order, refund 30.00 USD"},
		"approved":  {story: story{paid, fallShort, approve}, want: "ended needs_review", calls: paidOut, says: "the refund of 30.00 USD is paid"},
		"automatic": {story: story{automatic, paid, fallShort}, want: "ended needs_review", calls: paidOut},
		"grace period": {story: story{policy(func(p *Policy) { p.Refund = Automatic }), paid, fallShort},
			want: "frozen in_progress", calls: frozen},
		"refunds are off": {story: story{policy(func(p *Policy) { p.Refund = Off }), paid, fallShort}, want: "frozen needs_action", calls: frozen},
		"a freeze needs approval": {story: story{policy(func(p *Policy) { p.Freeze = Approval }), paid, fallShort, approve},
			want: "frozen needs_approval", calls: frozen},
		"a cap trips the breaker": {story: story{automatic, policy(func(p *Policy) { p.MaxOrders = 0 }), paid, fallShort},
			want: "refund_due needs_approval", calls: cancelled, says: "approval will refund 30.00 USD"},

		"not short after all": {story: story{answer(FreezeStock, Outcome{Result: NotShort}), fallShort}, want: "ended needs_review", calls: "freeze_stock"},
		"moved at its freeze": {story: story{answer(FreezeStock, Outcome{Result: Done, MovedTo: west}), fallShort},
			want: "ended needs_review", calls: "freeze_stock, unfreeze_stock", says: "moved from east to west"},
		"moved at its release": {story: story{answer(ReleaseStock, Outcome{Result: NotShort, MovedTo: west}), paid, fallShort, approve},
			want: "ended needs_review", calls: frozen + ", release_stock 3, unfreeze_stock, unfreeze_order", says: "moved from east to west"},
		"stock turns up":         {story: story{paid, fallShort, restock}, want: "ended needs_review", calls: letGo},
		"dismissed":              {story: story{paid, fallShort, dismiss}, want: "ended dismissed", calls: letGo},
		"let go during a freeze": {story: story{refuses(FreezeOrder), fallShort, restock}, want: "ended needs_review", calls: letGo},
		"no dismissal mid-release": {story: story{paid, fallShort, pauseAt(ReleaseStock), approve, dismiss},
			want: "releasing in_progress", calls: frozen, says: "release stock is under way"},

		"cancelled while frozen": {story: story{paid, fallShort, cancel}, want: "ended needs_review", calls: frozen + ", release_stock 3",
			says: "cancelled by someone else", refundMissing: true},
		"its own cancellation is reported": {story: story{paid, fallShort, pauseAt(CancelOrder), approve, cancel, resume},
			want: "ended needs_review", calls: paidOut},
		"no plan gets past a refused cancellation": {story: story{refuses(CancelOrder), paid, fallShort, approve, choose(Exchange), choose(Refund)},
			want: "cancel_failed needs_action", calls: cancelled + ", cancel_order"},
		"an exchange": {story: story{paid, fallShort, choose(Exchange), approve}, want: "ended approved", calls: frozen + ", release_stock 3"},

		"ships what is there": {story: story{paid, fallShort, choose(PartialShipment)}, want: "ended needs_review", calls: inPart + ", coupon 3.00 USD"},
		"with no order system": {story: story{noOrderSystem, paid, fallShort, choose(PartialShipment)}, want: "ended needs_action", calls: inPart + ", coupon 3.00 USD",
			says: "the lines to remove are 1 x MUG", refundMissing: true},
		"and falls short again": {story: story{automatic, policy(func(p *Policy) { p.PartialShipment = true }), paid, fallShort, fallShort},
			want: "ended needs_review", calls: inPart + ", coupon 3.00 USD, " + inPart},
		"a line is taken off once": {story: story{sixPackAndMug, automatic, policy(func(p *Policy) { p.PartialShipment = true }), pay(6000), fallShort, fallShort},
			want: "ended needs_review", calls: inPart + ", coupon 3.00 USD, " + frozen + ", release_stock 6, cancel_order, refund 50.00 USD"},
		"one coupon, though nothing is refunded": {story: story{cashOnDelivery, fallShort, choose(PartialShipment), fallShort, approve},
			want: "ended needs_review", calls: frozen + ", release_stock 1, remove_lines, unfreeze_stock, unfreeze_order, coupon 3.00 USD, " + frozen + ", release_stock 2, cancel_order"},
		"lines that the order system cannot remove": {story: story{answer(RemoveLines, Outcome{Result: Unsupported}), paid, fallShort, choose(PartialShipment)},
			want: "remove_failed needs_action", calls: frozen + ", release_stock 1, remove_lines", says: "take 1 x MUG off the order by hand"},
		"and a person has": {story: story{answer(RemoveLines, Outcome{Result: Unsupported}), paid, fallShort, choose(PartialShipment), approve},
			want: "ended needs_review", calls: strings.Replace(inPart, "remove_lines", "remove_lines, remove_lines", 1) + ", coupon 3.00 USD"},
		"an approved wait grows longer": {story: story{automatic, pauseAt(FreezeOrder), paid, fallShort, dueIn(3 * day), resume, approve, dueIn(30 * day), resume},
			want: "frozen needs_action", calls: frozen, says: "were due by 2026-06-04, and are now due by 2026-07-01"},
		"or has no end": {story: story{paid, fallShort, dueIn(3 * day), approve, stockIsNoLongerDue},
			want: "frozen needs_action", calls: frozen, says: "were due by 2026-06-04, and are no longer expected"},
		"and is approved again": {story: story{paid, fallShort, dueIn(3 * day), approve, stockIsNoLongerDue, approve}, want: "frozen in_progress", calls: frozen},
		"stock is due soon": {story: story{paid, fallShort, dueIn(3 * day)}, want: "frozen needs_approval", calls: frozen,
			says: "late shipment: its goods are due by 2026-06-04"},
		"and is waited for":   {story: story{paid, fallShort, dueIn(3 * day), approve, restock}, want: "ended needs_review", calls: letGo},
		"but is then delayed": {story: story{paid, fallShort, dueIn(3 * day), dueIn(30 * day)}, want: "frozen needs_approval", calls: frozen, says: "refund 30.00 USD"},

		"an approval covers no more units": {story: story{paid, fallShort, func(d *desk) {
			d.must(&Decide{Ticket: 1, Order: theOrder, Method: ApproveTicket})
		}, grows, resume}, want: "frozen needs_approval", calls: frozen, says: "release 4 x MUG"},
		"and no amount that it did not show": {story: story{fallShort, pauseAt(CancelOrder), approve, paid, resume},
			want: "refund_due needs_approval", calls: cancelled, says: "approval will refund 30.00 USD"},
		"in doubt": {story: story{automatic, fallShort, approve}, want: "in_doubt needs_action", calls: cancelled, says: "refund: is needed, since no payment is on record"},
		"an entered amount": {story: story{pay(9000), fallShort, enter(usd(2500))},
			want: "ended needs_review", calls: cancelled + ", refund 25.00 USD, coupon 3.00 USD"},
		"a refund is reported after it was entered": {story: story{pay(9000), fallShort, pauseAt(CancelOrder), enter(usd(2500)), refund(2500), resume},
			want: "in_doubt needs_action", calls: cancelled},
		"more than was paid": {story: story{pay(9000), fallShort, enter(usd(9001))}, want: "frozen needs_approval", calls: frozen, says: "refund: is more than"},
		"another currency": {story: story{pay(9000), fallShort, enter(money.Money{Amount: 1, Currency: "JPY"})},
			want: "frozen needs_approval", calls: frozen, says: "JPY"},
		"in place of a proved one": {story: story{paid, fallShort, enter(usd(1))}, want: "frozen needs_approval", calls: frozen, says: "only where the amount is in doubt"},
		"an unpaid cart":           {story: story{unpaid, fallShort, approve}, want: "ended needs_review", calls: cancelled},

		"a refund that fails": {story: story{refuses(PayRefund), paid, fallShort, approve, dismiss},
			want: "ended dismissed", calls: cancelled + ", refund 30.00 USD", says: "30.00 USD has failed", refundMissing: true},
		"and is tried again": {story: story{refuses(PayRefund), paid, fallShort, approve, resume, approve},
			want: "ended needs_review", calls: cancelled + ", refund 30.00 USD, refund 30.00 USD, coupon 3.00 USD", says: "is paid"},
		"but not once part of it is paid": {story: story{refuses(PayRefund), paid, fallShort, approve, refund(1000), resume, approve},
			want: "refund_failed needs_action", calls: cancelled + ", refund 30.00 USD", says: "pay the other 20.00 USD by hand", refundMissing: true},
		"or is reported after all": {story: story{refuses(PayRefund), paid, fallShort, approve, refund(3000), resume},
			want: "ended needs_review", calls: paidOut, says: "is paid"},
		"by hand": {story: story{noOrderSystem, paid, fallShort, approve, approve}, want: "ended approved", calls: paidOut,
			says: "is not paid yet: report it once it is; do by hand: cancel order, refund, coupon", refundMissing: true},
		"by hand, and reported": {story: story{noOrderSystem, paid, fallShort, approve, refund(3000)}, want: "ended needs_action", calls: paidOut,
			says: "is paid; do by hand: cancel order, coupon"},

		"paid too late":     {story: story{paid, paysLate, approve}, want: "ended needs_review", calls: "cancel_order, refund 30.00 USD"},
		"refunded by other": {story: story{paid, paysLate, refund(3000)}, want: "ended needs_review"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)

			for _, move := range c.story {
				move(d)
			}

			ticket := d.ticket()
			if got := fmt.Sprint(ticket.Compensation.State, " ", ticket.State); got != c.want {
				t.Errorf("it is %s, want %s: %s (%v)", got, c.want, ticket.Summary, d.refusal)
			}
			if got := strings.Join(d.calls, ", "); got != c.calls {
				t.Errorf("it called\n%s, want\n%s", got, c.calls)
			}
			if said := fmt.Sprint(ticket.Summary, d.refusal); !strings.Contains(said, c.says) {
				t.Errorf("it says %q, want %q", said, c.says)
			}
			if got := d.order.Raised[finding.RefundMissing]; (got != "") != c.refundMissing {
				t.Errorf("the missing refund is %q", got)
			}
		})
	}
}

func TestEveryDecisionOnAnOlderViewIsRefused(t *testing.T) {
	for _, method := range []Method{ApproveTicket, DismissTicket, ChangePlan} {
		d := newDesk(t)
		fallShort(d)
		seen := d.ticket().UpdateTime
		choose(LateShipment)(d)

		err := d.apply(&Decide{Ticket: 1, Order: theOrder, Method: method, Decision: Decision{Plan: Refund}, Seen: seen})

		if err == nil || !strings.Contains(err.Error(), "seen_update_time") {
			t.Errorf("%s: %v", method, err)
		}
	}
}

func TestOnlyWholeLinesAreCut(t *testing.T) {
	row := func(master sku.Master) Pool { return Pool{RowKey: finding.RowKey{Warehouse: "east", SKU: master}} }
	loose := func(master sku.Master, n int64) Line {
		return Line{Line: order.Line{Item: order.Item{SKU: master}, Quantity: n}, Parts: []sku.Item{{SKU: master, Quantity: 1}}}
	}
	kits := func(n int64) Line {
		return Line{Line: order.Line{Item: order.Item{Listing: "kit"}, Quantity: n}, Parts: []sku.Item{{SKU: "CUP", Quantity: 2}, {SKU: "LID", Quantity: 1}}}
	}
	for name, c := range map[string]struct {
		lines            []Line
		cups, lids, lost int64
		want             string
	}{
		"loose":                    {[]Line{loose("CUP", 5), loose("LID", 1)}, 5, 1, 2, "2 CUP; 2 CUP"},
		"a whole kit":              {[]Line{kits(2)}, 4, 2, 1, "1 kit; 2 CUP 1 LID"},
		"loose before kits":        {[]Line{kits(2), loose("CUP", 1)}, 5, 2, 1, "1 CUP; 1 CUP"},
		"and then kits":            {[]Line{kits(2), loose("CUP", 1)}, 5, 2, 2, "1 kit 1 CUP; 3 CUP 1 LID"},
		"nothing would be left":    {[]Line{kits(1)}, 2, 1, 1, ""},
		"the kits' lids have left": {[]Line{kits(2)}, 4, 0, 1, ""},
	} {
		goods := Goods{Lines: c.lines, Holds: []Hold{{row("CUP"), c.cups}, {row("LID"), c.lids}}}
		lines, released, possible := goods.cut([]Hold{{row("CUP"), c.lost}})
		var got string
		if possible {
			for _, line := range lines {
				got += fmt.Sprintf(" %d %s%s", line.Quantity, line.SKU, line.Listing)
			}
			got += ";"
			for _, h := range released {
				got += fmt.Sprintf(" %d %s", h.Units, h.SKU)
			}
		}
		if got = strings.TrimSpace(got); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
